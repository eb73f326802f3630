#pragma once

// Eight vectors are added as a tree in float, and only their total is widened to double. Widening
// every value would halve the speed in cache; three levels of rounding cost at most 1.8e-7 of
// Σ|x|, at any length, and far less on average.
#include "cpu/simd/vector.hpp"

namespace gpubench::cpu::simd {

template <class Set, std::size_t vectors>
[[gnu::always_inline]] inline typename Set::Floats tree_sum(const float* x) {
  if constexpr (vectors == 1) {
    return load<Set>(x);
  } else {
    constexpr std::size_t half = vectors / 2;
    return tree_sum<Set, half>(x) + tree_sum<Set, half>(x + (half * lanes<Set>));
  }
}

template <class Set>
double sum_floats(const float* x, std::size_t count) {
  constexpr std::size_t tree_vectors = 8;
  constexpr std::size_t step = tree_vectors * lanes<Set>;
  typename Set::Doubles totals{};
  std::size_t index = 0;
  for (; index + step <= count; index += step) {
    totals += Set::add_halves(tree_sum<Set, tree_vectors>(x + index));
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
