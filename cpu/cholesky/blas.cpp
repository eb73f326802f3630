#include "cpu/cholesky/checks.hpp"
#include "cpu/cholesky/cholesky.hpp"
#include "cpu/library/routines.hpp"

namespace gpubench::cpu {

void cholesky_solve_blas(MatrixView<double> a, MatrixView<double> rhs, int threads) {
  require_system(a, rhs);
  require_factored(a, library::dpotrf(a, threads));
  library::dpotrs(a, rhs, threads);
}

void cholesky_inverse_blas(MatrixView<double> a, int threads) {
  require_square(a);
  require_factored(a, library::dpotrf(a, threads));
  library::dpotri(a, threads);
}

}  // namespace gpubench::cpu
