#pragma once

#include <vector>

#include "scaling/analysis_rows.hpp"

namespace gpubench::scaling {

/// A row for each batch, in the order of their first jobs.
[[nodiscard]] std::vector<BatchRow> summarise_batches(const std::vector<BatchJob>& jobs);

}  // namespace gpubench::scaling
