#pragma once

// What the verdict's tables and its sentences share.

#include <string>

#include "reporting/content/draft.hpp"

namespace gpubench::reporting {

/// For a table whose subtitle names the machines, if all the tasks have the same.
[[nodiscard]] std::string row_title(const Draft& draft, const JudgedTask& task);

/// "about 240× slower", for a speedup under 1.
[[nodiscard]] std::string slower_text(double speedup);

/// The first size of the run of GPU wins that ends `compared`; null if the GPU does not win there.
[[nodiscard]] const scaling::VerdictRow* lasting_win(const Rows<scaling::VerdictRow>& compared);

/// The verdict against the textbook loop, of each GPU model, and of one GPU and several.
[[nodiscard]] TableBlock other_comparisons(const Draft& draft);

}  // namespace gpubench::reporting
