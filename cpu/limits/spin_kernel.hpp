#pragma once

#include "cpu/simd/vector.hpp"

namespace gpubench::cpu::simd {

/// Keeps enough independent multiply-adds in flight to fill every unit, with no memory traffic.
/// Returns the number of floating-point operations.
template <class Set, class Scalar, class Vector>
double spin(std::size_t rounds) {
  constexpr std::size_t chains = std::max<std::size_t>(12, Set::tile_rows * Set::tile_vectors);
  constexpr std::size_t width = sizeof(Vector) / sizeof(Scalar);
  // Volatile, so that the compiler can neither predict the values nor drop them.
  volatile Scalar opaque = 0x1p-30;
  const Vector growth = Vector{} + opaque;
  Vector values[chains];
#pragma GCC unroll 32
  for (Vector& value : values) {
    value = Vector{} + opaque;
  }
  for (std::size_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 32
    for (Vector& value : values) {
      value = Set::multiply_add(value, growth, value);
    }
  }
  Vector total{};
#pragma GCC unroll 32
  for (const Vector& value : values) {
    total += value;
  }
  for (std::size_t lane = 0; lane < width; ++lane) {
    opaque = total[lane];
  }
  return static_cast<double>(rounds) * (2 * chains * width);
}

}  // namespace gpubench::cpu::simd
