#pragma once

#include "reporting/document/document.hpp"

namespace gpubench::reporting {

/// `compared` is whether a GPU met the CPU in a verdict that it is about.
[[nodiscard]] WordedCaveat worded(scaling::ScopedCaveat caveat, bool compared);

}  // namespace gpubench::reporting
