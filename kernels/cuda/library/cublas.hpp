#pragma once

#include <memory>

#include "cpu/matrix_view.hpp"
#include "kernels/cuda/handles.hpp"

namespace gpubench::gpu {

/// A cuBLAS handle on one stream, which must outlive it, set to true FP32.
class Cublas {
 public:
  /// Throws Unavailable where cuBLAS does not load.
  explicit Cublas(const CudaStream& stream);
  ~Cublas();

  /// Queues c = a · b, all in device memory.
  void multiply(cpu::MatrixView<const float> a, cpu::MatrixView<const float> b,
                cpu::MatrixView<float> c) const;

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace gpubench::gpu
