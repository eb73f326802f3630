#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/csv/header.hpp"
#include "reporting/csv/splitter.hpp"

namespace gpubench::reporting {

inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30;

/// Where a row begins.
struct RowPlace {
  std::size_t line = 0;
  std::size_t offset = 0;
};

/// Streams the rows of a CSV file as people save it, with its columns found by name.
/// Whatever it cannot read is a FileError.
class CsvReader {
 public:
  CsvReader(std::filesystem::path file, Schema schema);

  /// Moves to the next row of data, past empty rows and repeated headers.
  [[nodiscard]] bool next();

  /// `column` counts in the schema. A column that the file lacks has empty fields.
  [[nodiscard]] std::string_view field(std::size_t column) const {
    return (*row_)[places_[column]];
  }
  [[nodiscard]] bool has(std::size_t column) const { return places_[column] != Schema::absent; }
  [[nodiscard]] RowPlace place() const { return place_; }
  [[nodiscard]] char separator() const { return separator_; }

  /// Names the present row.
  [[noreturn]] void fail(const std::string& cause) const;
  /// Also names the column and shows its field: `TimeMs is "x", which is not a number`.
  [[noreturn]] void fail(std::size_t column, std::string_view complaint) const;

  /// At the end: a last line that was cut in the middle, and so was not given as a row.
  [[nodiscard]] std::optional<RowPlace> torn_line() const { return torn_; }
  /// At the end: whether rows of the schema can be added to the file as it stands.
  [[nodiscard]] bool appendable() const { return appendable_; }

 private:
  bool fill();
  std::string_view take_line();
  bool read_row();
  bool end_last_row();
  [[nodiscard]] bool is_filler() const;
  [[nodiscard]] bool is_header() const;
  [[nodiscard]] bool is_cut_short() const;
  void adopt_header();
  void check_width() const;

  std::filesystem::path file_;
  Schema schema_;
  std::ifstream stream_;
  std::string buffer_;
  std::size_t position_ = 0;       ///< In `buffer_`.
  std::size_t buffer_offset_ = 0;  ///< Of `buffer_` in the file.
  std::size_t line_ = 1;           ///< Of `position_`.
  bool after_carriage_return_ = false;
  char separator_ = ',';
  std::optional<CsvSplitter> row_;
  RowPlace place_;
  bool terminated_ = true;  ///< Whether the row ended with its line.
  std::vector<std::size_t> places_;
  std::size_t header_fields_ = 0;
  std::size_t wanted_fields_ = 0;  ///< Up to the last column that the schema has.
  std::optional<RowPlace> torn_;
  bool appendable_ = false;
};

}  // namespace gpubench::reporting
