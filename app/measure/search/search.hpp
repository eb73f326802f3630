#pragma once

// The size search: of --crossover, of --what-if, and of a workload that has no sizes.

#include "app/measure/case_result.hpp"
#include "app/measure/protocol.hpp"

namespace gpubench::app {

struct SearchLimits {
  double budget_seconds = 0;  ///< For all of the tasks together.
  MemoryBudget device_memory;
  /// --baseline takes long strides, and overruns the budget to finish a size or to pass the trivial
  /// ones, which would hide a slower algorithm.
  bool compares_versions = false;
};

/// For each of the plan's searched tasks: doubles the size until a run takes a second or time or
/// memory runs short, and narrows the crossover down on the way. A note gives the outcome, and the
/// record lists the tasks that the budget left unsettled. Each task gets an equal share of the
/// time that is left. A resumed run goes on from what is `stored`.
void search_sizes(const Plan& plan, const Protocol& protocol, const SearchLimits& limits,
                  const StoredCases& stored, Recording& recording);

}  // namespace gpubench::app
