#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace gpubench::scaling {

/// The two-sided p-value of the Mann-Whitney test on two samples that are not empty. It is exact,
/// ties included, up to 25 values a side, and from the normal approximation beyond.
[[nodiscard]] double mann_whitney_p(std::span<const double> first, std::span<const double> second);

/// What mann_whitney_p gives when samples of these sizes do not overlap at all.
[[nodiscard]] double smallest_mann_whitney_p(std::size_t first_count, std::size_t second_count);

/// Holm's correction: p-values to hold against the error rate of the whole family of tests.
[[nodiscard]] std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace gpubench::scaling
