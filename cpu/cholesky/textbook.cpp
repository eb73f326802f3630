// The unblocked algorithms, column by column. Each is written once, over a `Loop` that visits
// independent columns either in order or under OpenMP.
#include <cmath>

#include "cpu/cholesky/checks.hpp"
#include "cpu/cholesky/cholesky.hpp"

namespace gpubench::cpu {
namespace {

struct SequentialLoop {
  template <class Body>
  void operator()(std::size_t first, std::size_t end, Body body) const {
    for (std::size_t index = first; index < end; ++index) {
      body(index);
    }
  }
};

struct ParallelLoop {
  int threads;

  template <class Body>
  void operator()(std::size_t first, std::size_t end, Body body) const {
    // Dealt out in turn, because the columns of a triangle differ in length.
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (std::size_t index = first; index < end; ++index) {
      body(index);
    }
  }
};

void scale(double* x, double factor, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    x[i] *= factor;
  }
}

void subtract_multiple(double* y, double factor, const double* x, std::size_t first,
                       std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    y[i] -= factor * x[i];
  }
}

double dot(const double* x, const double* y, std::size_t first, std::size_t end) {
  double sum = 0;
  for (std::size_t i = first; i < end; ++i) {
    sum += x[i] * y[i];
  }
  return sum;
}

/// A becomes L, where A = L·Lᵀ.
template <class Loop>
void factorise(MatrixView<double> a, Loop loop) {
  const std::size_t n = a.rows;
  for (std::size_t k = 0; k < n; ++k) {
    double* const pivot = a.row(k);
    if (!(pivot[k] > 0)) {
      throw NotPositiveDefinite(k + 1);
    }
    pivot[k] = std::sqrt(pivot[k]);
    scale(pivot, 1 / pivot[k], k + 1, n);
    loop(k + 1, n, [=](std::size_t j) { subtract_multiple(a.row(j), pivot[j], pivot, j, n); });
  }
}

/// b becomes x, where L·Lᵀ·x = b.
void substitute(MatrixView<double> l, double* b) {
  const std::size_t n = l.rows;
  for (std::size_t k = 0; k < n; ++k) {
    b[k] /= l(k, k);
    subtract_multiple(b, b[k], l.row(k), k + 1, n);
  }
  for (std::size_t k = n; k-- > 0;) {
    b[k] = (b[k] - dot(l.row(k), b, k + 1, n)) / l(k, k);
  }
}

/// L becomes L⁻¹.
template <class Loop>
void invert_triangle(MatrixView<double> l, Loop loop) {
  const std::size_t n = l.rows;
  for (std::size_t k = 0; k < n; ++k) {
    double* const pivot = l.row(k);
    pivot[k] = 1 / pivot[k];
    loop(0, k, [=](std::size_t j) {
      l(j, k) *= pivot[k];
      subtract_multiple(l.row(j), l(j, k), pivot, k + 1, n);
    });
    scale(pivot, -pivot[k], k + 1, n);
  }
}

/// The triangle X becomes that of Xᵀ·X.
template <class Loop>
void multiply_by_transpose(MatrixView<double> x, Loop loop) {
  const std::size_t n = x.rows;
  for (std::size_t i = 0; i < n; ++i) {
    loop(0, i, [=](std::size_t j) { x(j, i) = dot(x.row(i), x.row(j), i, n); });
    x(i, i) = dot(x.row(i), x.row(i), i, n);
  }
}

template <class Loop>
void solve(MatrixView<double> a, MatrixView<double> rhs, Loop loop) {
  require_system(a, rhs);
  factorise(a, loop);
  loop(0, rhs.rows, [=](std::size_t column) { substitute(a, rhs.row(column)); });
}

template <class Loop>
void invert(MatrixView<double> a, Loop loop) {
  require_square(a);
  factorise(a, loop);
  invert_triangle(a, loop);
  multiply_by_transpose(a, loop);
}

}  // namespace

void cholesky_solve_sequential(MatrixView<double> a, MatrixView<double> rhs) {
  solve(a, rhs, SequentialLoop{});
}

void cholesky_solve_parallel(MatrixView<double> a, MatrixView<double> rhs, int threads) {
  solve(a, rhs, ParallelLoop{threads});
}

void cholesky_inverse_sequential(MatrixView<double> a) { invert(a, SequentialLoop{}); }

void cholesky_inverse_parallel(MatrixView<double> a, int threads) {
  invert(a, ParallelLoop{threads});
}

}  // namespace gpubench::cpu
