#pragma once

// Google Benchmark's names, such as "BM_Sort/n:1024/repeats:5/real_time/threads:4".

#include <map>
#include <optional>
#include <set>
#include <string>

#include "reporting/import/request.hpp"

namespace gpubench::reporting {

struct BenchmarkName {
  std::string benchmark;  ///< With a fixture's name, and a clock's where that tells two apart.
  std::map<std::string, std::string> arguments;  ///< By name, or as "arg1", "arg2".
  std::optional<int> threads;
};

struct BenchmarkNames {
  std::map<std::string, BenchmarkName> names;
  /// Each benchmark's size is under this, whatever its place was. Empty if that cannot be told.
  std::string size_heading;
};

/// Takes all of a file's names together, since they show which argument is the size.
[[nodiscard]] BenchmarkNames split_names(const std::set<std::string>& names,
                                         const ImportRequest& request);

}  // namespace gpubench::reporting
