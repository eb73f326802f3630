#include "cpu/library/eigen.hpp"
#include "cpu/matmul/matmul.hpp"
#include "cpu/matmul/shapes.hpp"

namespace gpubench::cpu {

void matmul_eigen(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c,
                  int threads) {
  using library::columns_of;
  require_product_shapes(a, b, c);
  Eigen::setNbThreads(threads);
  // A row-major a·b is the column-major b·a, with no copy.
  columns_of(c).noalias() = columns_of(b) * columns_of(a);
}

}  // namespace gpubench::cpu
