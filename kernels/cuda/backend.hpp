#pragma once

// The parts of the CUDA back end that only nvcc can compile.

#include <cstddef>
#include <memory>

#include "kernels/backend.hpp"

namespace gpubench::gpu {

[[nodiscard]] std::unique_ptr<TextbookKernels> open_cuda_textbook(int device,
                                                                  std::size_t elements_per_thread);
[[nodiscard]] std::unique_ptr<ProbeKernels> open_cuda_probes(int device);

}  // namespace gpubench::gpu
