#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/store/csv/row.hpp"

namespace gpubench::reporting {

inline constexpr std::string_view utf8_bom = "\xef\xbb\xbf";

/// The columns that a reader wants, of which the first `required` must be there.
struct Schema {
  std::vector<std::string> names;
  std::size_t required = 0;

  /// Where each name is in `row`, in any letter case; `absent` if it is not.
  [[nodiscard]] std::vector<std::size_t> places_in(const CsvRow& row) const;
  /// How many of the required names `row` has.
  [[nodiscard]] std::size_t matches(const CsvRow& row) const;

  static constexpr std::size_t absent = std::string_view::npos;
};

struct HeaderPlace {
  std::size_t offset = 0;  ///< In bytes.
  std::size_t line = 1;
  char separator = ',';
  bool lacks_first_heading = false;  ///< As R and pandas leave out that of the rows' labels.
  std::vector<std::string> titles;   ///< The lines above a table of any columns.
};

/// Looks past title rows, in the first bytes of a file, for the line and the separator that give
/// the required columns. A FileError says what is missing.
[[nodiscard]] HeaderPlace find_header(const std::filesystem::path& file, std::string_view head,
                                      const Schema& schema);

/// The same for a table with any columns, which bars or spaces may separate too: the header is the
/// line above the first row of numbers.
[[nodiscard]] HeaderPlace find_table_header(const std::filesystem::path& file,
                                            std::string_view head);

/// Whether some line in the first bytes of a file has the required columns.
[[nodiscard]] bool has_columns(std::string_view head, const Schema& schema);

/// Whether a field is empty, or a piece of a line such as the one under Markdown's headings.
[[nodiscard]] inline bool is_rule(std::string_view field) {
  return field.find_first_not_of("-=+: ") == std::string_view::npos;
}

}  // namespace gpubench::reporting
