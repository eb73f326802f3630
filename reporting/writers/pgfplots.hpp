#pragma once

#include <string>
#include <string_view>

#include "reporting/document/figure.hpp"

namespace gpubench::reporting {

/// Any text, for pdfLaTeX with T1 fonts. A character that those lack is written as "[U+4E2D]".
[[nodiscard]] std::string latex_text(std::string_view text);

/// A tikzpicture of the series that the report shows at first.
[[nodiscard]] std::string pgfplots_picture(const Figure& figure);

}  // namespace gpubench::reporting
