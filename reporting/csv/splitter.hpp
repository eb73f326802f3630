#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace gpubench::reporting {

inline constexpr std::size_t max_field_bytes = std::size_t{64} * 1024;
inline constexpr std::size_t max_fields = 16384;

/// libcsv, fed no more than a line at a time, so that it holds one row of fields.
class CsvSplitter {
 public:
  enum class State { Unfinished, Row, BadQuote, OpenQuote, FieldTooLong, TooManyFields };

  explicit CsvSplitter(char separator);
  CsvSplitter(const CsvSplitter&) = delete;
  CsvSplitter& operator=(const CsvSplitter&) = delete;
  ~CsvSplitter();

  /// `bytes` hold no line end but as their last. An empty line is a row of no fields.
  [[nodiscard]] State feed(std::string_view bytes);
  /// At the end of the input.
  [[nodiscard]] State finish();
  void clear();

  /// Whether nothing of the next row has been fed.
  [[nodiscard]] bool between_rows() const { return !started_; }
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  /// Empty past the last field.
  [[nodiscard]] std::string_view operator[](std::size_t field) const {
    if (field >= ends_.size()) {
      return {};
    }
    const std::size_t start = field == 0 ? 0 : ends_[field - 1];
    return {text_.data() + start, ends_[field] - start};
  }

 private:
  static void on_field(void* bytes, std::size_t size, void* self);
  static void on_row(int terminator, void* self);

  std::unique_ptr<csv_parser> parser_;
  std::string text_;  ///< The fields, end to end.
  std::vector<std::size_t> ends_;
  State state_ = State::Unfinished;
  bool started_ = false;
};

}  // namespace gpubench::reporting
