#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "cpu/isa.hpp"
#include "cpu/matrix_view.hpp"

namespace gpubench::cpu::fixtures {

/// A matrix with `gap` elements between its rows. Its storage ends with its last element, so that
/// AddressSanitizer sees any overrun.
template <typename T>
struct Matrix {
  Matrix(std::size_t height, std::size_t width, std::size_t gap, T fill)
      : rows(height),
        cols(width),
        stride(width + gap),
        storage(height == 0 ? 0 : (height * stride) - gap, fill) {}

  [[nodiscard]] MatrixView<T> view() { return {storage.data(), rows, cols, stride}; }

  /// Sets every element, but not the gaps, to one of `levels` + 1 even steps from -1 to 1.
  void randomise(std::uint32_t seed, std::uint32_t levels = 1U << 24) {
    std::minstd_rand random(seed);
    for (std::size_t i = 0; i < rows; ++i) {
      T* const row = view().row(i);
      for (std::size_t j = 0; j < cols; ++j) {
        row[j] = (static_cast<T>(random() % (levels + 1)) * 2 / static_cast<T>(levels)) - 1;
      }
    }
  }

  std::size_t rows;
  std::size_t cols;
  std::size_t stride;
  std::vector<T> storage;
};

inline std::vector<Isa> supported_isas() {
  std::vector<Isa> isas{Isa::portable, Isa::avx2, Isa::avx512};
  std::erase_if(isas, [](Isa isa) { return !is_supported(isa); });
  return isas;
}

}  // namespace gpubench::cpu::fixtures
