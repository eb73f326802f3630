#include "reporting/prose/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

GridCell worded(const Cell& cell, std::string_view column, std::size_t longest_text) {
  if (const auto* number = std::get_if<double>(&cell)) {
    return number_cell(*number, number_text);
  }
  if (const auto* count = std::get_if<std::int64_t>(&cell)) {
    return count_cell(*count);
  }
  if (std::holds_alternative<std::monostate>(cell)) {
    return {std::string(blank)};
  }
  const bool invalid = column == "IsValid" && cell == Cell(false);
  return {.text = shortened(cell_text(cell), longest_text),
          .emphasis = invalid ? Emphasis::bad : Emphasis::none};
}

std::string cut_note(std::size_t shown, std::size_t all, std::string_view whole_file) {
  return fmt::format("Showing {} of {}; {} has all.", whole_text(shown), counted(all, "row"),
                     whole_file);
}

}  // namespace

std::string Grid::footnote(std::string_view mark) const {
  const bool any_best = std::any_of(rows.begin(), rows.end(), [](const auto& row) {
    return std::any_of(row.begin(), row.end(),
                       [](const GridCell& cell) { return cell.emphasis == Emphasis::best; });
  });
  std::vector<std::string> sentences = notes;
  if (any_best && !best_means.empty()) {
    sentences.insert(sentences.begin(), fmt::format("{} marks {}.", mark, best_means));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

void Grid::drop_empty_columns() {
  for (std::size_t column = columns.size() - 1; column > 0; --column) {
    if (std::all_of(rows.begin(), rows.end(),
                    [column](const auto& row) { return row[column].text == blank; })) {
      const auto offset = static_cast<std::ptrdiff_t>(column);
      columns.erase(columns.begin() + offset);
      for (std::vector<GridCell>& row : rows) {
        row.erase(row.begin() + offset);
      }
    }
  }
}

void Grid::keep_rows(std::size_t most, std::string_view whole_file) {
  if (rows.size() > most) {
    notes.push_back(cut_note(most, rows.size(), whole_file));
    rows.resize(most);
  }
}

GridCell number_cell(std::optional<double> value, NumberFormat format) {
  return {value ? format(*value) : std::string(blank), value};
}

GridCell size_cell(std::int64_t size) { return {size_text(size), static_cast<double>(size)}; }

GridCell count_cell(std::optional<std::int64_t> count) {
  return count ? GridCell{std::to_string(*count), static_cast<double>(*count)}
               : GridCell{std::string(blank)};
}

GridCell name_cell(std::string_view name) { return {name_text(name.empty() ? blank : name)}; }

GridCell time_cell(double ms, bool valid) {
  return valid ? number_cell(ms, time_text)
               : GridCell{.text = "invalid", .emphasis = Emphasis::bad};
}

Grid grid_of(const Table& table, std::size_t most_rows, std::size_t longest_text) {
  Grid grid{.title = table.name() + ".csv"};
  for (const std::string& name : table.columns()) {
    grid.columns.push_back({name, Align::left});
  }
  for (std::size_t row = 0; row < std::min(table.size(), most_rows); ++row) {
    std::vector<GridCell>& cells = grid.rows.emplace_back();
    for (GridColumn& column : grid.columns) {
      if (cells.emplace_back(worded(table.cell(row, cells.size()), column.name, longest_text))
              .value) {
        column.align = Align::right;
      }
    }
  }
  if (table.size() > most_rows) {
    grid.notes.push_back(cut_note(most_rows, table.size(), grid.title));
  }
  return grid;
}

}  // namespace gpubench::reporting
