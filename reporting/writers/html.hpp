#pragma once

#include <string>
#include <string_view>

#include "reporting/document/document.hpp"

namespace gpubench::reporting {

/// Chart.js; empty if the build had none.
[[nodiscard]] std::string_view built_in_chart_library();

/// One page that needs no network.
[[nodiscard]] std::string report_html(const Document& document,
                                      std::string_view chart_library = built_in_chart_library());

}  // namespace gpubench::reporting
