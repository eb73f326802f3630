#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/record/recording.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::app {

/// What a case came to, whether it ran just now or before an interruption.
struct CaseResult {
  std::optional<scaling::Statistics> time;
  bool valid = false;
  bool near_miss = false;  ///< Invalid, but only just.
  bool on_gpu = false;
  std::optional<scaling::SkipKind> skip;  ///< Set where there is no time.
  std::string skip_reason;
};

[[nodiscard]] CaseResult result_of(const Case& planned, const CaseOutcome& outcome,
                                   const Hardware& hardware);

using StoredCases = std::map<scaling::CaseKey, CaseResult>;

/// What a resumed run need not do again. Its wrong results are reported again, so that it ends as a
/// whole run would have.
[[nodiscard]] StoredCases review_stored_cases(Recording& recording, scaling::Dataset dataset);

}  // namespace gpubench::app
