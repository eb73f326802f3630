#pragma once

#include <string>
#include <vector>

#include "scaling/analysis.hpp"
#include "scaling/comparison.hpp"

namespace gpubench::reporting {

/// Google Benchmark's format: every run, then each case's mean, median and standard deviation.
/// Cases with no valid time are named in a list of their own, "left_out", and the others are
/// described in "cases". The context has the caveats.
[[nodiscard]] std::string benchmark_json(const scaling::Results& results,
                                         const scaling::Analysis& analysis,
                                         const std::vector<std::string>& caveats = {});
/// In the same format, one entry for each case, its median: for dashboards that take every entry
/// for a benchmark.
[[nodiscard]] std::string medians_json(const scaling::Results& results,
                                       const scaling::Analysis& analysis,
                                       const std::vector<std::string>& caveats = {});
/// In the same format, each case's new median, with the rest of the comparison as further fields.
[[nodiscard]] std::string benchmark_json(const scaling::Comparison& comparison,
                                         const std::vector<std::string>& caveats);

}  // namespace gpubench::reporting
