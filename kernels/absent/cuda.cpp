#include "kernels/backend.hpp"
#include "kernels/inventory.hpp"

namespace gpubench::gpu {

const Backend* cuda_backend() { return nullptr; }

PinnedRegion::PinnedRegion(const void* /*pointer*/, std::size_t /*bytes*/) {
  throw Unavailable("pinning host memory needs CUDA, and this build has none");
}

void PinnedRegion::Unpin::operator()(void* /*pointer*/) const {}

}  // namespace gpubench::gpu
