#include "reporting/store/records/stated_sides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;

constexpr std::string_view no_side = "none";

struct SideFields {
  using Record = std::pair<std::string, std::string>;
  static constexpr std::size_t required = 2;

  void operator()(auto& side, auto&& visit) const {
    visit("Variant", side.first);
    visit("DeviceType", side.second);
  }
};

}  // namespace

std::string flag_of(DeviceType side) { return fmt::format("--{}-variants", name_of(side)); }

bool is_named_by(std::string_view item, std::string_view name) {
  std::string plain(name);
  std::erase(plain, ',');
  return equal_ignoring_case(item, plain);
}

StatedSides read_sides(const std::filesystem::path& folder) {
  StatedSides sides;
  if (is_present(folder / sides_file)) {
    RecordReader<SideFields> reader(folder / sides_file);
    while (const SideFields::Record* row = reader.next()) {
      const std::string side = lower_case(std::string(trimmed(row->second)));
      if (side == no_side) {
        sides[row->first] = std::nullopt;
      } else if (side == name_of(DeviceType::Gpu)) {
        sides[row->first] = DeviceType::Gpu;
      } else if (side == name_of(DeviceType::Cpu) || is_missing(side)) {
        sides[row->first] = DeviceType::Cpu;
      } else {
        reader.csv().fail(1, "which is none of cpu, gpu and none");
      }
    }
  }
  return sides;
}

std::string sides_csv(const StatedSides& sides) {
  std::string csv = header_of(SideFields{});
  for (const auto& [variant, side] : sides) {
    append_row(csv, SideFields{}, {variant, std::string(side ? name_of(*side) : no_side)});
  }
  return csv;
}

StatedSides with_lists(StatedSides before, const SideLists& lists,
                       const std::set<std::string>& variants) {
  StatedSides sides = lists.gpu.empty() ? std::move(before) : StatedSides();
  for (const std::string& variant : variants) {
    const auto names_it = [&](const std::string& item) { return is_named_by(item, variant); };
    if (std::ranges::any_of(lists.gpu, names_it)) {
      sides[variant] = DeviceType::Gpu;
    } else if (std::ranges::any_of(lists.cpu, names_it) ||
               (lists.cpu.empty() && !lists.gpu.empty() && !known_side(variant))) {
      sides[variant] = DeviceType::Cpu;
    } else if (lists.has_both()) {
      sides[variant] = std::nullopt;
    }
  }
  return sides;
}

void apply_stated_side(const StatedSides& sides, scaling::Sample& row) {
  const auto stated = sides.find(row.variant);
  if (stated != sides.end() && stated->second && (!row.device_type || !row.source_file.empty())) {
    row.device_type = stated->second;
  }
}

}  // namespace gpubench::reporting
