#pragma once

#include <filesystem>
#include <string>

#include "scaling/records.hpp"

namespace gpubench::reporting {

/// The study of a raw file that is given alone, and so may have any name. Its columns say whether
/// it holds jobs, limits or weak-scaling rows. The end of its name, or else variants that all have
/// elements per thread, say the rest. Where nothing says otherwise, it is strong scaling.
[[nodiscard]] scaling::Dataset dataset_of_file(const std::filesystem::path& file);

/// By its name alone.
[[nodiscard]] scaling::Dataset dataset_of_name(const std::string& name);

}  // namespace gpubench::reporting
