#include "reporting/import/unclear_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/import/headings.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

bool mentions_failure(const std::string& cell) {
  return says_failed(cell) || (!quantity_in(cell) && has_word_among(cell, "fail failed failure"));
}

/// Whether its cells alone say which rows failed. A status of 0 may be a success, as a program's
/// is.
bool has_clear_verdicts(const RoleColumn& column) {
  const auto& values = column.contents.values;
  const auto is_known = [](const std::string& cell) {
    return says_passed(cell) || says_failed(cell);
  };
  // A flag such as "timed_out" is false in the first row, where all goes well.
  const bool may_count_faults =
      has_word_among(column.heading, "exit code rc error errors fail failed failures") ||
      (!is_valid_heading(column.heading) && says_failed(column.contents.first));
  if (column.contents.has_number) {
    return !may_count_faults && !has_word_among(column.heading, "status") &&
           std::ranges::all_of(values, is_known);
  }
  const auto is_boolean = [](const std::string& cell) {
    return is_among(cell, "true false yes no y n");
  };
  return !(may_count_faults && std::ranges::any_of(values, is_boolean)) &&
         (std::ranges::any_of(values, says_passed) || std::ranges::all_of(values, is_known));
}

void check_verdicts(ColumnRoles& roles, std::size_t place) {
  RoleColumn& column = roles.columns[place];
  if (column.valid_value.empty() && !has_clear_verdicts(column)) {
    column.is_unclear = true;
    roles.open_points.push_back(
        {fmt::format("which value of {} means that a row is valid; it has {}{}",
                     name_text(column.heading),
                     column.contents.has_blank ? fmt::format("{} (empty), ", empty_cell) : "",
                     listed({column.contents.values.begin(), column.contents.values.end()}, 5)),
         "--columns", fmt::format("valid={}:{}", column.heading, placeholder)});
  }
}

/// As "cpu_min" is, beside "gpu_s".
bool is_of_side_without_time(const RoleColumn& column, const ColumnRoles& roles) {
  const auto side = side_in(column.heading);
  return side && !is_resource_heading(column.heading) &&
         std::ranges::all_of(roles.times, [side](const TimeColumns& time) {
           return side_in(time.heading).value_or(*side) != side;
         });
}

/// It can be left out only if it cannot say that a row failed, or be a part of a time.
void check_unknown(ColumnRoles& roles, std::size_t place, const SideLists& lists) {
  const RoleColumn& column = roles.columns[place];
  const ColumnContents& contents = column.contents;
  const bool is_first = std::ranges::all_of(
      roles.columns.begin(), roles.columns.begin() + static_cast<std::ptrdiff_t>(place),
      [](const RoleColumn& other) { return other.contents.is_empty(); });
  if (column.is_unclear) {
    return;
  }
  if (column.has_no_heading && contents.is_numeric()) {
    if (is_first) {
      roles.columns[place].role = Role::Run;  // The rows' labels.
    } else {
      roles.ask_role(place, "it has numbers but no heading, so the columns may be shifted");
    }
    return;
  }
  const bool has_failure = std::ranges::any_of(contents.values, mentions_failure);
  const bool is_flag = contents.has_text
                           ? has_failure || (contents.varies() && !lists.has_both())
                           : has_failure && contents.varies() && !contents.has_fraction &&
                                 roles.places_of(Role::Valid).empty() &&
                                 !is_resource_heading(column.heading);
  if (is_flag) {
    roles.ask_role(place, has_failure ? "it may say which rows failed"
                                      : "its words may name other problems, or mark failures");
  } else if (contents.has_number && !lists.has_both() &&
             (names_part_of_time(column.heading) || is_of_side_without_time(column, roles))) {
    roles.columns[place].is_unclear = true;
    roles.open_points.push_back(
        {fmt::format("whether {} is a time, or a part of one", name_text(column.heading))});
  }
}

}  // namespace

void ask_about_unclear_columns(ColumnRoles& roles, const SideLists& lists) {
  for (const std::size_t place : roles.places_of(Role::Valid)) {
    check_verdicts(roles, place);
  }
  for (const std::size_t place : roles.places_of(Role::Unknown)) {
    check_unknown(roles, place, lists);
  }
}

}  // namespace gpubench::reporting
