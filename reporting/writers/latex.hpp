#pragma once

#include <string>
#include <vector>

#include "reporting/document/document.hpp"

namespace gpubench::reporting {

/// A figure, a table or the text, to be `\input` by any paper that has the preamble.
struct LatexPart {
  std::string name;  ///< Without ".tex".
  std::string text;
};

[[nodiscard]] std::vector<LatexPart> latex_parts(const Document& document);

/// The packages and definitions that the parts need.
[[nodiscard]] std::string latex_preamble();
[[nodiscard]] std::string latex_article(const std::string& definitions, const std::string& body);

}  // namespace gpubench::reporting
