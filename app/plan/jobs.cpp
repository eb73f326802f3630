#include "app/plan/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/plan/memory_check.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::app {
namespace {

/// Empty if the variant can run every kind.
std::string why_incomplete(const std::string& variant, const std::vector<Case>& kinds,
                           const std::vector<Case>& cases) {
  for (const Case& kind : kinds) {
    const auto found = std::ranges::find_if(cases, [&](const Case& planned) {
      return planned.same_problem(kind) && planned.variant.name() == variant;
    });
    if (found == cases.end()) {
      return fmt::format("it has no {}, and all variants get the same jobs (see --tasks)",
                         kind.workload->name());
    }
    if (!found->can_run()) {
      return found->skip_reason;
    }
  }
  return "";
}

}  // namespace

std::vector<Case> kinds_of_job(const std::vector<Case>& cases) {
  std::vector<Case> kinds;
  for (const Case& planned : cases) {
    if (planned.is_submitted() && (kinds.empty() || !kinds.back().same_problem(planned))) {
      kinds.push_back(planned);
    }
  }
  return kinds;
}

void skip_incomplete_variants(std::vector<Case>& cases) {
  const std::vector<Case> kinds = kinds_of_job(cases);
  std::map<std::string, std::string> reasons;
  for (const Case& planned : cases) {
    if (const std::string variant = planned.variant.name(); !reasons.contains(variant)) {
      reasons[variant] = why_incomplete(variant, kinds, cases);
    }
  }
  for (Case& planned : cases) {
    if (planned.can_run()) {
      planned.skip_reason = reasons.at(planned.variant.name());
    }
  }
}

void mark_jobs_over_budget(std::vector<Case>& cases, const MemoryBudget& budget,
                           const Hardware& hardware) {
  for (Case& planned : cases) {
    std::uint64_t largest = 0;
    for (const int index : planned.variant.devices) {
      largest = std::max(largest, device_room(index, budget, hardware));
    }
    if (planned.can_run() && planned.device_bytes(1) > largest) {
      planned.skip_for_memory(fmt::format("needs {} on a device, and the largest budget is {}",
                                          reporting::bytes_text(planned.device_bytes(1)),
                                          reporting::bytes_text(largest)));
      planned.refused_by_pool = true;
    }
  }
}

}  // namespace gpubench::app
