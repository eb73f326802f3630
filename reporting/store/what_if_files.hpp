#pragma once

// A folder keeps the cards and prices that it was last given, so that it recalculates the same.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/cards.hpp"

namespace gpubench::reporting {

/// Empty if the folder has neither file.
[[nodiscard]] scaling::WhatIf read_what_if(const std::filesystem::path& folder);

/// Keeps the cards that were given in place of the folder's, and likewise the prices. A built-in
/// card that is given a price joins the cards; a price of any other card that is not among them is
/// a FileError, and changes nothing. The caller holds the folder. Returns notes.
std::vector<std::string> keep_what_if(const std::filesystem::path& folder, scaling::WhatIf given);

/// The first price that is of neither cpu nor gpu, nor of one of the cards or a built-in one.
[[nodiscard]] const scaling::Price* unknown_price(const scaling::WhatIf& what_if);

}  // namespace gpubench::reporting
