#pragma once

#include <vector>

#include "scaling/analysis_rows.hpp"
#include "scaling/results.hpp"

namespace gpubench::scaling {

/// A row for each case, with its speedups at its own size. `runs` give cold times and throttling.
[[nodiscard]] std::vector<SummaryRow> summarise_cases(std::span<const CaseSamples> cases,
                                                      const FactsByTask& tasks,
                                                      const std::vector<RunRecord>& runs);

}  // namespace gpubench::scaling
