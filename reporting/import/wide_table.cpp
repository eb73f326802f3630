// A table with a row for each size and a column for each variant: `N,cpu_ms,gpu_ms`.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "reporting/import/column_heading.hpp"
#include "reporting/import/file_timings.hpp"
#include "reporting/store/csv/formula_guard.hpp"
#include "reporting/store/csv/values.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using Kind = ColumnHeading::Kind;

/// A person marks a case that was not run with a dash.
bool is_blank(std::string_view cell) {
  return is_missing(cell) || cell == "-" || cell == "--" || cell == "–" || cell == "—" ||
         cell == "#N/A";
}

/// What a first pass over the rows finds in a column.
struct Contents {
  bool empty = true;
  bool has_numbers = false;
  bool counts_rows = true;  ///< 0, 1, 2 or 1, 2, 3, as pandas and R label theirs.
  std::int64_t first_label = 0;

  void add(std::string_view cell, std::int64_t row) {
    first_label = row == 0 && cell == "1" ? 1 : first_label;
    counts_rows = counts_rows && cell == std::to_string(first_label + row);
    empty = empty && is_blank(cell);
    has_numbers = has_numbers || (!is_blank(cell) && cell.find_first_of("0123456789") < 2);
  }
};

std::vector<Contents> survey(const std::filesystem::path& file) {
  CsvReader reader(file);
  std::vector<Contents> columns(reader.names().size());
  for (std::int64_t row = 0; reader.next(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      columns[column].add(trimmed(reader.field(column)), row);
    }
  }
  return columns;
}

/// "2^20", and the side of "512x512"; nothing for any other text.
std::optional<std::int64_t> spelled_size(std::string_view cell) {
  std::int64_t first = 0;
  const auto parsed = std::from_chars(cell.data(), cell.data() + cell.size(), first);
  const std::string_view digits = cell.substr(0, parsed.ptr - cell.data());
  if (parsed.ec != std::errc()) {
    return std::nullopt;
  }
  for (const std::string_view times : {"x", "X", "×", " x ", " × "}) {
    if (cell == fmt::format("{0}{1}{0}", digits, times)) {
      return first;
    }
  }
  for (int exponent = 0; first == 2 && exponent < 63; ++exponent) {
    if (cell == fmt::format("2^{}", exponent)) {
      return std::int64_t{1} << exponent;
    }
  }
  return std::nullopt;
}

class WideTable {
 public:
  WideTable(FileTimings& timings, std::optional<double> unit_ms)
      : timings_(timings),
        reader_(timings.file),
        values_(reader_),
        headings_(read_headings(reader_.names())) {
    const std::vector<Contents> contents = survey(timings.file);
    find_size_column(contents);
    std::vector<std::string> left_out;
    for (std::size_t column = size_column_ + 1; column < headings_.size(); ++column) {
      if (!contents[column].empty && !take_column(column, contents[column], unit_ms)) {
        left_out.push_back(name_text(heading_text(column)));
      }
    }
    if (!left_out.empty()) {
      timings_.note(fmt::format("left out {}, which {} no variant's time", listed(left_out, 12),
                                left_out.size() == 1 ? "is" : "are"));
    }
  }

  void read_rows() {
    while (reader_.next()) {
      const std::int64_t size = read_size();
      require_same_parameters(size);
      for (const std::size_t column : time_columns_) {
        if (is_blank(trimmed(reader_.field(column)))) {
          continue;
        }
        const double ms = values_.number(column).value_or(0) * *headings_[column].unit_ms;
        if (ms <= 0 || !std::isfinite(ms)) {
          reader_.fail(column,
                       "which is not a positive time; empty the cell if the case was not measured");
        }
        timings_.add(headings_[column].variant, size, ms);
      }
    }
    if (const auto torn = reader_.torn_line()) {
      throw FileError(timings_.file, torn->line, "a quote opens here and is never closed");
    }
    if (const std::string field = values_.doubtful_point(); !field.empty()) {
      timings_.note(
          fmt::format("the point in {} is taken for a decimal point; if it separates "
                      "thousands, format the cells as plain numbers",
                      field));
    }
  }

 private:
  [[nodiscard]] std::string heading_text(std::size_t column) const {
    return reader_.names()[column].empty() ? fmt::format("column {}", column + 1)
                                           : reader_.names()[column];
  }

  /// The first, but for empty columns and those that only number the rows or the runs.
  void find_size_column(const std::vector<Contents>& contents) {
    const auto is_passed = [&](std::size_t column) {
      const bool unnamed = reader_.names()[column].empty();
      return contents[column].empty || (unnamed && contents[column].counts_rows) ||
             (headings_[column].kind == Kind::Remark &&
              headings_[column + 1].kind == Kind::Parameter);
    };
    while (size_column_ + 2 < headings_.size() && is_passed(size_column_)) {
      ++size_column_;
    }
    const ColumnHeading& size = headings_[size_column_];
    if (size.kind == Kind::Time && size.unit_ms) {
      reader_.fail(fmt::format("the first column, {}, is a time; put a column of sizes before it",
                               heading_text(size_column_)));
    }
  }

  /// Returns whether it is a variant's time.
  bool take_column(std::size_t column, const Contents& contents, std::optional<double> unit_ms) {
    ColumnHeading& heading = headings_[column];
    if (reader_.names()[column].empty()) {
      return false;
    }
    if (heading.kind == Kind::Time && !heading.unit_ms && !contents.has_numbers) {
      heading.kind = Kind::Parameter;
    }
    if (heading.kind == Kind::Parameter) {
      parameter_columns_.push_back(column);
    }
    if (heading.kind != Kind::Time) {
      return false;
    }
    if (!is_utf8(reader_.names()[column])) {
      reader_.fail(fmt::format("the heading {} is not UTF-8; save the file as \"CSV UTF-8\"",
                               heading_text(column)));
    }
    if (heading.lacks_total) {
      reader_.fail(fmt::format(
          "column \"{}\" is only a part of a time, since the transfers have columns of their own; "
          "add their sum, named as it is but with \"total\" in place of \"kernel\" or \"compute\"",
          name_text(heading_text(column))));
    }
    if (!heading.unit_ms && !unit_ms) {
      reader_.fail(
          fmt::format("column \"{0}\" has no unit; give --unit s, ms, us or ns, or end its heading "
                      "with one, as "
                      "in \"{0} (ms)\". If it is no time, delete it",
                      name_text(heading_text(column))));
    }
    heading.unit_ms = heading.unit_ms ? heading.unit_ms : unit_ms;
    heading.variant = heading.variant.empty() ? as_utf8(timings_.file.stem().string())
                                              : std::string(without_guard(heading.variant));
    respell_variant(heading.variant);
    if (!variants_.insert(heading.variant).second) {
      reader_.fail(fmt::format(
          "two columns are the time of \"{}\"; the header must be one row, with a name for each",
          name_text(heading.variant)));
    }
    time_columns_.push_back(column);
    return true;
  }

  std::int64_t read_size() {
    const std::string_view cell = trimmed(reader_.field(size_column_));
    if (cell.find_first_of("0123456789") > 1) {
      reader_.fail(size_column_,
                   "but each row must begin with its size; correct or delete the row");
    }
    const std::optional<std::int64_t> spelled = spelled_size(cell);
    const std::int64_t size = spelled ? *spelled : values_.integer(size_column_).value_or(0);
    if (size <= 0) {
      reader_.fail(size_column_, "which is not a positive whole number");
    }
    return size;
  }

  /// Rows of one size are pooled as runs, which they are not if they differ in what was run.
  void require_same_parameters(std::int64_t size) {
    for (const std::size_t column : parameter_columns_) {
      const std::string_view cell = trimmed(reader_.field(column));
      if (parameters_.try_emplace({size, column}, cell).first->second != cell) {
        reader_.fail(fmt::format(
            "size {} has several rows, which differ in {}; give each variant a column, or name the "
            "columns Variant, InputSize and TimeMs",
            size, heading_text(column)));
      }
    }
  }

  FileTimings& timings_;
  CsvReader reader_;
  CsvValues values_;
  std::vector<ColumnHeading> headings_;
  std::size_t size_column_ = 0;
  std::vector<std::size_t> time_columns_;
  std::vector<std::size_t> parameter_columns_;
  std::set<std::string> variants_;
  std::map<std::pair<std::int64_t, std::size_t>, std::string> parameters_;  ///< By size and column.
};

}  // namespace

void read_wide_table(FileTimings& timings, std::optional<double> unit_ms) {
  WideTable(timings, unit_ms).read_rows();
}

}  // namespace gpubench::reporting
