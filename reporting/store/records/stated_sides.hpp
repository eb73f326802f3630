#pragma once

// What --gpu-variants said, for rows that have no DeviceType. A folder keeps it in a file of its
// own, so that the person's raw file stays as it is.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/facts.hpp"

namespace gpubench::reporting {

/// By variant.
using StatedSides = std::map<std::string, scaling::DeviceType>;

/// None if the folder has no such file.
[[nodiscard]] StatedSides read_sides(const std::filesystem::path& folder);
[[nodiscard]] std::string sides_csv(const StatedSides& sides);

/// Those of `variants` that are in `gpu_variants`, in any letter case, are GPUs. The others whose
/// side would be a guess are CPUs.
[[nodiscard]] StatedSides sides_from(const std::vector<std::string>& variants,
                                     const std::vector<std::string>& gpu_variants);

}  // namespace gpubench::reporting
