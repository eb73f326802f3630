#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/record/recording.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::app {

/// What a case came to, whether it ran just now or before an interruption.
struct CaseResult {
  std::optional<scaling::SideTimes> times;
  bool valid = false;
  bool near_miss = false;  ///< Invalid, but only just.
  bool on_gpu = false;
  std::optional<scaling::SkipKind> skip;  ///< Set where there are no times.
  std::string skip_reason;

  [[nodiscard]] double median_ms() const { return times.value().time.median; }
};

[[nodiscard]] scaling::SideTimes times_of(const Measurement& measurement);

[[nodiscard]] CaseResult result_of(const Case& planned, const CaseOutcome& outcome,
                                   const Hardware& hardware);

using StoredCases = std::map<scaling::CaseKey, CaseResult>;

/// 0 if there is none.
[[nodiscard]] std::int64_t last_round_at(const StoredCases& stored, const std::string& task,
                                         std::int64_t size);

/// What a resumed run need not do again. Its wrong results are reported again, so that it ends as a
/// whole run would have.
[[nodiscard]] StoredCases review_stored_cases(Recording& recording, scaling::Dataset dataset);

}  // namespace gpubench::app
