#include "kernels/eviction.hpp"

#include <algorithm>
#include <memory>

#include "kernels/backend.hpp"

namespace gpubench::gpu {

std::function<void()> open_eviction(int device, std::size_t bytes) {
  struct Copy {
    std::unique_ptr<ProbeKernels> kernels;  // First, so that it outlives its buffers.
    std::unique_ptr<Buffer> from;
    std::unique_ptr<Buffer> to;
  };
  constexpr std::size_t block_bytes = ProbeKernels::block_threads * ProbeKernels::vector_bytes;
  const std::size_t blocks =
      std::max<std::size_t>(1, std::min(bytes, free_bytes(device) / 16) / block_bytes);
  const DeviceAddress address = locate(device);
  const auto copy = std::make_shared<Copy>();
  copy->kernels = address.backend->open_probes(address.ordinal);
  copy->from = copy->kernels->queue().allocate(blocks * block_bytes);
  copy->to = copy->kernels->queue().allocate(blocks * block_bytes);
  return [copy, blocks] {
    copy->kernels->copy(*copy->from, *copy->to, blocks * ProbeKernels::block_threads);
    copy->kernels->queue().finish();
  };
}

}  // namespace gpubench::gpu
