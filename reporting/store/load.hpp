#pragma once

// Reading saved results. Nothing here changes a file, but to finish a change that was interrupted.
// What cannot be read is a FileError.

#include <filesystem>
#include <string>
#include <vector>

#include "reporting/store/intake/source.hpp"
#include "scaling/results.hpp"

namespace gpubench::reporting {

/// As `load`, but a folder whose run has no result gives its record and its skips, which say why.
[[nodiscard]] scaling::Results load_even_if_empty(const std::filesystem::path& source);

/// Whether a folder has any raw file. A run that skipped every case leaves none.
[[nodiscard]] bool has_results(const std::filesystem::path& folder);

/// A whole folder, or one raw file with the records of its runs from a run.json beside it.
[[nodiscard]] scaling::Results load(const std::filesystem::path& source);

/// The valid GPU rows of someone's folder or raw file. There is at least one, and their settings
/// are the problems that the CPU must solve too.
[[nodiscard]] Timings load_gpu_rows(const std::filesystem::path& source,
                                    const SideLists& lists = {});

}  // namespace gpubench::reporting
