#pragma once

#include <string>
#include <string_view>

#include "reporting/html/sections.hpp"

namespace gpubench::reporting {

/// Any text as the content of an element or of a quoted attribute.
[[nodiscard]] std::string html_text(std::string_view text);

[[nodiscard]] std::string section_html(const Section& section);

}  // namespace gpubench::reporting
