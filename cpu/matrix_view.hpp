#pragma once

#include <cstddef>

namespace gpubench::cpu {

/// A row-major rectangle in someone else's memory. `stride` counts elements from row to row.
template <typename T>
struct MatrixView {
  T* data = nullptr;
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t stride = 0;

  [[nodiscard]] T* row(std::size_t index) const { return data + (index * stride); }
  [[nodiscard]] T& operator()(std::size_t i, std::size_t j) const { return row(i)[j]; }
  [[nodiscard]] MatrixView block(std::size_t top, std::size_t left, std::size_t height,
                                 std::size_t width) const {
    return {row(top) + left, height, width, stride};
  }
  operator MatrixView<const T>() const { return {data, rows, cols, stride}; }
};

template <typename T>
[[nodiscard]] MatrixView<T> square(T* data, std::size_t side) {
  return {data, side, side, side};
}

}  // namespace gpubench::cpu
