#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/store/records/stated_sides.hpp"

namespace gpubench::reporting {

/// What a column is. A person can state those up to `Ignored`.
enum class Role : std::uint8_t { Size, Variant, Time, Task, Run, Valid, Ignored, Unit, Unknown };

/// As --columns spells it.
[[nodiscard]] std::string_view name_of(Role role);
[[nodiscard]] std::optional<Role> role_named(std::string_view name);

struct StatedColumn {
  Role role = Role::Unknown;
  std::string heading;
};

/// What the command line says about files that do not say it themselves.
struct ImportRequest {
  std::optional<std::string> task;
  std::optional<std::string> machine;
  std::optional<double> unit_ms;
  SideLists sides;
  std::vector<StatedColumn> columns;
  std::optional<std::string> default_task;  ///< For a file in which no name shows one.

  /// `Unknown` unless --columns names exactly that heading.
  [[nodiscard]] Role role_of(std::string_view heading) const;
};

}  // namespace gpubench::reporting
