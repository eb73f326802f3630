#pragma once

namespace gpubench::host {

/// Leaves none of the calling thread's OpenMP threads running: GCC's runtime ends them, and LLVM's
/// puts them to sleep.
void stop_openmp_threads();

}  // namespace gpubench::host
