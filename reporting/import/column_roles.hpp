#pragma once

// Decides what each column is. What it cannot tell is an open point, never a guess.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reporting/import/column_survey.hpp"
#include "reporting/import/question.hpp"

namespace gpubench::reporting {

/// The readers take a dash for an empty cell, so no cell has it.
inline constexpr const char* empty_cell = "-";

struct RoleColumn : TimingColumn {
  ColumnContents contents;
  bool is_stated = false;
  bool is_unclear = false;
  bool has_no_heading = false;  ///< It is then called "column 3".
  std::string valid_value;      ///< If stated: that of the rows that are valid.
};

/// One column of times, or several that are added.
struct TimeColumns {
  std::string heading;
  std::vector<std::size_t> places;
};

struct ColumnRoles {
  std::vector<RoleColumn> columns;
  std::vector<TimeColumns> times;         ///< None if they are in doubt.
  std::optional<std::int64_t> one_size;   ///< If stated: that of the rows that have none.
  bool times_have_no_sign = false;        ///< No heading and no cell says which columns are times.
  std::set<std::size_t> used_statements;  ///< Places in `ImportRequest::columns`.
  std::vector<OpenPoint> open_points;

  [[nodiscard]] std::vector<std::size_t> places_of(Role role) const;
  /// For a column whose role the person must state.
  void ask_role(std::size_t place, std::string_view reason);
};

[[nodiscard]] ColumnRoles decide_roles(const TimingTable& table, const ImportRequest& request);

}  // namespace gpubench::reporting
