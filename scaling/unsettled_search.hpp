#pragma once

#include <string>

#include "scaling/analysis.hpp"

namespace gpubench::scaling {

/// Whether the budget ended the task's latest search while a larger size could still change the
/// winner, or turn a card's "no" into another answer.
[[nodiscard]] bool is_unsettled(const Results& results, const Analysis& analysis,
                                const std::string& task, const std::string& machine);

}  // namespace gpubench::scaling
