#pragma once

#include <vector>

#include "scaling/groups.hpp"
#include "scaling/task_model.hpp"

namespace gpubench::scaling {

/// A row for each variant that names its elements per thread. Where a weak study's file has no
/// base size or workers, they follow from the task's smallest size and its work.
[[nodiscard]] std::vector<GranularityRow> sweep_granularity(Rows summary, TaskModels models,
                                                            bool weak);

}  // namespace gpubench::scaling
