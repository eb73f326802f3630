#include "kernels/cuda/backend.hpp"

#include <atomic>
#include <span>
#include <string>

#include "kernels/cuda/check.hpp"

namespace gpubench::gpu {
namespace {

std::string format_version(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string explain_absence(cudaError_t status, int driver_version) {
  // The runtime gives one code for a driver that is too old and for none at all.
  if (driver_version == 0) {
    return "no NVIDIA driver is installed";
  }
  if (status == cudaErrorInsufficientDriver) {
    const std::string driver = format_version(driver_version);
    return "the NVIDIA driver supports CUDA " + driver + ", but this build needs " +
           format_version(CUDART_VERSION) + "; update the driver, or build with CUDA Toolkit " +
           driver;
  }
  if (status == cudaSuccess || status == cudaErrorNoDevice) {
    return "the NVIDIA driver shows no device; check nvidia-smi and CUDA_VISIBLE_DEVICES";
  }
  return std::string("CUDA does not start: ") + cudaGetErrorString(status);
}

std::vector<int> peers_of(int device, int count) {
  std::vector<int> peers;
  for (int peer = 0; peer < count; ++peer) {
    int reachable = 0;
    if (peer != device) {
      ignore(cudaDeviceCanAccessPeer(&reachable, device, peer));
    }
    if (reachable != 0) {
      peers.push_back(peer);
    }
  }
  return peers;
}

class CudaBackend final : public Backend {
 public:
  RuntimeInfo discover(std::vector<DeviceInfo>& devices) const override {
    int driver_version = 0;
    ignore(cudaDriverGetVersion(&driver_version));
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    ignore(status);
    known_count_ = count;
    for (int device = 0; device < count; ++device) {
      devices.push_back(describe_cuda_device(device));
      devices.back().peers = peers_of(device, count);
    }
    return {.driver_version = driver_version == 0 ? "" : format_version(driver_version),
            .absent_reason = count > 0 ? "" : explain_absence(status, driver_version)};
  }

  [[nodiscard]] int device_count() const override {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    ignore(status);
    if (status == cudaSuccess) {
      known_count_ = count;
    }
    return known_count_;
  }

  // Since CUDA 12, selecting a device creates its context.
  void start(int ordinal) const override { const DeviceScope scope(ordinal); }

  [[nodiscard]] std::size_t free_bytes(int ordinal) const override {
    const DeviceScope scope(ordinal);
    std::size_t available = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&available, &total), "asking for its free memory");
    return available;
  }

  [[nodiscard]] std::unique_ptr<PortableKernel> open_kernel(
      int ordinal, const KernelSource& source) const override {
    return open_cuda_kernel(ordinal, source);
  }

  [[nodiscard]] std::unique_ptr<ProbeKernels> open_probes(int ordinal) const override {
    return open_cuda_probes(ordinal);
  }

 private:
  /// A fatal error can make even the count fail. OpenCL's devices must not slide into these
  /// indexes then, and be timed as CUDA's.
  mutable std::atomic<int> known_count_ = 0;
};

}  // namespace

DeviceInfo describe_cuda_device(int device) {
  DeviceInfo info{.index = device, .runtime = Runtime::cuda};
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, device);
      status != cudaSuccess) {
    ignore(status);
    // It keeps its place in the list, so that indexes stay ordinals.
    info.name = std::string("unreadable device: ") + cudaGetErrorString(status);
    return info;
  }
  info.name = properties.name;
  info.total_bytes = properties.totalGlobalMem;
  info.identity = format_uuid(std::as_bytes(std::span(properties.uuid.bytes)));
  info.pci_address =
      format_pci_address(properties.pciDomainID, properties.pciBusID, properties.pciDeviceID, 0);
  info.compute_capability = (10 * properties.major) + properties.minor;
  info.is_integrated = properties.integrated != 0;
  int ratio = 0;
  ignore(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, device));
  if (ratio > 0) {
    info.fp32_to_fp64_ratio = ratio;
  }
  return info;
}

const Backend* cuda_backend() {
  static const CudaBackend backend;
  return &backend;
}

PinnedRegion::PinnedRegion(const void* pointer, std::size_t bytes) {
  void* region = const_cast<void*>(pointer);  // Locking pages does not change them.
  if (const cudaError_t status = cudaHostRegister(region, bytes, cudaHostRegisterPortable);
      status != cudaSuccess) {
    ignore(status);
    throw Unavailable("cannot pin " + std::to_string(bytes) +
                      " bytes of host memory: " + cudaGetErrorString(status));
  }
  region_.reset(region);
}

void PinnedRegion::Unpin::operator()(void* pointer) const { ignore(cudaHostUnregister(pointer)); }

}  // namespace gpubench::gpu
