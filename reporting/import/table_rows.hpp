#pragma once

#include <memory>

#include "reporting/import/series.hpp"
#include "reporting/store/intake/source.hpp"

namespace gpubench::reporting {

/// The rows of a file whose series are all decided. It reads them once here, so that a cell that is
/// no size or no time is a FileError now, and again whenever the store asks for them.
[[nodiscard]] Source source_of(const std::shared_ptr<const TimingFile>& file);

}  // namespace gpubench::reporting
