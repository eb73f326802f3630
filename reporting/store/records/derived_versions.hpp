#pragma once

// What gpubench last wrote to each file that is not of the record, and which version did. A later
// version may derive other values, and a file that has other bytes now is somebody's work.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace gpubench::reporting {

struct DerivedVersion {
  std::string version;
  std::string hash;

  bool operator==(const DerivedVersion&) const = default;
};

/// By file name.
using DerivedVersions = std::map<std::string, DerivedVersion, std::less<>>;

/// Empty if the file is absent or damaged.
[[nodiscard]] DerivedVersions read_derived_versions(const std::filesystem::path& folder);
[[nodiscard]] std::string derived_versions_csv(const DerivedVersions& versions);

[[nodiscard]] std::string this_version();
/// For contents that this version writes.
[[nodiscard]] DerivedVersion version_of(std::string_view contents);

/// Whether an existing file has the bytes that gpubench last gave it.
[[nodiscard]] bool is_as_written(const std::filesystem::path& file);

}  // namespace gpubench::reporting
