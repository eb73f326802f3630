#pragma once

// The groups of rules behind the caveats, and what they look at.

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "scaling/caveats.hpp"

namespace gpubench::scaling {

/// The valid cases of one side by size, the fastest first.
using CasesBySize = std::map<std::int64_t, std::vector<const SummaryRow*>>;

/// All that one verdict rests on.
struct Evidence {
  const Results* results = nullptr;
  VerdictKey key;
  CasesBySize cpu;
  CasesBySize gpu;
  std::vector<const SummaryRow*> invalid;
  std::vector<const Skip*> cpu_skips;
  std::vector<const Skip*> gpu_skips;
  std::set<std::int64_t> swept_sizes;  ///< Those that the CPU ran at outside a crossover search.
  /// Where the GPU gains most, which the headline quotes. None if the sides share no size.
  std::optional<std::int64_t> peak_size;

  [[nodiscard]] const RunRecord* run_of(const SummaryRow& row) const {
    return row.run ? &results->runs.at(*row.run) : nullptr;
  }
  [[nodiscard]] const CaseNote* note_on(const SummaryRow& row) const {
    return row.note ? &run_of(row)->case_notes.at(*row.note) : nullptr;
  }
  [[nodiscard]] const CasesBySize& side(DeviceType type) const {
    return type == DeviceType::Cpu ? cpu : gpu;
  }
};

[[nodiscard]] inline bool is_own_task(const RunRecord* run, const std::string& task) {
  return run != nullptr && run->is_own(task);
}

/// Whether a person's own code did what it says, and whether any of its variants is left out.
void check_own_code(const Evidence& evidence, std::vector<Caveat>& caveats);
/// Whether the timings can be believed, and are of like work.
void check_timings(const Evidence& evidence, std::vector<Caveat>& caveats);
/// Whether each side was given its best chance.
void check_fairness(const Evidence& evidence, std::vector<Caveat>& caveats);

/// Whether the sizes go far enough, and what the ceilings rest on.
void check_reach(const Evidence& evidence, const Analysis& analysis, std::vector<Caveat>& caveats);

/// Why there is no verdict or no ceiling, and which rows the verdict leaves out.
void check_coverage(const Results& results, const Analysis& analysis,
                    std::vector<ScopedCaveat>& caveats);
/// Cases that failed or are suspect, the state of the machines, and what the analyses assumed.
void check_runs(const Results& results, const Analysis& analysis,
                std::vector<ScopedCaveat>& caveats);

}  // namespace gpubench::scaling
