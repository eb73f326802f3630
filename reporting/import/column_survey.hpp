#pragma once

#include <set>
#include <string>
#include <vector>

#include "reporting/import/timing_table.hpp"

namespace gpubench::reporting {

/// What a pass over the rows finds in a column.
struct ColumnContents {
  std::string first;                          ///< That is not blank.
  std::set<std::string, std::less<>> values;  ///< The first few that differ.
  bool has_blank = false;
  bool has_number = false;
  bool has_text = false;
  bool has_fraction = false;
  bool has_unit = false;
  bool lacks_unit = false;  ///< Some number does.

  [[nodiscard]] bool is_empty() const { return values.empty(); }
  [[nodiscard]] bool is_numeric() const { return has_number && !has_text; }
  [[nodiscard]] bool varies() const { return values.size() + (has_blank ? 1 : 0) > 1; }
};

[[nodiscard]] std::vector<ColumnContents> survey_columns(const TimingTable& table);

/// Such as "True", "PASS" and "1".
[[nodiscard]] bool says_passed(std::string_view cell);
/// Such as "False", "FAIL" and "0".
[[nodiscard]] bool says_failed(std::string_view cell);

/// Such as "OOM" or "timeout", in place of a time.
[[nodiscard]] bool says_no_result(std::string_view cell);

}  // namespace gpubench::reporting
