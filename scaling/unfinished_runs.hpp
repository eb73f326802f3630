#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "scaling/results.hpp"

namespace gpubench::scaling {

/// A run that was interrupted or killed, or is still going on.
struct UnfinishedRun {
  std::string time;
  std::string machine;
  Dataset dataset;
  std::size_t planned = 0;  ///< Cases; 0 for a study that is not a list of them.
  std::size_t done = 0;     ///< Those of them with rows or a skip.
};

/// Oldest first. Another machine's run whose GPU rows were imported is not the folder's own.
[[nodiscard]] std::vector<UnfinishedRun> unfinished_runs(const Results& results);

}  // namespace gpubench::scaling
