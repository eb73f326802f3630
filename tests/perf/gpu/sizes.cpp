#include "tests/perf/gpu/device.hpp"

namespace gpubench::perf {

GpuSizes gpu_sizes() {
  return {.matmul = {512, 1024, 4096, 8192},
          .life = {2000, 16384, 32768},
          .sum = {1 << 22, 1 << 28},
          .life_steps = 100,
          .transfer_bytes = 1 << 30};
}

}  // namespace gpubench::perf
