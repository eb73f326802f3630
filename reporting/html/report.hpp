#pragma once

#include <filesystem>
#include <string>

#include "scaling/analysis.hpp"

namespace gpubench::reporting {

/// One page that needs no network. Its size is bounded, however many cases there are.
[[nodiscard]] std::string report_html(const scaling::Results& results,
                                      const scaling::Analysis& analysis);

/// Replaces the folder's report.html atomically, and returns its path.
std::filesystem::path write_report(const std::filesystem::path& folder,
                                   const scaling::Results& results,
                                   const scaling::Analysis& analysis);

}  // namespace gpubench::reporting
