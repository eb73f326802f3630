#include "reporting/content/hardware.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <set>

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;

constexpr std::size_t most_machines_named = 3;

std::string machine_text(std::string_view machine) {
  return machine == scaling::unknown_machine ? "an unknown machine" : name_text(machine);
}

/// The model and the cores, as far as the results record them; empty if they record neither.
std::string cpu_text(const scaling::RunRecord* run, std::string_view device) {
  if (run == nullptr || run->machine.cpu.model.empty()) {
    return name_text(device);
  }
  return fmt::format("{}, {}", name_text(run->machine.cpu.model),
                     core_count_text(run->machine.cpu));
}

void add_once(std::vector<std::string>& names, std::string name) {
  if (!name.empty() && std::ranges::count(names, name) == 0) {
    names.push_back(std::move(name));
  }
}

/// The models that the results record, by machine.
using ModelsByMachine = std::map<std::string_view, std::vector<std::string>>;

/// "CPU: A.", of a side that is on one machine. Empty for a side with no results.
std::string side_text(std::string_view label, const ModelsByMachine& side, bool name_machine) {
  if (side.empty()) {
    return "";
  }
  const auto& [machine, models] = *side.begin();
  if (models.empty()) {
    return fmt::format(
        " {}: {}.", label,
        machine == scaling::unknown_machine ? "not recorded" : "that of " + name_text(machine));
  }
  return fmt::format(" {}: {}{}.", label, listed(models),
                     name_machine ? " in " + machine_text(machine) : "");
}

/// "lab: A, 8 cores; B. rented: C." Machines with no recorded model are left out.
std::string each_machine_text(ModelsByMachine machines, const ModelsByMachine& gpus) {
  for (const auto& [machine, models] : gpus) {
    std::ranges::copy(models, std::back_inserter(machines[machine]));
  }
  std::erase_if(machines, [](const auto& entry) { return entry.second.empty(); });
  std::string text;
  std::size_t named = 0;
  for (const auto& [machine, models] : machines) {
    if (named++ == most_machines_named) {
      return text + fmt::format(" And {}.",
                                counted(machines.size() - most_machines_named, "more machine"));
    }
    text += fmt::format(" {}: {}.", name_text(machine), fmt::join(models, "; "));
  }
  return text;
}

}  // namespace

std::string core_count_text(const scaling::CpuRecord& cpu) {
  return counted(cpu.physical_cores, "core") +
         (cpu.logical_cpus == cpu.physical_cores
              ? ""
              : fmt::format(" ({})", counted(cpu.logical_cpus, "CPU")));
}

std::string origin_text(const scaling::Results& results) {
  struct Devices {
    std::string_view cpu;
    std::set<std::string_view> gpus;
  };
  std::map<std::string_view, Devices> machines;
  std::size_t cases = 0;
  for (const auto& [study, saved] : results.studies) {
    cases += saved.cases.size();
    for (const scaling::CaseSamples& measured : saved.cases) {
      Devices& devices = machines[measured.machine];
      if (measured.device_type == DeviceType::Gpu) {
        devices.gpus.insert(measured.device);
      } else {
        devices.cpu = measured.device;
      }
    }
  }
  for (const scaling::RunRecord& run : results.runs) {
    Devices& devices = machines[run.machine.name];
    for (const scaling::DeviceRecord& device : run.machine.devices) {
      // Batches and limits have no cases to name their devices.
      if (device.type == DeviceType::Gpu && results.of(run.study).cases.empty()) {
        devices.gpus.insert(device.name);
      }
    }
  }
  std::vector<std::string> texts;
  for (const auto& [name, devices] : machines) {
    std::vector<std::string> parts;
    if (texts.size() < most_machines_named) {
      add_once(parts, cpu_text(results.latest_run_on(name), devices.cpu));
      for (const std::string_view gpu :
           thinned(std::vector(devices.gpus.begin(), devices.gpus.end()), 4)) {
        add_once(parts, name_text(gpu));
      }
    }
    texts.push_back(machine_text(name) +
                    (parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, "; "))));
  }
  const std::string date = results.runs.empty() ? "" : results.runs.back().time.substr(0, 10);
  return fmt::format("{} from {}{}{}.", cases == 0 ? "Results" : counted(cases, "case"),
                     listed(texts, most_machines_named), date.empty() ? "" : ", last run on ",
                     date);
}

std::string sides_text(const Draft& draft) {
  ModelsByMachine cpus;
  ModelsByMachine gpus;
  for (const JudgedTask& task : draft.tasks) {
    if (const auto* cpu = last_where(task.cases, std::not_fn(on_gpu))) {
      const scaling::RunRecord* run = cpu->run ? &draft.results.runs.at(*cpu->run) : nullptr;
      add_once(cpus[cpu->machine], cpu_text(run, cpu->device));
    }
    for (const auto* row : where(task.sizes, &scaling::VerdictRow::gpu_ms)) {
      add_once(gpus[row->gpu_machine.empty() ? row->machine : row->gpu_machine],
               name_text(row->gpu_device));
    }
  }
  if (cpus.size() > 1 || gpus.size() > 1) {
    return each_machine_text(cpus, gpus).erase(0, 1);
  }
  const bool is_elsewhere = !cpus.empty() && !gpus.contains(cpus.begin()->first);
  return (side_text("CPU", cpus, false) + side_text("GPU", gpus, is_elsewhere)).erase(0, 1);
}

std::string timing_text(const Draft& draft) {
  bool foreign = false;
  std::int64_t fewest_runs = std::numeric_limits<std::int64_t>::max();
  std::int64_t most_runs = 0;
  std::set<bool> cold_caches;
  for (const scaling::SummaryRow& row : draft.analysis.cases) {
    cold_caches.insert(row.run && draft.results.runs.at(*row.run).cold_cache);
    foreign = foreign || row.foreign;
    fewest_runs = std::min(fewest_runs, row.time.runs);
    most_runs = std::max(most_runs, row.time.runs);
  }
  const std::string_view if_alike = cold_caches.contains(true)
                                        ? "with the input evicted from the caches before each run"
                                        : "with warm caches";
  const std::string span =
      foreign ? "Some or all of these times come from other programs, so gpubench cannot tell what "
                "they cover."
              : fmt::format("Times are from input in host memory to result in host memory, {}.",
                            cold_caches.size() > 1
                                ? "with warm caches, but for the variants with Cold in their names"
                                : if_alike);
  if (most_runs <= 1) {
    return fmt::format("{} Each is a single measurement.", span);
  }
  if (most_runs < scaling::fewest_runs_for_interval) {
    return fmt::format("{} Each is a median, with the range of its runs.", span);
  }
  return fmt::format(
      "{} Each is a median, with an interval from its own runs{}. That describes this run: a "
      "machine's speed can drift further between launches.",
      span,
      fewest_runs < scaling::fewest_runs_for_interval ? " (under six runs, their range)" : "");
}

}  // namespace gpubench::reporting
