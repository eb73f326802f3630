#pragma once

// Builds the one document that every output lays out.

#include <string>
#include <string_view>
#include <vector>

#include "reporting/document/document.hpp"
#include "scaling/analysis.hpp"
#include "scaling/comparison.hpp"

namespace gpubench::reporting {

/// Its size is bounded, however many cases there are.
[[nodiscard]] Document document_of(const scaling::Results& results,
                                   const scaling::Analysis& analysis);

/// Of --compare.
[[nodiscard]] Document document_of(const scaling::Comparison& comparison,
                                   const scaling::Results& old_results,
                                   const scaling::Results& new_results);

[[nodiscard]] TableBlock cards_table(std::string title, const std::vector<scaling::Card>& cards);

/// A comparison's outcome, and the count of each kind of case.
[[nodiscard]] std::string outcome_line(const scaling::Comparison& comparison);

/// "slower", "was invalid".
[[nodiscard]] std::string_view outcome_name(scaling::Outcome outcome);

}  // namespace gpubench::reporting
