#pragma once

// Gives their facts to records that lack them: release 1's, the thesis suite's and people's own.
// A column always wins, a guess is announced, and what is unknown stays unknown. Guesses are made
// on reading and never written, so a copy of the rows can still be corrected.

#include <set>
#include <string>
#include <vector>

#include "reporting/store/records/stated_sides.hpp"
#include "scaling/results.hpp"

namespace gpubench::reporting {

/// What was taken from the spelling of variants' names.
struct Guesses {
  std::set<std::string> thread_counts;  ///< The variants whose last number was taken for one.

  /// Empty if nothing was guessed.
  [[nodiscard]] std::string note() const;
};

/// Completes the cases of one raw file, puts them in the order of `sort_cases`, and returns the
/// facts of their tasks.
[[nodiscard]] scaling::FactsByTask infer_facts(std::vector<scaling::CaseSamples>& cases,
                                               const scaling::SettingsByTask& settings,
                                               const std::vector<scaling::RunRecord>& runs,
                                               const StatedSides& sides, Guesses& guesses);

void infer_facts(scaling::Skip& skip);
void infer_facts(scaling::RunRecord& run);

}  // namespace gpubench::reporting
