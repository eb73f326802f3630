#pragma once

#include "reporting/import/series.hpp"

namespace gpubench::reporting {

/// Once the series have their sides: asks about a column such as "max_error", unless it is small
/// beside every time of the GPU. Only its author knows the tolerance.
void check_error_columns(TimingFile& file);

}  // namespace gpubench::reporting
