#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "cpu/matrix_view.hpp"

namespace gpubench::cpu::library {

/// The view as Eigen's column-major matrix, so each of its rows is a column.
template <typename T>
[[nodiscard]] auto columns_of(MatrixView<T> view) {
  using Matrix = Eigen::MatrixX<std::remove_const_t<T>>;
  using Map = Eigen::Map<std::conditional_t<std::is_const_v<T>, const Matrix, Matrix>,
                         Eigen::Unaligned, Eigen::OuterStride<>>;
  return Map(view.data, static_cast<Eigen::Index>(view.cols), static_cast<Eigen::Index>(view.rows),
             Eigen::OuterStride<>(static_cast<Eigen::Index>(view.stride)));
}

}  // namespace gpubench::cpu::library
