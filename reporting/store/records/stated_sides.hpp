#pragma once

// What --cpu-variants and --gpu-variants said of a folder's rows. It keeps that in a file of its
// own, so that the raw files stay as they are.

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "scaling/records.hpp"

namespace gpubench::reporting {

/// The two flags. Empty means "not given".
struct SideLists {
  std::vector<std::string> cpu;
  std::vector<std::string> gpu;

  [[nodiscard]] bool empty() const { return cpu.empty() && gpu.empty(); }
  [[nodiscard]] bool has_both() const { return !cpu.empty() && !gpu.empty(); }
  [[nodiscard]] const std::vector<std::string>& of(scaling::DeviceType side) const {
    return side == scaling::DeviceType::Cpu ? cpu : gpu;
  }
};

[[nodiscard]] std::string flag_of(scaling::DeviceType side);
/// In any letter case, and apart from commas, which no item of a list can hold.
[[nodiscard]] bool is_named_by(std::string_view item, std::string_view name);

/// By variant. One with no side is left out of the verdict.
using StatedSides = std::map<std::string, std::optional<scaling::DeviceType>>;

/// None if the folder has no such file.
[[nodiscard]] StatedSides read_sides(const std::filesystem::path& folder);
[[nodiscard]] std::string sides_csv(const StatedSides& sides);

/// Whether such a statement counts for these rows. A DeviceType wins over it, unless an import
/// wrote that, since it must be possible to correct.
[[nodiscard]] inline bool takes_stated_side(const scaling::CaseSamples& rows) {
  return !rows.side_stated || rows.has_source_file;
}

/// `before`, changed by what the lists say of `variants`.
[[nodiscard]] StatedSides with_lists(StatedSides before, const SideLists& lists,
                                     const std::set<std::string>& variants);

/// Gives the row the side that is stated for it, if that counts.
void apply_stated_side(const StatedSides& sides, scaling::Sample& row);

}  // namespace gpubench::reporting
