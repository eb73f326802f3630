#pragma once

#include "reporting/import/series.hpp"

namespace gpubench::reporting {

/// Once the series have their sides: asks about whatever suggests that the two sides' times are of
/// different amounts of work, such as counts of iterations that differ.
void check_equal_work(TimingFile& file, const SideLists& lists);

}  // namespace gpubench::reporting
