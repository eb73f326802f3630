#include "app/plan/candidates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/process/status.hpp"

namespace gpubench::app {

std::string why_no_gpu(const std::vector<Case>& cases, const Hardware& hardware) {
  for (const Case& planned : cases) {
    for (const int index : planned.variant.devices) {
      if (hardware.device(index).is_cpu) {
        return fmt::format("device {}, {}, is a CPU", index, hardware.device(index).name);
      }
    }
  }
  const auto absent = std::ranges::find_if(cases, [](const Case& planned) {
    return planned.variant.family->needs_device() && !planned.can_run();
  });
  return absent == cases.end() ? "no variant that was asked for runs on a GPU"
                               : absent->skip_reason;
}

void drop_baselines(Plan& plan, const Hardware& hardware) {
  std::set<std::pair<const Workload*, bool>> sides_with_others;
  for (const Case& planned : plan.cases) {
    if (planned.can_run() && !planned.variant.family->is_baseline) {
      sides_with_others.emplace(planned.workload, is_on_gpu(planned.variant, hardware));
    }
  }
  std::erase_if(plan.cases, [&](const Case& planned) {
    return planned.variant.family->is_baseline &&
           sides_with_others.contains({planned.workload, is_on_gpu(planned.variant, hardware)});
  });
}

void keep_comparable(Plan& plan, const Hardware& hardware) {
  const std::string gpu_absence = why_no_gpu(plan.cases, hardware);
  std::erase_if(plan.cases, [](const Case& planned) { return planned.variant.repeats_a_device(); });
  std::set<const Workload*> on_cpu;
  std::set<const Workload*> on_gpu;
  for (const Case& planned : plan.cases) {
    if (planned.can_run()) {
      (is_on_gpu(planned.variant, hardware) ? on_gpu : on_cpu).insert(planned.workload);
    }
  }
  std::set<const Workload*> left_out;
  std::erase_if(plan.cases, [&](const Case& planned) {
    const bool is_one_sided =
        !on_cpu.contains(planned.workload) || !on_gpu.contains(planned.workload);
    if (is_one_sided && left_out.insert(planned.workload).second) {
      plan.notes.push_back(planned.workload->name() +
                           " is left out: it needs a variant on each side");
    }
    return is_one_sided;
  });
  if (plan.cases.empty()) {
    throw UsageError(
        "the search needs a CPU variant and a GPU variant that can run" +
        (on_gpu.empty() ? fmt::format(" ({}); with no GPU, try --gpu-results", gpu_absence) : ""));
  }
}

}  // namespace gpubench::app
