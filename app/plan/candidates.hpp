#pragma once

// Filters for a request that wants only each side's fastest variant.

#include <string>
#include <vector>

#include "app/plan/planner.hpp"

namespace gpubench::app {

/// Leaves out a side's baselines where it has another variant that can run.
void drop_baselines(Plan& plan, const Hardware& hardware);

/// Keeps the tasks that can run both on the CPU and on a GPU, and of their cases those that a
/// verdict judges. Throws UsageError if there are none.
void keep_comparable(Plan& plan, const Hardware& hardware);

/// For cases of which none can run on a GPU.
[[nodiscard]] std::string why_no_gpu(const std::vector<Case>& cases, const Hardware& hardware);

}  // namespace gpubench::app
