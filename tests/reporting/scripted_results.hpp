#pragma once

// Made-up results for the tests of what people are shown.

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/writers/terminal.hpp"
#include "scaling/analysis.hpp"

namespace gpubench::reporting::scripted {

inline constexpr std::string_view script_attack = "</script><img src=x onerror=alert(1)>";

/// Ten runs of matmul on machine "box", within 1% of `ms`. It is on a GPU if its name says so.
[[nodiscard]] scaling::CaseSamples timed(const std::string& variant, std::int64_t size, double ms);
[[nodiscard]] scaling::CaseSamples with_phases(scaling::CaseSamples measured, double alloc_ms,
                                               double upload_ms, double compute_ms,
                                               double download_ms);

/// Results with their analysis. `analyse` again after changing the results.
struct Folder {
  scaling::Results results;
  scaling::Analysis analysis;

  Folder& analyse();
  [[nodiscard]] scaling::RunRecord& run() { return results.runs.front(); }
};

/// Strong scaling, from one finished run on eight idle cores.
[[nodiscard]] Folder strong(std::vector<scaling::CaseSamples> cases);

/// Every study, with over 30 variants at 14 sizes, on `machine` and on a second one. One of the
/// variants is named `variant`, and so are a device, a policy and a skip's reason.
[[nodiscard]] Folder everything(const std::string& machine = "box",
                                const std::string& variant = "Custom");

/// All that a terminal is shown of one study, or of all.
[[nodiscard]] std::string printed(const Folder& folder, const Terminal& terminal = {},
                                  std::optional<scaling::Study> only = std::nullopt);

[[nodiscard]] std::size_t occurrences(std::string_view text, std::string_view part);

/// Any run of spaces and line ends in `text` counts as one space.
[[nodiscard]] testing::AssertionResult reads(std::string_view text, std::string_view part);

}  // namespace gpubench::reporting::scripted
