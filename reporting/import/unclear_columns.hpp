#pragma once

#include "reporting/import/column_roles.hpp"

namespace gpubench::reporting {

/// Once the roles are chosen: asks about each column whose marks of failure are unclear, and each
/// that has no role and cannot safely be left out.
void ask_about_unclear_columns(ColumnRoles& roles, const SideLists& lists);

}  // namespace gpubench::reporting
