#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "reporting/html/figures/figure.hpp"
#include "reporting/prose/groups.hpp"

namespace gpubench::reporting {

/// A point for each row that has a `y`.
template <typename Row, typename X, typename Y>
[[nodiscard]] std::vector<Point> points_of(const Rows<Row>& rows, X x, Y y) {
  std::vector<Point> points;
  for (const Row* row : rows) {
    if (const std::optional<double> value = std::invoke(y, *row)) {
      points.push_back({static_cast<double>(std::invoke(x, *row)), *value});
    }
  }
  return points;
}

/// A median with its interval.
[[nodiscard]] inline Point time_point(std::int64_t x, const scaling::Statistics& time) {
  return {static_cast<double>(x), time.median, time.median_low, time.median_high};
}

}  // namespace gpubench::reporting
