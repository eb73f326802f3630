#pragma once

#include "reporting/tables/table.hpp"
#include "scaling/payoff.hpp"

namespace gpubench::reporting {

/// Where the GPU is cheaper: "from 1024", "at no size".
[[nodiscard]] Cell cheaper_cell(const scaling::GpuCost& cost);

}  // namespace gpubench::reporting
