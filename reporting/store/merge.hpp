#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gpubench::reporting {

/// Adds the records of `inputs` (folders or raw files) to `destination`, through an Intake. Rows
/// that name no machine get `machine`, or else their input's name. Locks `destination` while it
/// works; the caller then writes the derived files. Returns notes.
std::vector<std::string> merge(const std::vector<std::filesystem::path>& inputs,
                               const std::filesystem::path& destination,
                               const std::optional<std::string>& machine = std::nullopt);

}  // namespace gpubench::reporting
