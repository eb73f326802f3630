#pragma once

// The few calls of libcuda.so.1 that the pool makes, over devices that are only numbers.

#include <array>
#include <atomic>

struct CUstream_st {  // NOLINT(readability-identifier-naming)
  int device = 0;
  int synchronised = 0;
};

namespace fake_cuda {

/// Device d has (d + 1) x 1000 bytes, of which 100 are in use.
struct Driver {
  std::atomic<int> init_status = 0;
  std::atomic<int> synchronise_status = 0;
  std::array<std::atomic<int>, 2> context_references{};
  std::atomic<int> streams = 0;
};

Driver& driver();
/// Of the calling thread; -1 for none.
int& current_device();

}  // namespace fake_cuda
