#pragma once

#include "cpu/simd/kernels.hpp"

// What every instruction set does in the same way. See instantiate.hpp for `Set`. A function that
// does not depend on it is static, so that each target keeps its own copy.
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

/// `base + offset` may lie outside the array, so it is formed as an integer.
[[gnu::always_inline]] static inline void prefetch_to_l2(const float* base, std::size_t offset) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(base) + (offset * sizeof(float));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

/// Stores the first 1 to 4 floats of a 128-bit vector, where there is no fast masked store.
template <class Four>
[[gnu::always_inline]] static inline void store_first_of_four(float* to, Four values,
                                                              std::size_t count) {
  if (count == 4) {
    std::memcpy(to, &values, sizeof values);
    return;
  }
  to[0] = values[0];
  if (count > 1) {
    to[1] = values[1];
  }
  if (count > 2) {
    to[2] = values[2];
  }
}

/// Stores the first `count` of `values`, or with `add`, adds them to what is there.
template <class Set>
[[gnu::always_inline]] inline void update_first(float* to, typename Set::Floats values,
                                                std::size_t count, bool add) {
  Set::store_first(to, add ? values + Set::load_first(to, count) : values, count);
}

}  // namespace gpubench::cpu::simd
