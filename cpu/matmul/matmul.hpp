#pragma once

#include <memory>

#include "cpu/isa.hpp"
#include "cpu/matrix_view.hpp"

// Every product here is c = a·b, for any shapes that fit and any strides. c shares no memory with
// a or b. Shapes that do not fit throw std::invalid_argument.
namespace gpubench::cpu {

/// The textbook i-j-k loop.
void matmul_sequential(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c);
/// The same loop, with its rows shared out by OpenMP.
void matmul_parallel(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c,
                     int threads);
void matmul_eigen(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c,
                  int threads);
/// Throws unless `blas_info()` has a library that can run so many threads.
void matmul_blas(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c,
                 int threads);
/// The product in double precision, by a library's routine, to judge the others by.
void matmul_reference(MatrixView<const float> a, MatrixView<const float> b, MatrixView<double> c,
                      int threads);

/// The tuned product. It keeps its packing buffers from call to call, but nothing that is in them.
/// Like the libraries, it leaves threads idle where a product is too small to repay waking them.
class SimdMatmul {
 public:
  /// Throws std::invalid_argument if this CPU lacks `isa`.
  SimdMatmul(Isa isa, int threads);
  ~SimdMatmul();
  SimdMatmul(SimdMatmul&&) noexcept;
  SimdMatmul& operator=(SimdMatmul&&) noexcept;

  void multiply(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c);
  /// c += a·b
  void multiply_add(MatrixView<const float> a, MatrixView<const float> b, MatrixView<float> c);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace gpubench::cpu
