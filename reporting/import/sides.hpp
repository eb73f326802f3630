#pragma once

// Which side each series is of, and whether each is a whole time that may compete.

#include <span>

#include "reporting/import/series.hpp"

namespace gpubench::reporting {

/// From the lists, and from the names. An item that names nothing is a FileError.
void choose_sides(std::span<TimingFile> files, const SideLists& lists);

/// Once the series have their tasks: asks about those that could give a wrong verdict.
void check_rivals(std::span<TimingFile> files, const ImportRequest& request);

/// The words that say what is computed: not the side, the method or a free-standing number.
[[nodiscard]] std::vector<std::string_view> subject_words(std::string_view name);

}  // namespace gpubench::reporting
