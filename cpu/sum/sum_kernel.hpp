#pragma once

// Eight vectors are added as a tree in float, and only their total is widened to double. Widening
// every value would halve the speed in cache; three levels of rounding cost at most 1.8e-7 of
// Σ|x|, at any length, and far less on average. Out of cache, one core reads faster from four
// places at once than from one, because more requests are then in flight. Software prefetches
// only slow it.
#include "cpu/simd/vector.hpp"

namespace gpubench::cpu::simd {

inline constexpr std::size_t sum_streams = 4;

/// Two vectors from each of four places, `spacing` floats apart.
template <class Set>
[[gnu::always_inline]] inline auto tree_sum(const float* x, std::size_t spacing) {
  typename Set::Floats pairs[sum_streams];
#pragma GCC unroll 4
  for (std::size_t stream = 0; stream < sum_streams; ++stream) {
    const float* const pair = x + (stream * spacing);
    pairs[stream] = load<Set>(pair) + load<Set>(pair + lanes<Set>);
  }
  return Set::add_halves((pairs[0] + pairs[1]) + (pairs[2] + pairs[3]));
}

/// The length of each stream, or 0 for an input that a cache may hold.
[[gnu::always_inline]] static inline std::size_t stream_length(std::size_t count) {
  constexpr std::size_t least_count = std::size_t{1} << 19;
  // Streams a whole number of pages apart would compete for the same cache sets.
  constexpr std::size_t page = 1024;
  constexpr std::size_t stagger = page + (10 * line_floats);
  return count < least_count ? 0 : (count / sum_streams / page * page) - stagger;
}

template <class Set>
double sum_floats(const float* x, std::size_t count) {
  constexpr std::size_t pair = 2 * lanes<Set>;
  typename Set::Doubles totals{};
  const std::size_t length = stream_length(count);
  for (std::size_t index = 0; index < length; index += pair) {
    totals += tree_sum<Set>(x + index, length);
  }
  std::size_t index = sum_streams * length;
  for (; index + (sum_streams * pair) <= count; index += sum_streams * pair) {
    totals += tree_sum<Set>(x + index, pair);
  }
  for (; index < count; index += lanes<Set>) {
    totals += Set::add_halves(Set::load_first(x + index, std::min(lanes<Set>, count - index)));
  }
  double sum = 0;
  for (std::size_t lane = 0; lane < lanes<Set> / 2; ++lane) {
    sum += totals[lane];
  }
  return sum;
}

}  // namespace gpubench::cpu::simd
