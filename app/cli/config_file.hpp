#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gpubench::app {

/// A key of the config file, with its values as one would type them.
struct ConfigEntry {
  std::string key;
  std::vector<std::string> values;
  std::string place;  ///< "study.toml:3"
};

/// Throws UsageError.
[[nodiscard]] std::vector<ConfigEntry> read_config(const std::filesystem::path& file);

}  // namespace gpubench::app
