#pragma once

#include <filesystem>
#include <string>

#include "scaling/analysis.hpp"
#include "scaling/comparison.hpp"

namespace gpubench::reporting {

struct Document;

enum class ExportFormat { Text, Markdown, Json, JsonMedians, Latex };

// Each writes to `path`, which for LaTeX is a folder, and returns nothing. With the path "-" it
// writes no file and returns the text for stdout, LaTeX being one whole document then.
// A path that cannot be written, or that would replace a record, is a FileError.

[[nodiscard]] std::string export_results(ExportFormat format, const std::filesystem::path& path,
                                         const scaling::Results& results,
                                         const scaling::Analysis& analysis);
[[nodiscard]] std::string export_comparison(ExportFormat format, const std::filesystem::path& path,
                                            const scaling::Comparison& comparison,
                                            const Document& document);

}  // namespace gpubench::reporting
