#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <fstream>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/store/csv/header.hpp"
#include "reporting/store/csv/splitter.hpp"

namespace gpubench::reporting {

inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30;

/// A FileError if it is over `max_file_bytes`, or is no file.
[[nodiscard]] std::uintmax_t size_within_limit(const std::filesystem::path& file);

/// A file's rows from its header on. Splitting costs as much as all that is then done with the
/// fields, so a second thread splits the next rows while the caller works on these.
class RowStream {
 public:
  /// A schema of no names stands for a table of numbers with any columns.
  RowStream(std::filesystem::path file, const Schema& schema);

  /// Valid until the next call; null at the end. A fault is thrown in its turn, as a FileError.
  [[nodiscard]] const CsvRow* next();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] bool lacks_first_heading() const { return lacks_first_heading_; }
  [[nodiscard]] const std::vector<std::string>& titles() const { return titles_; }
  /// Whether the file begins with the schema's names, spelled as gpubench writes them.
  [[nodiscard]] bool has_plain_header() const { return plain_header_; }
  /// At the end: a last line that stops inside a quoted field, and so was not given as a row.
  [[nodiscard]] std::optional<RowPlace> torn_line() const { return torn_; }

 private:
  struct Batch {
    std::vector<CsvRow> rows;  ///< Reused, so only the first `size` count.
    std::size_t size = 0;
    bool last = false;
    std::exception_ptr fault;
  };

  Batch split_batch(Batch batch);
  void take(Batch batch);
  bool fill();
  std::string_view take_line();
  bool read_row(CsvRow& row);

  std::filesystem::path file_;
  char separator_ = ',';
  bool plain_header_ = false;
  bool lacks_first_heading_ = false;
  std::vector<std::string> titles_;
  Batch batch_;
  std::size_t given_ = 0;  ///< Of `batch_`.

  // The second thread's, while `ahead_` runs.
  std::ifstream stream_;
  std::string buffer_;
  std::size_t position_ = 0;       ///< In `buffer_`.
  std::size_t buffer_offset_ = 0;  ///< Of `buffer_` in the file.
  std::size_t line_ = 1;           ///< Of `position_`.
  bool after_carriage_return_ = false;
  std::optional<CsvSplitter> splitter_;
  std::optional<RowPlace> torn_;

  std::future<Batch> ahead_;  ///< Last, so that it is waited for before the rest is destroyed.
};

}  // namespace gpubench::reporting
