// The machine as it is: its GPUs, and PoCL where that is installed.

#include <cstdlib>

#include "tests/kernels/support.hpp"

// PoCL and its LLVM keep what they allocate until the process ends.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}

namespace gpubench::gpu {
namespace {

// Four asynchronous devices, unless the user chose others. Drivers read this once.
[[maybe_unused]] const int pocl_devices_set =
    setenv("POCL_DEVICES", "pthread pthread pthread pthread", 0);
// PoCL 3.1 can abort when its threads run one kernel on two grid sizes at once: it releases the
// wrong entry of its cache.
[[maybe_unused]] const int pocl_threads_set = setenv("POCL_MAX_PTHREAD_COUNT", "1", 0);

}  // namespace

bool is_simulated() { return false; }

std::vector<Runtime> tested_runtimes() { return {Runtime::cuda, Runtime::opencl}; }

void prepare_machine() { static_cast<void>(take_notes()); }

void expect_clean_machine() {}

void in_every_order(const std::function<void()>& body) {
  for (int repeat = 0; repeat < 3; ++repeat) {
    body();
  }
}

}  // namespace gpubench::gpu
