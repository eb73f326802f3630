#pragma once

// Weak scaling: the problem grows with the workers.

#include <vector>

#include "scaling/groups.hpp"

namespace gpubench::scaling {

/// Fills in `speedup_vs_base`, and the base size of rows from a file that has none.
void add_base_speedups(std::vector<SummaryRow>& summary);

// Both take rows that have been through `add_base_speedups`.
[[nodiscard]] std::vector<GustafsonRow> apply_gustafson(Rows summary);
[[nodiscard]] std::vector<WeakScalingRow> scale_families_weakly(Rows summary);

}  // namespace gpubench::scaling
