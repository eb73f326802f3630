#pragma once

// Tells a person what their files were taken for.

#include <span>

#include "reporting/import/series.hpp"

namespace gpubench::reporting {

/// About the files' open points. Its flags cannot run until the person has settled each.
[[nodiscard]] Question question_about(std::span<const TimingFile> files,
                                      const ImportRequest& request);

/// For a file that is understood: which variants compete, and what is left out.
void note_reading(TimingFile& file, const ImportRequest& request);

}  // namespace gpubench::reporting
