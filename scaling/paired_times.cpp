#include "scaling/paired_times.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace gpubench::scaling {
namespace {

/// Under 5%, since ratios under drift are neither normal nor quite independent.
constexpr double share_outside_interval = 0.01;
/// The files have six digits.
constexpr double least_log_error = 1e-6;
/// Beyond this, t is as good as normal.
constexpr std::size_t most_degrees_of_freedom = 200;

}  // namespace

std::vector<double> ratios_within_rounds(std::span<const RoundTime> above,
                                         std::span<const RoundTime> below) {
  std::map<std::pair<std::size_t, std::int64_t>, double> divisors;
  for (const RoundTime& time : below) {
    if (time.round > 0) {
      divisors[{time.run, time.round}] = time.ms;
    }
  }
  std::vector<double> ratios;
  for (const RoundTime& time : above) {
    if (const auto divisor = divisors.extract({time.run, time.round})) {
      ratios.push_back(time.ms / divisor.mapped());
    }
  }
  return ratios;
}

/// By the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4.
double student_p(double t, std::size_t degrees_of_freedom) {
  const std::size_t degrees = std::min(degrees_of_freedom, most_degrees_of_freedom);
  const double angle = std::atan(std::abs(t) / std::sqrt(static_cast<double>(degrees)));
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double series = 0;
  double term = is_odd ? cosine : 1;
  for (std::size_t power = is_odd ? 1 : 0; power + 2 <= degrees; power += 2) {
    series += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  series *= std::sin(angle);
  return std::clamp(1 - (is_odd ? 2 * (angle + series) / std::numbers::pi : series), 0.0, 1.0);
}

double student_t(double p, std::size_t degrees_of_freedom) {
  double low = 0;
  double high = 1e6;
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    (student_p(middle, degrees_of_freedom) > p ? low : high) = middle;
  }
  return high;
}

PairedRatio paired_ratio(std::vector<double> ratios) {
  std::vector<double> logs = std::move(ratios);
  std::ranges::sort(logs);
  std::ranges::transform(logs, logs.begin(), [](double ratio) { return std::log(ratio); });
  const std::size_t trimmed = logs.size() / 10;
  const std::span<const double> kept =
      std::span(logs).subspan(trimmed, logs.size() - (2 * trimmed));
  const auto count = static_cast<double>(kept.size());
  const double centre = std::accumulate(kept.begin(), kept.end(), 0.0) / count;

  // In the spread, each trimmed value counts as the nearest that is kept.
  std::ranges::transform(logs, logs.begin(), [low = kept.front(), high = kept.back()](double log) {
    return std::clamp(log, low, high);
  });
  const double squares = std::pow(summarise(logs).stddev, 2) * static_cast<double>(logs.size());
  const double error = std::max(least_log_error, std::sqrt(squares / (count * (count - 1))));
  const double margin = error * student_t(share_outside_interval, kept.size() - 1);
  return {.ratio = std::exp(centre),
          .interval = {std::exp(centre - margin), std::exp(centre + margin)},
          .error = error,
          .degrees_of_freedom = kept.size() - 1};
}

}  // namespace gpubench::scaling
