#include "kernels/backend.hpp"

namespace gpubench::gpu {

const Backend* opencl_backend() { return nullptr; }

}  // namespace gpubench::gpu
