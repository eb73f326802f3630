#pragma once

#include <cstddef>
#include <stdexcept>

#include "cpu/cholesky/cholesky.hpp"

namespace gpubench::cpu {

inline void require_square(MatrixView<double> a) {
  if (a.rows != a.cols) {
    throw std::invalid_argument("a Cholesky factorisation needs a square matrix");
  }
}

inline void require_system(MatrixView<double> a, MatrixView<double> rhs) {
  require_square(a);
  if (rhs.cols != a.rows) {
    throw std::invalid_argument("each right-hand side must be as long as the matrix's side");
  }
}

/// Throws if a library's factorisation failed: at the minor that it `reported` (0 for none), or at
/// an earlier pivot that is NaN, which Eigen and OpenBLAS both let through.
inline void require_factored(MatrixView<double> factor, std::size_t reported) {
  for (std::size_t order = 1; order <= factor.rows; ++order) {
    if (order == reported || !(factor(order - 1, order - 1) > 0)) {
      throw NotPositiveDefinite(order);
    }
  }
}

}  // namespace gpubench::cpu
