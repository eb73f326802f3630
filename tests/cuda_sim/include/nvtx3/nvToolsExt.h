#pragma once

// NVTX as it behaves with no profiler attached.

inline int nvtxRangePushA(const char* /*name*/) { return -2; }
inline int nvtxRangePop() { return -2; }
