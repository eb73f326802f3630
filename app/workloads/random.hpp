#pragma once

#include <cstdint>

namespace gpubench::app {

/// SplitMix64 by position, so that any slice of an input can be generated alone.
class RandomSequence {
 public:
  explicit RandomSequence(std::uint64_t seed) : seed_(seed) {}

  [[nodiscard]] std::uint64_t bits(std::uint64_t index) const {
    std::uint64_t z = seed_ + ((index + 1) * 0x9e3779b97f4a7c15U);
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }
  /// In [0, 1), with 24 bits: exact in a float.
  [[nodiscard]] float unit(std::uint64_t index) const {
    return static_cast<float>(static_cast<std::int32_t>(bits(index) >> 40U)) * 0x1p-24F;
  }
  /// In [-1, 1).
  [[nodiscard]] float centred(std::uint64_t index) const { return (2 * unit(index)) - 1; }
  [[nodiscard]] std::uint8_t coin(std::uint64_t index) const {
    return static_cast<std::uint8_t>(bits(index) >> 63U);
  }

 private:
  std::uint64_t seed_;
};

}  // namespace gpubench::app
