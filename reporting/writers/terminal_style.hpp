#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "reporting/text/columns.hpp"
#include "reporting/text/text.hpp"
#include "reporting/writers/terminal.hpp"

namespace gpubench::reporting {

/// The values are ANSI's codes.
enum class TextStyle { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

[[nodiscard]] inline std::string styled(std::string_view text, TextStyle style,
                                        const Terminal& terminal) {
  return terminal.colour && style != TextStyle::plain
             ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text)
             : std::string(text);
}

/// Wrapped lines, or none for no text. The first begins with `lead`, the others with spaces.
[[nodiscard]] inline std::string paragraph(std::string_view text, const Terminal& terminal,
                                           TextStyle style, std::string_view lead = "") {
  std::string lines = hanging_paragraph(lead, printable(text), terminal.width);
  lines.pop_back();
  return text.empty() ? "" : styled(lines, style, terminal) + '\n';
}

}  // namespace gpubench::reporting
