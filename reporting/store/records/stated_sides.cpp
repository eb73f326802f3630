#include "reporting/store/records/stated_sides.hpp"

#include <algorithm>

#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

struct SideFields {
  using Record = std::pair<std::string, scaling::DeviceType>;
  static constexpr std::size_t required = 2;

  void operator()(auto& side, auto&& visit) const {
    visit("Variant", side.first);
    visit("DeviceType", side.second);
  }
};

}  // namespace

StatedSides read_sides(const std::filesystem::path& folder) {
  StatedSides sides;
  if (is_present(folder / sides_file)) {
    RecordReader<SideFields> reader(folder / sides_file);
    while (const SideFields::Record* side = reader.next()) {
      sides[side->first] = side->second;
    }
  }
  return sides;
}

std::string sides_csv(const StatedSides& sides) {
  return header_of(SideFields{}) + rows_of(SideFields{}, {sides.begin(), sides.end()});
}

StatedSides sides_from(const std::vector<std::string>& variants,
                       const std::vector<std::string>& gpu_variants) {
  StatedSides sides;
  for (const std::string& variant : variants) {
    if (std::ranges::any_of(gpu_variants, [&variant](const std::string& listed) {
          return equal_ignoring_case(listed, variant);
        })) {
      sides[variant] = scaling::DeviceType::Gpu;
    } else if (!known_side(variant)) {
      sides[variant] = scaling::DeviceType::Cpu;
    }
  }
  return sides;
}

}  // namespace gpubench::reporting
