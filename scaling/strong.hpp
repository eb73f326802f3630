#pragma once

// Strong scaling: one problem, more workers.

#include <map>
#include <string>
#include <vector>

#include "scaling/groups.hpp"

namespace gpubench::scaling {

[[nodiscard]] std::vector<Parallel1Row> against_parallel1(Rows summary);

/// `physical_cores` has every machine of `summary`.
[[nodiscard]] std::vector<AmdahlRow> fit_amdahl(Rows summary,
                                                const std::map<std::string, int>& physical_cores);

[[nodiscard]] std::vector<ScalingRow> scale_families(Rows summary);

}  // namespace gpubench::scaling
