#pragma once

#include <optional>

#include "app/record/case_outcome.hpp"
#include "reporting/store/attempt_log.hpp"

namespace gpubench::app {

/// While this exists, the attempt log names the case, and a crash or a library's call of exit() is
/// marked in it. A process has one at a time.
class CaseInProgress {
 public:
  CaseInProgress(reporting::AttemptLog& log, const scaling::CaseKey& key);
  CaseInProgress(const CaseInProgress&) = delete;
  CaseInProgress& operator=(const CaseInProgress&) = delete;
  ~CaseInProgress();

 private:
  reporting::AttemptLog* log_;
};

/// How often this run's earlier processes ended in the case. A resumed run leaves such cases last.
[[nodiscard]] int stops_in(const reporting::AttemptLog& log, const scaling::CaseKey& key);

/// The failure to record for a case that would only end the process again; none if it should run.
[[nodiscard]] std::optional<NoResult> reason_to_give_up(const reporting::AttemptLog& log,
                                                        const scaling::CaseKey& key);

}  // namespace gpubench::app
