// NVIDIA's libraries as an application would call them: copy in, one call, copy out.

#include <optional>
#include <stdexcept>

#include "kernels/cuda/library/cub_sum.hpp"
#include "kernels/cuda/library/cublas.hpp"
#include "kernels/cuda/tuned/resources.hpp"
#include "kernels/split/stages.hpp"
#include "kernels/tuned.hpp"

namespace gpubench::gpu {
namespace {

/// cuBLAS takes 32 MiB of workspace on the largest cards, and CUB a double for each block.
constexpr std::size_t cublas_workspace_bytes = std::size_t{32} << 20;
constexpr std::size_t cub_scratch_bytes = std::size_t{128} << 10;

int start_only_device(const Placement& placement) {
  if (placement.devices.size() != 1) {
    throw std::invalid_argument("the library variants run on one device");
  }
  start_cuda_devices(placement);
  return placement.devices.front();
}

/// Times queued phases on the device, so that the host waits only once.
class Timeline {
 public:
  explicit Timeline(int device)
      : start_(device), uploaded_(device), computed_(device), end_(device) {}

  template <typename Upload, typename Compute, typename Download>
  Phases run(const CudaStream& stream, double alloc_ms, Upload upload, Compute compute,
             Download download) const {
    const auto enqueue = [&](const char* name, const auto& phase, const CudaEvent& after) {
      const ProfilerRange range(name);
      phase();
      after.record(stream);
    };
    start_.record(stream);
    enqueue("upload", upload, uploaded_);
    enqueue("compute", compute, computed_);
    enqueue("download", download, end_);
    stream.synchronize();
    return {alloc_ms, uploaded_.ms_since(start_), computed_.ms_since(uploaded_),
            end_.ms_since(computed_)};
  }

 private:
  CudaEvent start_;
  CudaEvent uploaded_;
  CudaEvent computed_;
  CudaEvent end_;
};

class LibraryMatmul final : public MatmulSolver {
 public:
  LibraryMatmul(int device, std::size_t side)
      : side_(side),
        a_(device),
        b_(device),
        c_(device),
        timeline_(device),
        stream_(device),
        cublas_(stream_) {}

  Phases run(std::span<const float> a, std::span<const float> b, std::span<float> c) override {
    require_elements(a.size(), side_ * side_, "A");
    require_elements(b.size(), side_ * side_, "B");
    require_elements(c.size(), side_ * side_, "C");
    cpu::MatrixView<float> device_a;
    cpu::MatrixView<float> device_b;
    cpu::MatrixView<float> device_c;
    const double alloc_ms = phase_ms("allocate", [&] {
      device_a = cpu::square(a_.reserve<float>(a.size()), side_);
      device_b = cpu::square(b_.reserve<float>(b.size()), side_);
      device_c = cpu::square(c_.reserve<float>(c.size()), side_);
    });
    return timeline_.run(
        stream_, alloc_ms,
        [&] {
          stream_.copy(device_a.data, a.data(), a.size_bytes(), cudaMemcpyHostToDevice);
          stream_.copy(device_b.data, b.data(), b.size_bytes(), cudaMemcpyHostToDevice);
        },
        [&] { cublas_.multiply(device_a, device_b, device_c); },
        [&] { stream_.copy(c.data(), device_c.data, c.size_bytes(), cudaMemcpyDeviceToHost); });
  }

 private:
  std::size_t side_;
  Pooled<DeviceMemory> a_;
  Pooled<DeviceMemory> b_;
  Pooled<DeviceMemory> c_;
  Timeline timeline_;
  CudaStream stream_;
  Cublas cublas_;
};

class LibrarySum final : public SumSolver {
 public:
  LibrarySum(int device, std::size_t length)
      : length_(length), values_(device), sum_(device), timeline_(device), stream_(device) {}

  Phases run(std::span<const float> values, double& sum) override {
    require_elements(values.size(), length_, "the input");
    float* device_values = nullptr;
    double* device_sum = nullptr;
    const double alloc_ms = phase_ms("allocate", [&] {
      device_values = values_.reserve<float>(length_);
      device_sum = sum_.reserve<double>(1);
      if (!cub_) {
        cub_.emplace(stream_, length_);
      }
    });
    return timeline_.run(
        stream_, alloc_ms,
        [&] {
          stream_.copy(device_values, values.data(), values.size_bytes(), cudaMemcpyHostToDevice);
        },
        [&] { cub_->enqueue(device_values, device_sum); },
        [&] { stream_.copy(&sum, device_sum, sizeof(sum), cudaMemcpyDeviceToHost); });
  }

 private:
  std::size_t length_;
  Pooled<DeviceMemory> values_;
  Pooled<DeviceMemory> sum_;
  std::optional<CubSum> cub_;
  Timeline timeline_;
  CudaStream stream_;
};

}  // namespace

std::unique_ptr<MatmulSolver> open_library_matmul(const Placement& placement, std::size_t side) {
  require_positive(side, "the side");
  return std::make_unique<LibraryMatmul>(start_only_device(placement), side);
}

std::unique_ptr<SumSolver> open_library_sum(const Placement& placement, std::size_t length) {
  require_positive(length, "the length");
  return std::make_unique<LibrarySum>(start_only_device(placement), length);
}

std::size_t library_matmul_device_bytes(std::size_t side) {
  return (3 * side * side * sizeof(float)) + cublas_workspace_bytes;
}

std::size_t library_sum_device_bytes(std::size_t length) {
  return (length * sizeof(float)) + cub_scratch_bytes;
}

}  // namespace gpubench::gpu
