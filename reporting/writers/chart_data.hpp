#pragma once

#include <string>

#include "reporting/document/figure.hpp"

namespace gpubench::reporting {

/// As assets/charts.js reads it. It is safe inside a <script>.
[[nodiscard]] std::string figure_json(const Figure& figure);

}  // namespace gpubench::reporting
