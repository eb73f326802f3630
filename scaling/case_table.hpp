#pragma once

// The one table of cases that the verdict, its caveats and the ceilings are drawn from.

#include <cstdint>
#include <string>
#include <vector>

#include "scaling/analysis_rows.hpp"
#include "scaling/results.hpp"

namespace gpubench::scaling {

/// A task is judged for at most this many pairs of one machine's CPU and another's GPU.
inline constexpr std::size_t most_machine_pairs = 10'000;

/// Rows that the table leaves out, since they cannot be set beside the sweep's.
struct ExcludedRows {
  enum class Reason : std::uint8_t {
    OtherProblem,   ///< Other settings, such as the seed or the steps.
    OtherDevice,    ///< A variant ran on another device under the same machine name.
    OtherCode,      ///< Another version of a workload.
    OtherInput,     ///< A case's input had another length.
    TooManyPairs,   ///< Of machines: see `most_machine_pairs`.
    OnNeitherSide,  ///< The person listed both sides' variants, and not these.
  };

  Reason reason = Reason::OtherProblem;
  Origin origin = Origin::Search;
  std::string task;
  std::string machine;     ///< Empty if it holds for every machine.
  std::string difference;  ///< "seed: 1, against 2"; may be empty.
};

/// A task that has no verdict, since a variant that may be either side's would be the best of one.
struct WithheldTask {
  std::string task;
  std::vector<std::string> variants;  ///< All whose side is unknown.
};

struct CaseTable {
  /// Every Strong case, in the order of `sort_cases`, with those of --gpu-results last. A case that
  /// both a sweep and a search measured is one row.
  std::vector<SummaryRow> rows;
  std::vector<ExcludedRows> excluded;
  std::vector<WithheldTask> withheld;  ///< None of their cases is among the rows.
};

[[nodiscard]] CaseTable table_of_cases(const Results& results);

}  // namespace gpubench::scaling
