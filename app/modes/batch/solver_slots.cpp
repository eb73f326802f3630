#include "app/modes/batch/solver_slots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <span>

#include "app/plan/memory_check.hpp"
#include "cpu/host/placement.hpp"
#include "cpu/host/team.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::app {
namespace {

std::unique_ptr<JobTrial> open_for_jobs(const Case& kind, const Problem& problem,
                                        const Variant& variant) {
  std::unique_ptr<Trial> trial = kind.implementation->open(problem, variant);
  if (dynamic_cast<JobTrial*>(trial.get()) == nullptr) {
    throw gpu::Unavailable(kind.label() + " cannot run as a job");
  }
  return std::unique_ptr<JobTrial>(static_cast<JobTrial*>(trial.release()));
}

}  // namespace

SolverSlots::SolverSlots(const Batch& batch, const Problems& problems, const Invocation& invocation)
    : batch_(&batch) {
  std::uint64_t host_bytes = 0;
  for (const Case& kind : batch.kinds) {
    // Each slot's solver has an output, and a wave holds at least one more.
    host_bytes += kind.footprint().trial * (batch.all_slots() + 1);
  }
  require_room(host_shortage(host_bytes, invocation.hardware));
  host::require_room_for_threads(static_cast<int>(batch.all_slots()));
  for (const int index : batch.devices) {
    add_device(index,
               std::min(device_room(index, invocation.options.devices.budget, invocation.hardware),
                        invocation.hardware.free_device_bytes(index)));
  }
  if (batch.devices.empty()) {
    add_device(0, pool::unlimited);
  }

  // Each of these jobs holds its slot until all are placed, so every slot gets one.
  std::promise<void> all_placed;
  const auto open = [this, &problems,
                     placed = all_placed.get_future().share()](const pool::JobContext& job) {
    placed.get();
    open_solvers(job, problems);
  };
  std::vector<std::future<void>> opened;
  for (const auto& device : devices_) {
    for (int slot = 0; slot < batch.slots; ++slot) {
      opened.push_back(
          pool_.submit(open, {.policy = pool::Policy::specific, .device = device.first}));
    }
  }
  all_placed.set_value();
  pool_.wait();
  for (std::future<void>& slot : opened) {
    slot.get();
  }
}

void SolverSlots::add_device(int id, std::uint64_t budget_bytes) {
  DeviceSlots& device = devices_[id];
  device.solvers.resize(batch_->slots);
  // Textbook solvers free their memory after each job. The others hold theirs while they are open,
  // and the budget is for all that is held.
  if (batch_->variant().family->effort != Effort::Textbook) {
    device.kept_bytes = 0;
    for (const Case& kind : batch_->kinds) {
      const std::uint64_t bytes = kind.device_bytes(1);
      *device.kept_bytes += bytes <= budget_bytes ? bytes * batch_->slots : 0;
    }
  }
  if (device.kept_bytes > budget_bytes) {
    throw gpu::Unavailable(fmt::format(
        "its solvers keep {} on device {} between jobs, and the budget there is {}",
        reporting::bytes_text(*device.kept_bytes), id, reporting::bytes_text(budget_bytes)));
  }
  pool_.add({.id = id, .budget_bytes = budget_bytes, .slots = batch_->slots});
}

void SolverSlots::open_solvers(const pool::JobContext& job, const Problems& problems) {
  DeviceSlots& device = devices_.at(job.device.id);
  std::span<const host::Cpu> cpus = host::allowed_cpus();
  std::unique_lock alone(device.warming_up, std::defer_lock);
  if (batch_->devices.empty()) {
    // Under a quota, every container on the host would pin to the same CPUs.
    cpus = host::topology().limited_by_quota ? cpus : cpus.subspan(job.slot % cpus.size(), 1);
  } else {
    alone.lock();  // These runs reserve nothing, so on a device they take turns.
  }
  host::bind_this_thread(cpus);
  for (std::size_t kind = 0; kind < batch_->kinds.size(); ++kind) {
    const Case& planned = batch_->kinds[kind];
    std::unique_ptr<JobTrial>& solver = device.solvers[job.slot].emplace_back();
    if (planned.device_bytes(1) > job.device.budget_bytes) {
      continue;
    }
    Variant variant = planned.variant;
    variant.devices.assign(batch_->devices.empty() ? 0 : 1, job.device.id);
    solver = open_for_jobs(planned, *problems[kind], variant);
    solver->reset();
    solver->run();
  }
  // Under OMP_PROC_BIND, a thread's first parallel region has moved it to the first place.
  host::bind_this_thread(cpus);
}

std::unique_ptr<JobOutput> SolverSlots::new_output(std::size_t kind) const {
  for (const auto& device : devices_) {
    if (const std::unique_ptr<JobTrial>& solver = device.second.solvers.front()[kind]) {
      return solver->new_output();
    }
  }
  return nullptr;
}

}  // namespace gpubench::app
