#pragma once

// Whether new results are slower than old ones: a gate for CI.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scaling/results.hpp"
#include "scaling/time_change.hpp"

namespace gpubench::scaling {

inline constexpr double default_threshold_percent = 5;
inline constexpr std::size_t most_pairs_to_decide = 10000;

/// Worst first.
enum class Outcome {
  Slower,
  Invalid,       ///< The new case gave a wrong result.
  Vanished,      ///< Only the old results have it.
  Failed,        ///< The new case failed, and the old results have no time for it.
  StillInvalid,  ///< Both gave a wrong result. That fails the comparison, but is no regression.
  Inconclusive,  ///< A change beyond the threshold is neither shown nor ruled out.
  TooFewRuns,    ///< No difference, however large, would be significant.
  Faster,
  WasInvalid,  ///< The old case gave a wrong result, so it is no baseline.
  Added,
  Same,  ///< The whole interval is within the threshold.
};

struct CaseChange {
  Dataset dataset;
  std::string machine;  ///< Empty where each side has one machine, whatever its name.
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::optional<double> old_ms;  ///< The median of a valid case, like `new_ms`.
  std::optional<double> new_ms;
  std::optional<TimeChange> time;  ///< If both are valid. Its `p` allows for the number of cases.
  Outcome outcome = Outcome::Same;
  std::string skip_reason;  ///< Why the new results have no rows, if they say.
  /// If it is inconclusive and was measured in turns: the rounds or launches that would decide four
  /// times in five, should the change and the noise stay. None over `most_pairs_to_decide`.
  std::optional<std::size_t> pairs_to_decide;
};

struct Comparison {
  double threshold_percent = default_threshold_percent;
  std::vector<CaseChange> cases;
  std::vector<std::string> notes;
  /// Why no regression could have been found, with the `--runs` that it needs if that is the cause:
  /// exit status 2. It holds users' text. Never set together with `failed()`.
  std::optional<std::string> refusal;

  [[nodiscard]] std::size_t count(Outcome outcome) const;
  /// The cases that are slower, invalid or gone.
  [[nodiscard]] std::size_t regressions() const;
  /// Exit status 1.
  [[nodiscard]] bool failed() const {
    return regressions() + count(Outcome::Failed) + count(Outcome::StillInvalid) > 0;
  }
  /// Whether a slowdown beyond the threshold is neither shown nor ruled out.
  [[nodiscard]] bool may_be_slower(const CaseChange& change) const;
  /// The cases that `may_be_slower`: exit status 1 under --strict.
  [[nodiscard]] std::size_t possible_regressions() const;
};

/// A case is faster or slower when its whole interval is beyond the threshold, and its change is
/// significant at 5% over all cases together.
/// Otherwise it is the same if its interval lies within the threshold, and inconclusive if not.
[[nodiscard]] Comparison compare(const Results& old_results, const Results& new_results,
                                 double threshold_percent = default_threshold_percent);

}  // namespace gpubench::scaling
