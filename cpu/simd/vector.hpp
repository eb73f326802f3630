#pragma once

#include "cpu/simd/kernels.hpp"

// What every instruction set does in the same way. See instantiate.hpp for `Set`.
namespace gpubench::cpu::simd {

template <class Set>
inline constexpr std::size_t lanes = sizeof(typename Set::Floats) / sizeof(float);

template <class Set>
[[gnu::always_inline]] inline auto load(const float* from) {
  typename Set::Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class Set>
[[gnu::always_inline]] inline void store(float* to, typename Set::Floats values) {
  std::memcpy(to, &values, sizeof values);
}

}  // namespace gpubench::cpu::simd
