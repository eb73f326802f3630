#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "reporting/store/csv/row.hpp"

struct csv_parser;  // NOLINT(readability-identifier-naming): libcsv's name.

namespace gpubench::reporting {

inline constexpr std::size_t max_field_bytes = std::size_t{64} * 1024;
inline constexpr std::size_t max_fields = 16384;

/// libcsv, fed no more than a line at a time, so that it fills one row.
class CsvSplitter {
 public:
  enum class State { Unfinished, Row, BadQuote, OpenQuote, FieldTooLong, TooManyFields };

  /// A space stands for any run of spaces and tabs, as between aligned columns.
  explicit CsvSplitter(char separator);
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter();

  /// Empties `row`, which takes the fields from here on.
  void begin(CsvRow& row);
  /// `bytes` hold no line end but as their last. An empty line is a row of no fields.
  [[nodiscard]] State feed(std::string_view bytes);
  /// At the end of the input.
  [[nodiscard]] State finish();

 private:
  static void on_field(void* bytes, std::size_t size, void* self);
  static void on_aligned_field(void* bytes, std::size_t size, void* self);
  static void on_row(int terminator, void* self);

  std::unique_ptr<csv_parser> parser_;
  bool is_aligned_;
  CsvRow* row_ = nullptr;
  State state_ = State::Unfinished;
};

}  // namespace gpubench::reporting
