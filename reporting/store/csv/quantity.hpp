#pragma once

// Numbers with units, as people write them in a table's cells.

#include <optional>
#include <string_view>

namespace gpubench::reporting {

inline constexpr double ms_in_minute = 6e4;
inline constexpr double ms_in_hour = 36e5;

/// The milliseconds in "hours", "minutes", "s", "ms", "us", "µs" or "ns", also when they are
/// spelled out.
[[nodiscard]] std::optional<double> milliseconds_in(std::string_view unit);

struct Quantity {
  std::string_view number;  ///< Not parsed, so it may still be mistyped.
  std::optional<double> unit_ms;
};

/// For "4", "0,4 s", "4 ± 1 ms" and "2^20", and also for "1K"; nothing for text such as "8
/// threads".
[[nodiscard]] std::optional<Quantity> quantity_in(std::string_view cell);

}  // namespace gpubench::reporting
