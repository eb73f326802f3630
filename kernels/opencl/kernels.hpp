#pragma once

#include <cstddef>
#include <memory>

#include "kernels/backend.hpp"
#include "kernels/opencl/device.hpp"

namespace gpubench::gpu {

[[nodiscard]] std::unique_ptr<TextbookKernels> open_opencl_textbook(
    OpenClDevice& device, std::size_t elements_per_thread);
[[nodiscard]] std::unique_ptr<ProbeKernels> open_opencl_probes(OpenClDevice& device);

}  // namespace gpubench::gpu
