#include <nvtx3/nvToolsExt.h>

#include "kernels/telemetry.hpp"

namespace gpubench::gpu {

ProfilerRange::ProfilerRange(const char* name) { nvtxRangePushA(name); }

ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

}  // namespace gpubench::gpu
