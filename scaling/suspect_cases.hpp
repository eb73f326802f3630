#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scaling/analysis.hpp"

namespace gpubench::scaling {

enum class Trouble : std::uint8_t { Invalid, Throttled, Noisy };

/// A case is noisy when its runs' standard deviation is more than this share of their mean.
inline constexpr double noisy_cv_percent = 10;

/// A case whose time deserves a second look.
struct SuspectCase {
  Trouble trouble = Trouble::Noisy;
  Dataset dataset;
  std::string machine;
  CaseKey key;
  Statistics time;
  bool foreign = false;  ///< Another program measured it.
};

/// Invalid cases, then throttled ones, then noisy ones from the noisiest down.
[[nodiscard]] std::vector<SuspectCase> suspect_cases(const Analysis& analysis);

}  // namespace gpubench::scaling
