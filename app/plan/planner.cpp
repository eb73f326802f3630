#include "app/plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/plan/candidates.hpp"
#include "app/plan/memory_check.hpp"
#include "app/plan/plan_notes.hpp"
#include "app/plan/variant_selector.hpp"
#include "app/process/status.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::app {
namespace {

Case scaled(const Case& unsized, std::size_t base, int workers) {
  const Workload& workload = *unsized.workload;
  if (!workload.sizes.scaled) {
    throw UsageError(fmt::format(
        "--weak-scale: {} does not say how its size grows with the workers", workload.name()));
  }
  const double size = std::round(workload.sizes.scaled(static_cast<double>(base), workers));
  if (size >= 0x1p63) {
    throw UsageError(
        fmt::format("--weak-base: {} at base {} overflows 64 bits", workload.name(), base));
  }
  Case step = unsized.at(workload.sizes.allowed(static_cast<std::size_t>(size)));
  step.weak_base = base;
  step.scaled_for = workers;
  return step;
}

std::vector<Case> weak_cases(const std::vector<Case>& variants, const WeakScaling& weak,
                             const VariantSelector& selector) {
  std::set<int> steps(selector.thread_counts().begin(), selector.thread_counts().end());
  for (const Case& unsized : variants) {
    steps.insert(unsized.variant.threads());
  }
  std::vector<Case> cases;
  for (const Case& unsized : variants) {
    const Family& family = *unsized.variant.family;
    const bool at_every_step = family.counted == Counted::nothing &&
                               (family.needs_device() || weak.sequential_at_every_size);
    for (const int workers : at_every_step ? steps : std::set{unsized.variant.workers}) {
      const Case step = scaled(unsized, weak.base, workers);
      // With a tiny base, two worker counts can round to one size.
      if (cases.empty() || cases.back().key() != step.key()) {
        cases.push_back(step);
      }
    }
  }
  std::ranges::stable_sort(cases, {}, &Case::size);
  return cases;
}

std::vector<Case> sized_cases(const TaskRequest& task, const Request& request,
                              const VariantSelector& selector) {
  const std::vector<Case> variants = selector.cases(task);
  if (request.weak) {
    return weak_cases(variants, *request.weak, selector);
  }
  std::set<std::size_t> sizes;
  for (const std::size_t size : task.sizes) {
    sizes.insert(task.workload->sizes.allowed(size));
  }
  std::vector<Case> cases;
  for (const std::size_t size : sizes) {
    for (const Case& unsized : variants) {
      cases.push_back(unsized.at(size));
    }
  }
  return cases;
}

void check_memory(Case& planned, const Request& request, const Hardware& hardware) {
  const Footprint footprint = planned.footprint();
  planned.skip_for_memory(host_shortage(footprint.total(), hardware));
  if (planned.can_run() && request.scheduling == Scheduling::exclusive) {
    planned.skip_for_memory(device_shortage(planned, request.devices.budget, hardware));
  }
}

void require_gpu(const Plan& plan, const Request& request, const Hardware& hardware) {
  bool found = false;
  for (const Case& planned : plan.cases) {
    const Family& family = *planned.variant.family;
    const bool has_device = !planned.variant.devices.empty() || planned.can_run();
    if (family.needs_device() && !has_device && request.variants.names(family)) {
      throw UsageError(
          fmt::format("--require-gpu: {}: {}", planned.variant.name(), planned.skip_reason));
    }
    found = found || (has_device && is_on_gpu(planned.variant, hardware));
  }
  if (!found) {
    throw UsageError("--require-gpu: " + why_no_gpu(plan.cases, hardware));
  }
}

void require_work(const Plan& plan, const Request& request) {
  if (plan.cases.empty()) {
    throw UsageError(request.variants.names(family::mpi) || request.variants.names(family::mpi_cuda)
                         ? "nothing can run: the Mpi variants need mpirun and gpubench-mpi"
                         : "nothing can run: in this mode, the chosen tasks have none of the "
                           "chosen variants");
  }
  if (std::ranges::none_of(plan.cases, &Case::can_run)) {
    const Case& first = plan.cases.front();
    throw UsageError(fmt::format("nothing can run: {}: {}", first.label(), first.skip_reason));
  }
}

}  // namespace

bool Plan::searches(const Workload& workload) const {
  return std::ranges::count(searched, &workload) > 0;
}

std::vector<Case> Plan::cases_of(const Workload& workload) const {
  std::vector<Case> own;
  std::ranges::copy_if(cases, std::back_inserter(own),
                       [&](const Case& planned) { return planned.workload == &workload; });
  return own;
}

Plan Plan::of_version(bool old) const {
  Plan part = *this;
  std::erase_if(part.cases,
                [old](const Case& planned) { return planned.variant.of_old_version != old; });
  for (Case& planned : part.cases) {
    if (std::exchange(planned.variant.of_old_version, false)) {
      part.resume_conditions[scaling::fingerprint_key(planned.workload->name())] =
          planned.workload->old_fingerprint;
    }
  }
  return part;
}

Plan make_plan(const Request& request, const Hardware& hardware) {
  const VariantSelector selector(request, hardware);
  Plan plan{.study = request.study,
            .resume_conditions = request.resume_conditions,
            .origin = request.origin};
  for (const TaskRequest& task : request.tasks) {
    if (!task.workload->fingerprint.empty()) {
      plan.resume_conditions[scaling::fingerprint_key(task.workload->name())] =
          task.workload->fingerprint;
    }
    for (Case& planned : sized_cases(task, request, selector)) {
      check_memory(planned, request, hardware);
      plan.cases.push_back(std::move(planned));
    }
  }
  if (request.devices.required) {
    require_gpu(plan, request, hardware);
  }
  require_work(plan, request);
  for (const PlanFilter& filter : request.filters) {
    filter(plan, hardware);
  }
  for (const TaskRequest& task : request.tasks) {
    if (task.is_searched && !plan.cases_of(*task.workload).empty()) {
      plan.searched.push_back(task.workload);
    }
  }
  std::ranges::copy(notes_on(plan.cases, request, hardware), std::back_inserter(plan.notes));
  return plan;
}

}  // namespace gpubench::app
