#pragma once

#include <string>

#include "reporting/document/document.hpp"

namespace gpubench::reporting {

/// GitHub's flavour, short enough for a pull request.
[[nodiscard]] std::string markdown(const Document& document);

}  // namespace gpubench::reporting
