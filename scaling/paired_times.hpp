#pragma once

// Two series of times that were taken in turns. A machine's drift cancels in each pair's ratio.

#include <cstddef>
#include <span>
#include <vector>

#include "scaling/records.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::scaling {

/// `above` over `below`, for each round that has both.
[[nodiscard]] std::vector<double> ratios_within_rounds(std::span<const RoundTime> above,
                                                       std::span<const RoundTime> below);

struct PairedRatio {
  double ratio = 1;
  Interval interval;  ///< Student's 99%, which holds 95% under drift.
  double error = 0;   ///< The standard error of the ratio's logarithm.
  std::size_t degrees_of_freedom = 0;
};

/// Student's t on the logarithms of two or more ratios. The highest and the lowest tenth are
/// trimmed, as in Tukey and McLaughlin's test, so that one interruption cannot hide a lead.
[[nodiscard]] PairedRatio paired_ratio(std::vector<double> ratios);

/// The chance that Student's t is beyond `t`, on either side.
[[nodiscard]] double student_p(double t, std::size_t degrees_of_freedom);
/// The `t` at which that chance is `p`.
[[nodiscard]] double student_t(double p, std::size_t degrees_of_freedom);

}  // namespace gpubench::scaling
