#include "app/measure/trend.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace gpubench::app {
namespace {

/// A shared machine's speed drifts by a factor of two.
constexpr double far_behind_ratio = 3;
constexpr double far_behind_from_ms = 10;
/// Growth is steady if the last two steps rose by like powers of the work, and in all by more than
/// drift explains.
constexpr double least_steady_power = 0.5;
constexpr double most_change_in_power = 0.75;
constexpr double least_steady_rise = 4;
/// Otherwise a time is good for up to this multiple of its work.
constexpr double reach_of_one_time = 16;

/// Keeps logarithms finite.
constexpr double shortest_known_ms = 1e-9;

using TrendPoint = std::pair<const double, double>;

double power_between(const TrendPoint& low, const TrendPoint& high) {
  return std::log(high.second / low.second) / std::log(high.first / low.first);
}

double scaled_from(const TrendPoint& known, double work, double power) {
  return known.second * std::pow(work / known.first, power);
}

}  // namespace

void Trend::add(double work, double ms) { ms_by_work_[work] = std::max(ms, shortest_known_ms); }

std::optional<double> Trend::at(double work) const {
  if (ms_by_work_.empty()) {
    return std::nullopt;
  }
  const auto above = ms_by_work_.lower_bound(work);
  if (above == ms_by_work_.end()) {
    return beyond_largest(work);
  }
  return scaled_from(*above, work,
                     above == ms_by_work_.begin() ? 1 : power_between(*std::prev(above), *above));
}

const Trend::Point* Trend::well_before(const Point& point) const {
  const auto above_half = ms_by_work_.upper_bound(point.first / 2);
  return above_half == ms_by_work_.begin() ? nullptr : &*std::prev(above_half);
}

double Trend::beyond_largest(double work) const {
  const TrendPoint& last = *ms_by_work_.rbegin();
  if (ms_by_work_.size() == 1) {
    return scaled_from(last, work, growth_.after_one);
  }
  const TrendPoint* const wide = well_before(last);
  const TrendPoint& earlier = wide != nullptr ? *wide : *ms_by_work_.begin();
  if (const double power = power_between(earlier, last); power > 1) {
    return scaled_from(last, work, std::min(power, wide != nullptr ? growth_.steepest : 1));
  }
  // A straight line keeps a fixed cost from being scaled up.
  const double slope = std::max(0.0, last.second - earlier.second) / (last.first - earlier.first);
  return last.second + (slope * (work - last.first));
}

std::optional<double> Trend::steady_power() const {
  const Point& last = *ms_by_work_.rbegin();
  const Point* const second = well_before(last);
  if (second == nullptr) {
    return std::nullopt;
  }
  // A single step must be in line with the work.
  const Point* const first = well_before(*second);
  const auto [low, high] = std::minmax(
      {first != nullptr ? power_between(*first, *second) : 1, power_between(*second, last)});
  const double shortest_ms = std::ranges::min_element(ms_by_work_, {}, &Point::second)->second;
  const bool is_steady = low >= least_steady_power && high - low <= most_change_in_power &&
                         last.second >= least_steady_rise * shortest_ms;
  return is_steady ? std::optional(std::min(low, growth_.steepest)) : std::nullopt;
}

std::optional<double> Trend::at_least(double work) const {
  if (ms_by_work_.empty() || work < ms_by_work_.begin()->first) {
    return std::nullopt;
  }
  const Point& last = *ms_by_work_.rbegin();
  return work <= last.first ? at(work) : scaled_from(last, work, steady_power().value_or(0));
}

bool Trend::is_outdated_at(double work) const {
  return ms_by_work_.empty() ||
         (work > reach_of_one_time * ms_by_work_.rbegin()->first && !steady_power());
}

bool is_far_behind(double ms, double fastest_ms) {
  return ms >= std::max(far_behind_from_ms, far_behind_ratio * fastest_ms);
}

}  // namespace gpubench::app
