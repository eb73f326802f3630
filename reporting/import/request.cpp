#include "reporting/import/request.hpp"

#include <algorithm>
#include <array>

#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

constexpr auto role_names =
    std::to_array<std::string_view>({"size", "variant", "time", "task", "run", "valid", "ignore"});

}  // namespace

std::string_view name_of(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

std::optional<Role> role_named(std::string_view name) {
  const auto* found = std::ranges::find(role_names, lower_case(std::string(name)));
  return found == role_names.end() ? std::nullopt
                                   : std::optional(static_cast<Role>(found - role_names.begin()));
}

Role ImportRequest::role_of(std::string_view heading) const {
  const auto found = std::ranges::find_if(
      columns, [heading](const StatedColumn& one) { return is_named_by(one.heading, heading); });
  return found == columns.end() ? Role::Unknown : found->role;
}

}  // namespace gpubench::reporting
