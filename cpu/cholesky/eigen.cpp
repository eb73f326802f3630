// Eigen's factorisation and triangular solves use one thread. With more, OpenMP shares out the
// panels of the same blocked algorithm, and Eigen's kernels do all of the arithmetic.
#include "cpu/library/eigen.hpp"

#include <omp.h>

#include <Eigen/Cholesky>
#include <algorithm>

#include "cpu/cholesky/checks.hpp"
#include "cpu/cholesky/cholesky.hpp"

namespace gpubench::cpu {
namespace {

using Eigen::Index;
using Eigen::Lower;
using Matrix = Eigen::Ref<Eigen::MatrixXd>;

constexpr Index panel = 128;

/// Returns the order of the minor that failed, or 0. Eigen::LLT runs this same routine, but does
/// not pass on where it stopped.
std::size_t factorise_alone(Matrix a) {
  return Eigen::internal::llt_inplace<double, Lower>::blocked(a) + 1;
}

/// Finishes the columns `below` a factored `corner`, and takes them out of the `rest`.
void eliminate(const Matrix& corner, Matrix below, Matrix rest, int threads) {
  const Index n = rest.rows();
#pragma omp parallel num_threads(threads)
  {
#pragma omp for schedule(dynamic)
    for (Index i = 0; i < n; i += panel) {
      corner.adjoint().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(
          below.middleRows(i, std::min(panel, n - i)));
    }
#pragma omp for schedule(dynamic) nowait
    for (Index j = 0; j < n; j += panel) {
      const Index width = std::min(panel, n - j);
      const Index under = n - j - width;
      const auto factor = below.middleRows(j, width);
      rest.block(j, j, width, width).selfadjointView<Lower>().rankUpdate(factor, -1);
      rest.block(j + width, j, under, width).noalias() -=
          below.bottomRows(under) * factor.adjoint();
    }
  }
}

std::size_t factorise_in_panels(Matrix a, int threads) {
  const Index n = a.rows();
  for (Index k = 0; k < n; k += panel) {
    const Index width = std::min(panel, n - k);
    const Index rest = n - k - width;
    const Matrix corner = a.block(k, k, width, width);
    if (const std::size_t failed = factorise_alone(corner); failed != 0) {
      return k + failed;
    }
    if (rest > 0) {
      eliminate(corner, a.block(k + width, k, rest, width), a.bottomRightCorner(rest, rest),
                threads);
    }
  }
  return 0;
}

void factorise(MatrixView<double> a, int threads) {
  Eigen::setNbThreads(1);
  auto matrix = library::columns_of(a);
  require_factored(a,
                   threads == 1 ? factorise_alone(matrix) : factorise_in_panels(matrix, threads));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): solveInPlace() casts the const away.
void substitute(const Matrix& l, Matrix rhs) {
  l.triangularView<Lower>().solveInPlace(rhs);
  l.adjoint().triangularView<Eigen::Upper>().solveInPlace(rhs);
}

}  // namespace

void cholesky_solve_eigen(MatrixView<double> a, MatrixView<double> rhs, int threads) {
  require_system(a, rhs);
  factorise(a, threads);
  auto columns = library::columns_of(rhs);
  const Index share = std::max(panel / 8, (columns.cols() + threads - 1) / threads);
#pragma omp parallel for num_threads(threads) schedule(static) if (columns.cols() > share)
  for (Index j = 0; j < columns.cols(); j += share) {
    substitute(library::columns_of(a), columns.middleCols(j, std::min(share, columns.cols() - j)));
  }
}

// Eigen has no potri. From any diagonal element down, A⁻¹ depends only on that corner of L, so
// solving for the identity panel by panel takes potri's 2n³/3 operations, not a full solve's 2n³.
void cholesky_inverse_eigen(MatrixView<double> a, int threads) {
  require_square(a);
  factorise(a, threads);
  auto l = library::columns_of(a);
  const Index n = l.rows();
  Eigen::MatrixXd solutions(n, std::min(n, panel * threads));
#pragma omp parallel for num_threads(threads) schedule(static, 1) ordered if (n > panel)
  for (Index j = 0; j < n; j += panel) {
    const Index width = std::min(panel, n - j);
    auto solution = solutions.block(0, omp_get_thread_num() * panel, n - j, width);
    solution.setIdentity();
    substitute(l.bottomRightCorner(n - j, n - j), solution);
    // Earlier panels read these columns of L, and must finish first.
#pragma omp ordered
    l.block(j, j, n - j, width).triangularView<Lower>() = solution;
  }
}

}  // namespace gpubench::cpu
