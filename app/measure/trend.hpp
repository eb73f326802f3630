#pragma once

// The one way to predict a time, and the one rule for "far behind". Both take plain numbers.

#include <map>
#include <optional>

namespace gpubench::app {

/// Times at some amounts of work, and what they predict at others.
class Trend {
 public:
  /// Both are powers of the work.
  struct Growth {
    double after_one = 1;  ///< Assumed while only one time is known; 0 if that is all fixed cost.
    double steepest = 1;   ///< A steeper rise is noise or a cache's edge, and will not repeat.
  };

  explicit Trend(Growth growth) : growth_(growth) {}

  void add(double work, double ms);

  /// Nothing until a time is known.
  [[nodiscard]] std::optional<double> at(double work) const;
  /// The same, but only steady growth is taken to go on: any other rise may be noise, or a fixed
  /// cost that sets in at some size. Nothing below the least work that is known.
  [[nodiscard]] std::optional<double> at_least(double work) const;
  /// Whether that is too far beyond the known times, with no steady growth, to say anything of it.
  [[nodiscard]] bool is_outdated_at(double work) const;

 private:
  using Point = std::map<double, double>::value_type;

  /// The last with at most half of its work, since between close sizes noise would pass for growth.
  [[nodiscard]] const Point* well_before(const Point& point) const;
  [[nodiscard]] std::optional<double> steady_power() const;
  [[nodiscard]] double beyond_largest(double work) const;

  Growth growth_;
  std::map<double, double> ms_by_work_;
};

/// Whether a variant is so much slower than another that measuring it cannot change which is the
/// fastest, and slow enough for that to be worth saving.
[[nodiscard]] bool is_far_behind(double ms, double fastest_ms);

}  // namespace gpubench::app
