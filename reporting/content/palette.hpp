#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "reporting/document/figure.hpp"
#include "scaling/records.hpp"

namespace gpubench::reporting {

/// Gives each variant a look when it is first asked for, and the same ever after. A family has a
/// colour, cool on the CPU and warm on a GPU, and a marker, so that colour is never the only sign.
/// Its members differ in dash and fill. gpubench's own families look the same in every report.
class Palette {
 public:
  Palette();

  [[nodiscard]] Style of_family(std::string_view family, scaling::DeviceType side);
  [[nodiscard]] Style of_variant(std::string_view variant, std::string_view family_name,
                                 scaling::DeviceType side);

 private:
  struct Family {
    Style style;
    std::size_t members = 0;
  };

  Style next_style(scaling::DeviceType side);
  Family& family_entry(std::string_view family, scaling::DeviceType side);

  std::map<std::string, Style, std::less<>> own_styles_;
  std::map<std::string, Family, std::less<>> families_;
  std::map<std::string, Style, std::less<>> variants_;
  std::array<std::size_t, 2> families_by_side_{};
};

/// The same colour and marker, in the `index`th dash and fill; 0 is solid.
[[nodiscard]] Style variation(Style style, std::size_t index);
/// The `index`th look, from 1, whose colour is not that of `style`.
[[nodiscard]] Style contrasting_style(const Style& style, std::size_t index);

/// For lines and bars that are not variants: machines, devices.
[[nodiscard]] Style numbered_style(std::size_t index);
/// For a line that was computed: an ideal, a fit, a limit.
[[nodiscard]] Style guide_style(Dash dash);

}  // namespace gpubench::reporting
