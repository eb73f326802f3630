#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/store/csv/row_stream.hpp"

namespace gpubench::reporting {

/// Streams the rows of a CSV file as people save it, with its columns found by name.
/// Whatever it cannot read is a FileError.
class CsvReader {
 public:
  CsvReader(std::filesystem::path file, Schema schema);
  /// For a table of numbers with any columns, which count by their place. A row may end early.
  explicit CsvReader(std::filesystem::path file);

  [[nodiscard]] const std::vector<std::string>& names() const { return schema_.names; }
  /// Before the first row: the headings that the schema lacks.
  [[nodiscard]] std::vector<std::string> other_headings() const;

  /// Moves to the next row of data, past empty rows and repeated headers.
  [[nodiscard]] bool next();

  /// `column` counts in the schema. A column that the file lacks has empty fields.
  [[nodiscard]] std::string_view field(std::size_t column) const {
    return (*row_)[places_[column]];
  }
  [[nodiscard]] bool has(std::size_t column) const { return places_[column] != Schema::absent; }
  [[nodiscard]] RowPlace place() const { return row_->place; }
  [[nodiscard]] char separator() const { return rows_.separator(); }

  /// Names the present row.
  [[noreturn]] void fail(const std::string& cause) const;
  /// Also names the column and shows its field: `TimeMs is "x", which is not a number`.
  [[noreturn]] void fail(std::size_t column, std::string_view complaint) const;

  /// At the end: a last line that was cut in the middle, and so was not given as a row.
  [[nodiscard]] std::optional<RowPlace> torn_line() const {
    return torn_ ? torn_ : rows_.torn_line();
  }
  /// At the end: whether rows of the schema can be added to the file as it stands.
  [[nodiscard]] bool appendable() const { return appendable_; }
  /// At the end of a table of any columns: its first few lines that are titles or comments.
  [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }
  [[nodiscard]] std::optional<std::size_t> repeated_header_line() const {
    return repeated_header_line_;
  }

 private:
  void add_remark(std::string_view text);
  [[nodiscard]] bool is_filler() const;
  [[nodiscard]] bool is_header() const;
  [[nodiscard]] bool repeats_header() const;
  [[nodiscard]] bool is_remark() const;
  [[nodiscard]] bool is_cut_short() const;
  void adopt_header();
  void check_width() const;

  Schema schema_;
  RowStream rows_;
  const CsvRow* row_;
  std::vector<std::size_t> places_;
  std::size_t header_fields_ = 0;
  std::size_t wanted_fields_ = 0;  ///< Up to the last column that the schema has.
  std::optional<RowPlace> torn_;
  std::vector<std::string> remarks_;
  std::optional<std::size_t> repeated_header_line_;
  bool appendable_;
  bool by_place_ = false;
};

}  // namespace gpubench::reporting
