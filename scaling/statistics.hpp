#pragma once

#include <cstdint>
#include <vector>

namespace gpubench::scaling {

/// With fewer, no pair of runs holds the median with 95% confidence.
inline constexpr int fewest_runs_for_interval = 6;

struct Interval {
  double low = 0;
  double high = 0;
};

struct Statistics {
  std::int64_t runs = 0;
  double median = 0;
  double mean = 0;
  double min = 0;
  double max = 0;
  double stddev = 0;  ///< Divides by n.
  double cv_percent = 0;
  /// The narrowest symmetric pair of order statistics that holds the true median with at least 95%
  /// confidence, whatever the distribution. Under six values no pair does: then the min and max.
  double median_low = 0;
  double median_high = 0;
};

// Each takes at least one value, in any order, and gives the same bits for every order.

[[nodiscard]] Statistics summarise(std::vector<double> values);
[[nodiscard]] double median(std::vector<double> values);

/// By nearest rank: the lowest value that `percent` of all are at or under.
[[nodiscard]] double percentile(std::vector<double> values, int percent);

}  // namespace gpubench::scaling
