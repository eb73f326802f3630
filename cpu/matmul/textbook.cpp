#include "cpu/matmul/matmul.hpp"
#include "cpu/matmul/shapes.hpp"

namespace gpubench::cpu {
namespace {

void multiply_row(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c,
                  std::size_t i) {
  for (std::size_t j = 0; j < c.cols; ++j) {
    float sum = 0;
    for (std::size_t k = 0; k < a.cols; ++k) {
      sum += a(i, k) * b(k, j);
    }
    c(i, j) = sum;
  }
}

}  // namespace

void matmul_sequential(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c) {
  require_product_shapes(a, b, c);
  for (std::size_t i = 0; i < c.rows; ++i) {
    multiply_row(a, b, c, i);
  }
}

void matmul_parallel(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c,
                     int threads) {
  require_product_shapes(a, b, c);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (std::size_t i = 0; i < c.rows; ++i) {
    multiply_row(a, b, c, i);
  }
}

}  // namespace gpubench::cpu
