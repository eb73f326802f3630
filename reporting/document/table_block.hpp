#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/tables/table.hpp"

namespace gpubench::reporting {

/// The first rows of a table, or the columns after its first, which may be thinned out for room.
struct Thinnable {
  std::string_view noun;        ///< What each one is: "size", "variant".
  std::vector<bool> preferred;  ///< One for each. These are the last to go.
  std::size_t in_results = 0;   ///< How many there were, if some are left out already.
};

/// The most rows and columns that are kept of those that may be thinned out.
struct Room {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// A table with the words around it. The table's name is its title.
struct TableBlock {
  Table table;
  std::vector<std::string> notes;
  std::string subtitle;
  std::string best_means;  ///< What `Emphasis::best` marks, for a legend; may be empty.
  Thinnable rows;
  Thinnable columns;

  [[nodiscard]] TableBlock fitted(Room room) const;
  /// The legend, the notes, and what is left out. `mark` shows `Emphasis::best`: "*", "Bold".
  [[nodiscard]] std::string footnote(std::string_view mark) const;
  /// For outputs with no colour, in which a legend gives bold one meaning.
  [[nodiscard]] bool is_bold(Emphasis emphasis) const {
    return emphasis == Emphasis::best || (emphasis == Emphasis::bad && best_means.empty());
  }
};

/// Stands for a value that is missing.
inline constexpr std::string_view blank = "-";

/// Any cell as people read it.
[[nodiscard]] Formatted shown_cell(const Table& table, std::size_t row, std::size_t column);

/// For each column, whether it holds numbers, which are aligned to the right.
[[nodiscard]] std::vector<bool> numeric_columns(const Table& table);

/// `first`, `first` + 1, and so on up to but not including `end`.
[[nodiscard]] std::vector<std::size_t> indices(std::size_t first, std::size_t end);

/// A view of some of a table's rows and columns.
[[nodiscard]] Table part_of(const Table& table, std::string name, std::vector<std::size_t> rows,
                            const std::vector<std::size_t>& columns);

}  // namespace gpubench::reporting
