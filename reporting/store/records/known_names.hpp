#pragma once

// What gpubench's own variant names say, for rows that do not state their facts.
// Later variants state their own, so the list of gpubench's names does not grow.

#include <optional>
#include <string>
#include <string_view>

#include "scaling/facts.hpp"

namespace gpubench::reporting {

/// Gives a name made of gpubench's words gpubench's letter case, and leaves any other as it is.
void respell_variant(std::string& variant);

/// The side of one of release 1's names, or of one that begins "GPU_" or "ILGPU_".
[[nodiscard]] std::optional<scaling::DeviceType> known_side(std::string_view variant);

/// What a name says for certain, if it is one of release 1's or of the thesis suite's. Under a
/// task that is not gpubench's, "Simd_4" is someone else's code, and its effort is unknown.
[[nodiscard]] std::optional<scaling::VariantFacts> known_variant(std::string_view variant,
                                                                 bool known_task);

/// For any other: "omp_4" is family "omp" on 4 workers, "k_Ept8" is "k" at 8 elements a thread.
/// A number that follows a word such as "tile" is part of the family.
struct NameParts {
  std::string_view family;  ///< Points into the name.
  std::optional<int> count;
  std::optional<int> elements_per_thread;
};
[[nodiscard]] NameParts split_name(std::string_view variant);

/// "CUDA" or "OpenCL" for release 1's GPU variants, and empty for any other.
[[nodiscard]] std::string_view known_runtime(std::string_view variant);

}  // namespace gpubench::reporting
