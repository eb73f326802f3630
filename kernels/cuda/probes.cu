// Kernels that find a device's limits; see ProbeKernels.

// MatrixView<const double> has a conversion to itself, which nvcc remarks on.
#pragma nv_diag_suppress 554

#include <cstddef>
#include <optional>

#include "kernels/cuda/backend.hpp"
#include "kernels/cuda/cublas.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/queue.hpp"
#include "kernels/cuda/resources.hpp"

namespace gpubench::gpu {
namespace {

constexpr unsigned probe_threads = ProbeKernels::block_threads;

__device__ std::size_t probe_thread() {
  return (std::size_t{blockIdx.x} * probe_threads) + threadIdx.x;
}

template <typename Real>
__global__ void multiply_add_kernel(Real* sums, Real factor, Real addend, int rounds) {
  Real chains[ProbeKernels::chains];
  for (int i = 0; i < ProbeKernels::chains; ++i) {
    chains[i] = static_cast<Real>(i);
  }
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int step = 0; step < ProbeKernels::round_length; ++step) {
      for (Real& chain : chains) {
        chain = (chain * factor) + addend;
      }
    }
  }
  Real sum = 0;
  for (const Real chain : chains) {
    sum += chain;
  }
  sums[probe_thread()] = sum;
}

__global__ void copy_kernel(const float4* from, float4* to) {
  to[probe_thread()] = from[probe_thread()];
}

__global__ void empty_kernel() {}

class CudaProbes final : public ProbeKernels {
 public:
  explicit CudaProbes(int device) : queue_(device) {}

  Queue& queue() override { return queue_; }

  [[nodiscard]] std::size_t compute_units() const override {
    return multiprocessors(queue_.device());
  }

  [[nodiscard]] bool supports(Precision /*precision*/) const override { return true; }

  void multiply_add(Precision precision, Buffer& sums, std::size_t threads, int rounds) override {
    if (precision == Precision::fp32) {
      run(multiply_add_kernel<float>, threads, device_pointer<float>(sums), 1.0F, 1.0F, rounds);
    } else {
      run(multiply_add_kernel<double>, threads, device_pointer<double>(sums), 1.0, 1.0, rounds);
    }
  }

  void copy(const Buffer& from, Buffer& to, std::size_t vectors) override {
    run(copy_kernel, vectors, device_pointer<const float4>(from), device_pointer<float4>(to));
  }

  void do_nothing() override { run(empty_kernel, probe_threads); }

  [[nodiscard]] bool may_have_fp64_tensor_cores() const override {
    const DeviceInfo card = describe_cuda_device(queue_.device());
    return card.compute_capability.value_or(0) >= 80 && !card.has_slow_fp64();
  }

  void library_dgemm(const Buffer& a, const Buffer& b, Buffer& c, std::size_t side) override {
    if (!cublas_) {
      cublas_.emplace(queue_.stream());
    }
    cublas_->multiply(cpu::square(device_pointer<const double>(a), side),
                      cpu::square(device_pointer<const double>(b), side),
                      cpu::square(device_pointer<double>(c), side));
  }

 private:
  template <typename Kernel, typename... Arguments>
  void run(Kernel kernel, std::size_t threads, Arguments... arguments) {
    const DeviceScope scope(queue_.device());
    launch(kernel, static_cast<unsigned>(threads / probe_threads), probe_threads, 0,
           queue_.stream().get(), arguments...);
  }

  CudaQueue queue_;
  std::optional<Cublas> cublas_;
};

}  // namespace

std::unique_ptr<ProbeKernels> open_cuda_probes(int device) {
  return std::make_unique<CudaProbes>(device);
}

}  // namespace gpubench::gpu
