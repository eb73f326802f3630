#include "kernels/cholesky.hpp"

namespace gpubench::gpu {

std::unique_ptr<CholeskySolver> open_library_cholesky(const Placement&, const CholeskyJob&) {
  throw Unavailable("cuSOLVER needs CUDA, and this build has none");
}

std::unique_ptr<CholeskySolver> open_multi_cholesky(const Placement&, const CholeskyJob&,
                                                    std::size_t) {
  throw Unavailable("cusolverMg needs CUDA, and this build has none");
}

std::size_t library_cholesky_device_bytes(const CholeskyJob&) { return 0; }
std::size_t multi_cholesky_device_bytes(const CholeskyJob&, std::size_t, std::size_t) { return 0; }

}  // namespace gpubench::gpu
