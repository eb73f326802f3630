#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gpubench::scaling {

inline constexpr std::string_view sequential_variant = "Sequential";
inline constexpr std::string_view parallel_family = "Parallel";
inline constexpr std::string_view parallel1_variant = "Parallel_1";

/// "Simd_4" is family "Simd" on 4 workers; "Cuda_Ept8" is "Cuda" at 8 elements per thread;
/// any other name is a family by itself.
struct VariantName {
  std::string_view family;  ///< Points into the name that was parsed.
  std::optional<std::int64_t> workers;
  std::optional<std::int64_t> ept;
};

[[nodiscard]] VariantName parse_variant(std::string_view name);

}  // namespace gpubench::scaling
