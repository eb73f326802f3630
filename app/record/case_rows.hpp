#pragma once

// A case, as the results store it: with every fact that an analysis needs.

#include <string>
#include <vector>

#include "app/model/case.hpp"
#include "app/record/measurement.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::app {

/// What the trial saw decides; a built-in variant's device says it.
[[nodiscard]] bool ran_on_gpu(const Case& measured, const Findings& found,
                              const Hardware& hardware);

[[nodiscard]] std::vector<scaling::Sample> samples_of(const Case& measured,
                                                      const Measurement& measurement,
                                                      const Hardware& hardware);

[[nodiscard]] scaling::CaseNote note_on(const Case& measured, const Measurement& measurement);

[[nodiscard]] scaling::Skip skip_of(const Case& skipped, scaling::SkipKind kind,
                                    const std::string& reason, const Hardware& hardware);

}  // namespace gpubench::app
