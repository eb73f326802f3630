#pragma once

// Making a document's tables.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reporting/content/rows.hpp"
#include "reporting/document/table_block.hpp"

namespace gpubench::reporting {

inline constexpr std::size_t most_table_rows = 1500;

using Cells = std::vector<Cell>;
using NumberFormat = std::string (*)(double);

[[nodiscard]] Cell number_cell(std::optional<double> value, NumberFormat format,
                               Emphasis emphasis = Emphasis::none);
[[nodiscard]] Cell size_cell(std::int64_t size);
/// A case's median, unless its result was wrong.
[[nodiscard]] Cell time_cell(double ms, bool valid, bool is_best = false);
/// Our own words, which are never shortened as a plain string is.
[[nodiscard]] Cell text_cell(std::string text, Emphasis emphasis = Emphasis::none);
[[nodiscard]] std::optional<double> ratio_of(std::optional<double> value,
                                             std::optional<double> base);

/// A column of numbers. `get` is a pointer to a member, or a callable that takes a row.
template <typename Get>
[[nodiscard]] auto as(NumberFormat format, Get get) {
  return [=](const auto& row) { return number_cell(std::invoke(get, row), format); };
}

inline constexpr auto its_size = [](const auto& row) { return size_cell(row.size); };

/// Leaves out the columns, after the first, that have a value in no row.
[[nodiscard]] TableBlock table_of(std::string title, const std::vector<std::string>& headings,
                                  std::vector<Cells> rows, std::vector<std::string> notes = {});

/// The same, of the first `most_table_rows` rows.
template <typename Row>
[[nodiscard]] TableBlock tabulate(std::string title, const Rows<Row>& rows,
                                  const Columns<Row>& columns,
                                  std::vector<std::string> notes = {}) {
  std::vector<std::string> headings;
  std::vector<Cells> cells(std::min(rows.size(), most_table_rows));
  for (const Column<Row>& column : columns) {
    headings.push_back(column.name);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i].push_back(column.cell(*rows[i]));
    }
  }
  Thinnable all{"row", std::vector<bool>(cells.size()), rows.size()};
  TableBlock block = table_of(std::move(title), headings, std::move(cells), std::move(notes));
  if (all.preferred.size() < rows.size()) {
    block.rows = std::move(all);
  }
  return block;
}

/// Lets a writer thin out a table's rows, which are `rows`.
template <typename Row, typename Prefer>
void allow_thinning(TableBlock& block, std::string_view noun, const Rows<Row>& rows,
                    Prefer prefer) {
  block.rows = {noun, std::vector<bool>(block.table.size()), rows.size()};
  for (std::size_t i = 0; i < block.table.size(); ++i) {
    block.rows.preferred[i] = prefer(*rows[i]);
  }
}

/// A table with a column for each value of a key, such as the size.
class Pivot {
 public:
  static constexpr std::size_t most_keys = 100;

  /// A writer that is short of room keeps the first key, the last, and `preferred`.
  Pivot(const std::vector<std::int64_t>& keys, std::string_view noun,
        std::optional<std::int64_t> preferred = std::nullopt);

  /// Adds a row, unless it would have no value. Returns whether it did.
  template <typename Row, typename Key, typename MakeCell>
  bool add(std::string_view name, const Rows<Row>& rows, Key key, MakeCell make_cell) {
    Cells cells(1 + keys_.size());
    for (const Row* row : rows) {
      if (const auto place = column_of(std::invoke(key, *row))) {
        cells[*place] = to_cell(std::invoke(make_cell, *row));
      }
    }
    if (cells == Cells(cells.size())) {
      return false;
    }
    cells.front() = std::string(name);
    rows_.push_back(std::move(cells));
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> column_of(std::int64_t key) const;
  [[nodiscard]] Cells& last_row() { return rows_.back(); }

  /// `last_heading` is that of one more column, whose cells the caller has appended to some rows.
  [[nodiscard]] TableBlock finish(std::string title, std::string corner,
                                  std::string last_heading = "") &&;

 private:
  std::vector<std::int64_t> keys_;
  Thinnable columns_;
  std::vector<Cells> rows_;
};

}  // namespace gpubench::reporting
