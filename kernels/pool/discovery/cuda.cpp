// CUDA through its driver API, which every toolkit's runtime shares: the caller's kernels may be
// built with any version. The declarations are cuda.h's, with int for CUresult and CUdevice.

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "kernels/pool/discovery.hpp"
#include "kernels/pool/discovery/driver.hpp"

namespace gpubench::pool {
namespace {

using detail::DriverCall;

constexpr int stub_library = 34;
constexpr int no_device = 100;
constexpr unsigned non_blocking = 1;

struct Cuda {
  void* library;
  DriverCall<int(unsigned)> init{library, "cuInit"};
  DriverCall<int(int, const char**)> error_text{library, "cuGetErrorString"};
  DriverCall<int(int*)> device_count{library, "cuDeviceGetCount"};
  DriverCall<int(int*, int)> device_at{library, "cuDeviceGet"};
  DriverCall<int(char*, int, int)> device_name{library, "cuDeviceGetName"};
  DriverCall<int(std::size_t*, int)> total_memory{library, "cuDeviceTotalMem_v2"};
  DriverCall<int(void**, int)> retain_context{library, "cuDevicePrimaryCtxRetain"};
  DriverCall<int(int)> release_context{library, "cuDevicePrimaryCtxRelease_v2"};
  DriverCall<int(void*)> make_current{library, "cuCtxSetCurrent"};
  DriverCall<int(std::size_t*, std::size_t*)> memory_info{library, "cuMemGetInfo_v2"};
  DriverCall<int(CUstream_st**, unsigned)> create_stream{library, "cuStreamCreate"};
  DriverCall<int(CUstream_st*)> synchronize{library, "cuStreamSynchronize"};
  DriverCall<int(CUstream_st*)> destroy_stream{library, "cuStreamDestroy_v2"};

  template <typename Failure, typename Call, typename... Arguments>
  void check(const Call& function, Arguments... arguments) const {
    if (const int status = function.call(arguments...); status != 0) {
      const char* text = nullptr;
      error_text.call(status, &text);
      throw Failure("CUDA: " + function.name + " gave error " + std::to_string(status) + " (" +
                    (text == nullptr ? "unknown" : text) + ")");
    }
  }
};

/// A device's primary context, from its first use until the last copy of the Device goes.
class CudaContext {
 public:
  CudaContext(const Cuda& cuda, int device) : cuda_(&cuda), device_(device) {}
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;
  ~CudaContext() {
    if (handle_ != nullptr) {
      cuda_->release_context.call(device_);
    }
  }

  [[nodiscard]] const Cuda& cuda() const { return *cuda_; }

  void make_current() {
    std::unique_lock lock(mutex_);
    if (handle_ == nullptr) {
      void* retained = nullptr;
      cuda_->check<DeviceError>(cuda_->retain_context, &retained, device_);
      handle_ = retained;
    }
    lock.unlock();
    cuda_->check<DeviceError>(cuda_->make_current, handle_);
  }

  [[nodiscard]] std::uint64_t free_bytes() {
    make_current();
    std::size_t available = 0;
    std::size_t total = 0;
    cuda_->check<DeviceError>(cuda_->memory_info, &available, &total);
    return available;
  }

 private:
  const Cuda* cuda_;
  int device_;
  std::mutex mutex_;
  void* handle_ = nullptr;
};

class CudaStream final : public Stream {
 public:
  explicit CudaStream(std::shared_ptr<CudaContext> context)
      : context_(std::move(context)), cuda_(&context_->cuda()) {
    context_->make_current();
    cuda_->check<DeviceError>(cuda_->create_stream, &handle_, non_blocking);
  }
  ~CudaStream() override { cuda_->destroy_stream.call(handle_); }

  void begin() override { context_->make_current(); }
  void finish() override {
    context_->make_current();  // The job may have selected another device.
    cuda_->check<DeviceError>(cuda_->synchronize, handle_);
  }

  [[nodiscard]] CUstream_st* handle() const { return handle_; }

 private:
  std::shared_ptr<CudaContext> context_;
  const Cuda* cuda_;
  CUstream_st* handle_ = nullptr;
};

Device describe(const Cuda& cuda, int ordinal) {
  int device = 0;
  std::array<char, 256> name{};
  std::size_t total_bytes = 0;
  cuda.check<ProbeError>(cuda.device_at, &device, ordinal);
  cuda.check<ProbeError>(cuda.device_name, name.data(), static_cast<int>(name.size()) - 1, device);
  cuda.check<ProbeError>(cuda.total_memory, &total_bytes, device);
  const auto context = std::make_shared<CudaContext>(cuda, device);
  return {.id = ordinal,
          .name = name.data(),
          .runtime = Runtime::cuda,
          .budget_bytes = total_bytes,
          .free_bytes = [context] { return context->free_bytes(); },
          .open_stream = [context] { return std::make_unique<CudaStream>(context); }};
}

}  // namespace

std::vector<Device> cuda_devices() {
  const Cuda* const cuda = detail::load_driver<Cuda>("libcuda.so.1");
  if (cuda == nullptr) {
    return {};
  }
  if (const int status = cuda->init.call(0); status == no_device || status == stub_library) {
    return {};
  }
  cuda->check<ProbeError>(cuda->init, 0U);
  int count = 0;
  cuda->check<ProbeError>(cuda->device_count, &count);
  std::vector<Device> devices;
  devices.reserve(count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    devices.push_back(describe(*cuda, ordinal));
  }
  return devices;
}

CUstream_st* cuda_stream(const JobContext& job) {
  if (const auto* const stream = dynamic_cast<const CudaStream*>(job.stream)) {
    return stream->handle();
  }
  throw DeviceError("device " + std::to_string(job.device.id) + " has no CUDA stream");
}

}  // namespace gpubench::pool
