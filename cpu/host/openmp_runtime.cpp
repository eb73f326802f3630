#include "cpu/host/openmp_runtime.hpp"

#include <omp.h>
#include <sched.h>

#include <limits>

namespace gpubench::host {

#ifdef KMP_VERSION_MAJOR

namespace {

cpu_set_t mask_at_start;

void save_mask(int /*argc*/, char** /*argv*/, char** /*envp*/) {
  sched_getaffinity(0, sizeof mask_at_start, &mask_at_start);
}

[[gnu::used, gnu::section(".preinit_array")]] constexpr auto before_libraries = &save_mask;

[[gnu::constructor]] void restart_runtime() {
  // A BLAS built by GCC loads libgomp too. Under OMP_PROC_BIND that confines the main thread to one
  // CPU, which LLVM's runtime would take for the whole machine.
  omp_pause_resource_all(omp_pause_hard);
  sched_setaffinity(0, sizeof mask_at_start, &mask_at_start);
  // An endless spin (OMP_WAIT_POLICY=active) cannot be called off, but one of 1000 s can.
  if (kmp_get_blocktime() == std::numeric_limits<int>::max()) {
    kmp_set_defaults("KMP_BLOCKTIME=1000000");
  }
}

}  // namespace

// A soft pause leaves the threads spinning, and a hard one crashes while other threads use OpenMP.
void stop_openmp_threads() {
  const int blocktime = kmp_get_blocktime();
  kmp_set_blocktime(0);
#pragma omp parallel
  {
#pragma omp barrier
  }
  kmp_set_blocktime(blocktime);
}

#else

void stop_openmp_threads() { omp_pause_resource_all(omp_pause_soft); }

#endif

}  // namespace gpubench::host
