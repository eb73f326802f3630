#pragma once

// Which version of gpubench wrote each derived file. A later one may derive other values.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace gpubench::reporting {

inline constexpr std::string_view versions_file = "derived_versions.csv";

/// By file name.
using DerivedVersions = std::map<std::string, std::string>;

/// Empty if the file is absent or damaged, since a recalculation writes it again.
[[nodiscard]] DerivedVersions read_derived_versions(const std::filesystem::path& folder);
[[nodiscard]] std::string derived_versions_csv(const DerivedVersions& versions);

[[nodiscard]] std::string this_version();

}  // namespace gpubench::reporting
