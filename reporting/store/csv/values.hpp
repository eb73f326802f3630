#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "reporting/store/csv/reader.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {

/// Whether a trimmed field is empty, N/A, or NA or NaN as R and NumPy write.
[[nodiscard]] bool is_missing(std::string_view field);

/// Turns the fields of a reader's present row into values, whatever the locale. One that
/// `is_missing` is no value, though NA and NaN can be text. A field that is not of its type is a
/// FileError.
class CsvValues {
 public:
  explicit CsvValues(const CsvReader& reader) : reader_(reader) {}

  /// Assigns, so that a streamed record keeps its memory.
  void text(std::size_t column, std::string& text) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::size_t column) const {
    return integer(column, trimmed(reader_.field(column)));
  }
  [[nodiscard]] std::optional<double> number(std::size_t column) {
    return number(column, trimmed(reader_.field(column)));
  }
  /// `field` is the part of the column's field that is the number.
  [[nodiscard]] std::optional<std::int64_t> integer(std::size_t column,
                                                    std::string_view field) const;
  [[nodiscard]] std::optional<double> number(std::size_t column, std::string_view field);
  [[nodiscard]] std::optional<bool> flag(std::size_t column) const;
  /// At the end: refuses a file whose "1.200", among whole numbers, may be twelve hundred.
  void require_clear_marks(const std::filesystem::path& file) const;

 private:
  /// How a file has used a point, or a comma, in its numbers.
  struct Mark {
    bool used = false;
    bool is_decimal = false;
    std::string ambiguous;  ///< The first field in which it could be a thousands separator.
    std::size_t ambiguous_line = 0;
    bool pads_with_zero = false;  ///< As nothing does that also writes whole numbers bare.
  };

  void note_mark(std::string_view field, std::size_t place);

  const CsvReader& reader_;
  Mark point_;
  Mark comma_;
  bool has_whole_number_ = false;
};

}  // namespace gpubench::reporting
