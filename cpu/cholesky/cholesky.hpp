#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "cpu/matrix_view.hpp"

// Storage is LAPACK's and cuSOLVER's: each row of a view holds one *column*. So `a` is n×n and
// symmetric, and `rhs` has a row of n values for each right-hand side.
//
// Every variant works in place, on the lower triangle in that column-major sense: the elements
// a(j, i) with i >= j. A solve leaves the factor L there and the solutions in `rhs`; an inverse
// leaves that triangle of A⁻¹. The other triangle is neither read nor written.
namespace gpubench::cpu {

class NotPositiveDefinite : public std::runtime_error {
 public:
  explicit NotPositiveDefinite(std::size_t order)
      : std::runtime_error("the matrix is not positive definite: its leading minor of order " +
                           std::to_string(order) + " is not positive"),
        order_(order) {}

  /// The first leading minor that fails, counted from 1.
  [[nodiscard]] std::size_t order() const { return order_; }

 private:
  std::size_t order_;
};

void cholesky_solve_sequential(MatrixView<double> a, MatrixView<double> rhs);
void cholesky_solve_parallel(MatrixView<double> a, MatrixView<double> rhs, int threads);
void cholesky_solve_eigen(MatrixView<double> a, MatrixView<double> rhs, int threads);
/// potrf + potrs. Throws unless `blas_info()` has a library that can run so many threads.
void cholesky_solve_blas(MatrixView<double> a, MatrixView<double> rhs, int threads);

void cholesky_inverse_sequential(MatrixView<double> a);
void cholesky_inverse_parallel(MatrixView<double> a, int threads);
void cholesky_inverse_eigen(MatrixView<double> a, int threads);
/// potrf + potri.
void cholesky_inverse_blas(MatrixView<double> a, int threads);

}  // namespace gpubench::cpu
