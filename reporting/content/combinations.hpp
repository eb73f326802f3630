#pragma once

// A workload's combinations of parameters, as people read them.

#include <string>

#include "scaling/facts.hpp"

namespace gpubench::reporting {

/// "length, dtype".
[[nodiscard]] std::string parameter_names(const scaling::Combination& parameters);
/// "32, float32".
[[nodiscard]] std::string parameter_values(const scaling::Combination& parameters);
/// "length=32,dtype=float32".
[[nodiscard]] std::string settings_text(const scaling::Combination& parameters);

/// By each value in turn: numbers by their size, and then words.
[[nodiscard]] bool is_before(const scaling::Combination& first, const scaling::Combination& second);

}  // namespace gpubench::reporting
