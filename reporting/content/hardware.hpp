#pragma once

// The hardware behind the results, and how they were timed.

#include <string>
#include <vector>

#include "reporting/content/draft.hpp"

namespace gpubench::reporting {

/// "6 cores (12 CPUs)".
[[nodiscard]] std::string core_count_text(const scaling::CpuRecord& cpu);

/// What was measured, on which CPUs and GPUs, and when: a line to go under the title.
[[nodiscard]] std::string origin_text(const scaling::Results& results);

/// The CPUs and the GPUs that the verdicts are about: "CPU: A, 8 cores. GPU: B." With several
/// machines, a sentence for each.
[[nodiscard]] std::string sides_text(const Draft& draft);

/// What the times cover and what their bars mean, with no claim that the rows do not support.
[[nodiscard]] std::string timing_text(const Draft& draft);

}  // namespace gpubench::reporting
