#include "app/measure/search/size_rules.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>
#include <vector>

namespace gpubench::app {
namespace {

constexpr double tight_ratio = 1.1;
/// One such step to each side of a tie still makes a tight bracket.
constexpr double step_beside_tie = 1.045;
/// Work that does not grow with its size must end somewhere too.
constexpr std::size_t largest_size = std::size_t{1} << 40;

/// While the CPU takes less, a size costs far more to prepare than to run, and tells little.
constexpr double trivial_run_ms = 0.1;
constexpr double long_run_ms = 1000;
/// Beyond this, a fourfold step could make a run very long.
constexpr double longest_fixed_cost_ms = 100;
/// Under this, waking threads and launching kernels decide the winner.
constexpr double shortest_telling_ms = 1;
/// Over a doubling of the size. A time that grows by less is mostly fixed cost.
constexpr double least_growth = 1.3;
/// A smaller gain on the other side, over a doubling, is noise.
constexpr double least_gain = 1.1;
/// How far ahead a gain is taken to go on.
constexpr double doublings_ahead = 4;

double ratio_of(std::size_t a, std::size_t b) {
  return static_cast<double>(std::max(a, b)) / static_cast<double>(std::min(a, b));
}

/// A tie is so near the crossover that noise picks its side, and its neighbours tell more. If one
/// of them is a tie too, the noise is too wide for that.
std::optional<std::size_t> size_beside_tie(const Readings& readings, std::size_t tie,
                                           const NearestSize& nearest) {
  const auto is_near = [tie](std::size_t size) {
    return size != tie && ratio_of(size, tie) <= step_beside_tie;
  };
  bool has_below = false;
  bool has_above = false;
  for (const auto& [size, reading] : readings) {
    if (is_near(size) && reading.is_tie) {
      return std::nullopt;
    }
    (size < tie ? has_below : has_above) |= is_near(size);
  }
  const auto middle = static_cast<double>(tie);
  for (const auto& [is_known, beside] : {std::pair{has_below, std::ceil(middle / step_beside_tie)},
                                         {has_above, std::floor(middle * step_beside_tie)}}) {
    if (const std::size_t size = is_known ? tie : nearest(static_cast<std::size_t>(beside));
        is_near(size) && !readings.contains(size)) {
      return size;
    }
  }
  return std::nullopt;
}

/// Best first. A workload that allows only some sizes may need the later ones.
std::vector<std::size_t> sizes_between(std::size_t low, std::size_t high) {
  if (low == 0) {
    return {high / 2, high / 4, high / 16, 1};
  }
  const double middle = std::sqrt(static_cast<double>(low) * static_cast<double>(high));
  return {static_cast<std::size_t>(std::round(middle)), std::midpoint(low, high), low + 1,
          high - 1};
}

std::optional<std::size_t> size_above(std::size_t size, std::size_t first_factor,
                                      const NearestSize& nearest) {
  for (const std::size_t factor : {first_factor, std::size_t{4}, std::size_t{16}}) {
    if (size <= largest_size / factor && nearest(size * factor) > size) {
      return nearest(size * factor);
    }
  }
  return std::nullopt;
}

/// As with a DataFrame of a few rows: at four times the first size, the CPU's time has hardly
/// grown.
bool is_all_fixed_cost(const Readings& readings) {
  const auto first = std::ranges::find_if(
      readings, [](const auto& entry) { return entry.second.cpu_ms.has_value(); });
  const auto& [size, last] = *readings.rbegin();
  return last.cpu_ms && *last.cpu_ms < longest_fixed_cost_ms && size >= 4 * first->first &&
         *last.cpu_ms < 2 * *first->second.cpu_ms;
}

/// The sizes that have both sides, or if none does, those that have one.
Readings telling_readings(Readings readings) {
  const bool compares =
      std::ranges::any_of(readings, &Reading::has_both, &Readings::value_type::second);
  std::erase_if(readings, [compares](const auto& entry) {
    return compares ? !entry.second.has_both() : !entry.second.cpu_ms && !entry.second.gpu_ms;
  });
  return readings;
}

}  // namespace

bool Bracket::is_tight() const {
  return cpu_wins && gpu_wins &&
         (*gpu_wins - *cpu_wins == 1 || ratio_of(*gpu_wins, *cpu_wins) <= tight_ratio);
}

Bracket crossover_in(const Readings& readings) {
  Bracket bracket;
  for (const auto& [size, reading] : readings) {
    if (reading.gpu_is_ahead()) {
      bracket.gpu_wins = bracket.gpu_wins.value_or(size);
    } else if (reading.has_both()) {
      bracket = {.cpu_wins = size};
    }
  }
  return bracket;
}

Bracket clear_crossover_in(const Readings& readings) {
  Readings clear = readings;
  std::erase_if(clear, [](const auto& entry) { return entry.second.is_tie; });
  const Bracket wide = crossover_in(clear);
  const Bracket narrow = crossover_in(readings);
  return wide.cpu_wins && wide.gpu_wins && narrow.gpu_wins ? wide : narrow;
}

std::optional<std::size_t> larger_size(const Readings& readings, const NearestSize& nearest) {
  const bool is_trivial =
      readings.rbegin()->second.cpu_ms && std::ranges::all_of(readings, [](const auto& entry) {
        return entry.second.cpu_ms < trivial_run_ms;
      });
  return size_above(readings.rbegin()->first, is_trivial || is_all_fixed_cost(readings) ? 4 : 2,
                    nearest);
}

std::optional<std::size_t> much_larger_size(const Readings& readings, const NearestSize& nearest) {
  constexpr double aim_ms = 10;  // If the time grows with the square of the size.
  const auto& [largest, reading] = *readings.rbegin();
  const double factor =
      std::clamp(std::sqrt(aim_ms / reading.slowest_ms.value_or(aim_ms)), 4., 32.);
  return size_above(largest, std::bit_floor(static_cast<std::size_t>(factor)), nearest);
}

bool is_still_trivial(const Readings& readings) {
  return readings.rbegin()->second.slowest_ms.value_or(INFINITY) < trivial_run_ms;
}

std::optional<std::size_t> narrowing_size(const Readings& readings, const NearestSize& nearest) {
  const Bracket bracket = crossover_in(readings);
  if (!bracket.gpu_wins) {
    return std::nullopt;
  }
  const std::size_t low = bracket.cpu_wins.value_or(0);
  const std::size_t high = *bracket.gpu_wins;
  if (readings.upper_bound(low)->first != high) {
    return std::nullopt;  // A size between them was tried, and a side had no result there.
  }
  for (const std::size_t end : {low, high}) {
    if (low > 0 && readings.at(end).is_tie) {
      if (const std::optional<std::size_t> beside = size_beside_tie(readings, end, nearest)) {
        return beside;
      }
    }
  }
  if (bracket.is_tight()) {
    return std::nullopt;
  }
  for (const std::size_t proposal : sizes_between(low, high)) {
    if (const std::size_t size = proposal > 0 ? nearest(proposal) : 0; low < size && size < high) {
      return size;
    }
  }
  return std::nullopt;
}

bool narrows_first(const Readings& readings) {
  const Reading& largest = readings.rbegin()->second;
  return largest.gpu_is_ahead() && !largest.is_tie;
}

bool has_levelled_off(const Readings& readings) {
  const Readings telling = telling_readings(readings);
  const auto above_half = telling.upper_bound(telling.empty() ? 0 : telling.rbegin()->first / 2);
  if (above_half == telling.begin()) {
    return false;
  }
  const Reading& last = telling.rbegin()->second;
  const Reading& earlier = std::prev(above_half)->second;
  using Side = std::optional<double> Reading::*;
  const auto growth = [&](Side side) { return *(last.*side) / (earlier.*side).value_or(INFINITY); };
  const auto has_outgrown_fixed_costs = [&](Side side) {
    return last.*side >= shortest_telling_ms && growth(side) >= least_growth;
  };
  if (!last.has_both()) {
    return has_outgrown_fixed_costs(last.cpu_ms ? &Reading::cpu_ms : &Reading::gpu_ms);
  }
  const Side slower = last.gpu_is_ahead() ? &Reading::cpu_ms : &Reading::gpu_ms;
  const Side faster = last.gpu_is_ahead() ? &Reading::gpu_ms : &Reading::cpu_ms;
  const double gain = growth(faster) / growth(slower);
  const bool is_catching_up =
      gain > least_gain && std::pow(gain, doublings_ahead) >= *(last.*slower) / *(last.*faster);
  return has_outgrown_fixed_costs(&Reading::cpu_ms) && has_outgrown_fixed_costs(slower) &&
         !is_catching_up;
}

bool is_large_enough(const Readings& readings) {
  const Reading& largest = readings.rbegin()->second;
  return std::max(largest.cpu_ms, largest.gpu_ms) >= long_run_ms && has_levelled_off(readings);
}

}  // namespace gpubench::app
