#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/prose/doubt.hpp"
#include "scaling/analysis.hpp"

namespace gpubench::reporting {

enum class Trouble { invalid, throttled, noisy };

/// A case whose time deserves a second look. It points into the analysis.
struct SuspectCase {
  Trouble trouble = Trouble::noisy;
  scaling::Dataset study;
  std::string_view machine;
  std::string_view task;
  std::string variant;
  std::int64_t size = 0;
  scaling::Statistics time;
};

/// A case is noisy when its runs' standard deviation is more than this share of their mean.
inline constexpr double noisy_cv_percent = 10;

/// Invalid cases, then throttled ones, then noisy ones from the noisiest down.
[[nodiscard]] std::vector<SuspectCase> suspect_cases(
    const scaling::Analysis& analysis, std::optional<scaling::Study> only = std::nullopt);

/// What makes the results of one study, or of all, less trustworthy. The gravest come first.
[[nodiscard]] std::vector<Doubt> run_doubts(const scaling::Results& results,
                                            const scaling::Analysis& analysis,
                                            std::optional<scaling::Study> only = std::nullopt);

/// The same, each as one text.
[[nodiscard]] std::vector<std::string> warnings(const scaling::Results& results,
                                                const scaling::Analysis& analysis,
                                                std::optional<scaling::Study> only = std::nullopt);

}  // namespace gpubench::reporting
