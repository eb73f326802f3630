#pragma once

#include "app/plan/hardware.hpp"

namespace gpubench::app {

/// As `probe_hardware`, for one of many ranks on a node: split problems use no OpenCL.
[[nodiscard]] Hardware probe_rank_hardware();

}  // namespace gpubench::app
