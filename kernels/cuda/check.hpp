#pragma once

#include <cuda_runtime.h>

#include <string_view>

namespace gpubench::gpu {

/// Throws unless `status` is success, naming `action` and the current device: Unavailable for a
/// lack of memory, and DeviceError for the rest. A fatal error comes back from every later call to
/// its device, and the message says so.
void check(cudaError_t status, std::string_view action);

/// For destructors and tolerated failures: keeps an error from surfacing in a later call.
void ignore(cudaError_t status) noexcept;

/// Makes a device current on this thread; a CUDA device's inventory index is its ordinal. An inner
/// scope restores the outer one's device. The outermost restores nothing, because selecting device
/// 0 would create a context on a card that the user may not have picked.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int device_;
  const DeviceScope* outer_;
};

}  // namespace gpubench::gpu
