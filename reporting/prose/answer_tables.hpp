#pragma once

// Each study's answer, with a row for each task. A table with no rows has nothing to say.

#include <vector>

#include "reporting/prose/grid.hpp"
#include "reporting/prose/groups.hpp"

namespace gpubench::reporting {

/// Who wins, from which size and by how much; or, where no GPU can be compared, the best CPU.
[[nodiscard]] Grid verdict_table(const std::vector<Matchup>& all,
                                 const scaling::Analysis& analysis);
[[nodiscard]] Grid weak_table(const scaling::Analysis& analysis);
[[nodiscard]] Grid granularity_table(const scaling::Analysis& analysis, scaling::Dataset study);
/// Of the latest run, a row for each variant.
[[nodiscard]] Grid batch_table(const scaling::Analysis& analysis);
/// A row for each quantity that bounds a task.
[[nodiscard]] Grid limits_summary(const std::vector<scaling::Limit>& limits);

[[nodiscard]] bool has_comparison(const Matchup& matchup);

}  // namespace gpubench::reporting
