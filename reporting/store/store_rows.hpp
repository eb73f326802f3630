#pragma once

// What `ResultsFolder::store_rows` does.

#include <filesystem>
#include <string>
#include <vector>

#include "scaling/run_record.hpp"

namespace gpubench::reporting {

struct GivenRows {
  scaling::Dataset dataset;
  const std::vector<scaling::Sample>& samples;
  std::vector<scaling::RunRecord> runs;
};

/// The caller holds the folder. Returns notes.
std::vector<std::string> store_rows(const std::filesystem::path& folder, GivenRows given,
                                    bool replace);

}  // namespace gpubench::reporting
