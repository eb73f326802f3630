#pragma once

#include <string>
#include <vector>

#include "reporting/prose/doubt.hpp"
#include "reporting/prose/groups.hpp"
#include "scaling/caveats.hpp"

namespace gpubench::reporting {

[[nodiscard]] std::vector<scaling::Caveat> caveats_of(const Matchup& matchup,
                                                      const scaling::Results& results,
                                                      const scaling::Analysis& analysis);

/// `compared` is whether a GPU met the CPU.
[[nodiscard]] Doubt worded(const scaling::Caveat& caveat, bool compared);

}  // namespace gpubench::reporting
