#include <algorithm>
#include <numeric>
#include <utility>

#include "reporting/document/table_block.hpp"
#include "reporting/writers/terminal_style.hpp"

namespace gpubench::reporting {
namespace {

// A cell's mark hangs in the gap after it, so that digits stay in line.
constexpr std::size_t gap = 2;
// Text columns give way down to this width; what still does not fit goes in another block.
constexpr std::size_t narrowest_text = 16;

// One screen. A table that is too wide gives up a size or two, which reads better than two blocks.
constexpr Room screen_room{.rows = 18, .columns = 6};
constexpr std::size_t fewest_columns = 3;

using Widths = std::vector<std::size_t>;
using Line = std::vector<Formatted>;

// A word that is wider than its column loses its middle, so that the columns stay in line.
std::vector<std::string> cell_lines(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string_view line : wrapped(text, width)) {
    lines.push_back(shortened(line, width));
  }
  return lines;
}

// The heading, then the rows.
std::vector<Line> printable_lines(const Table& table) {
  std::vector<Line> lines(1 + table.size());
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    lines[0].push_back({printable(table.columns()[column])});
    for (std::size_t row = 0; row < table.size(); ++row) {
      Formatted& cell = lines[1 + row].emplace_back(shown_cell(table, row, column));
      cell.text = printable(cell.text);
    }
  }
  return lines;
}

// With room for the last column's mark.
std::size_t line_width(const Widths& widths) {
  return std::accumulate(widths.begin(), widths.end(), gap * widths.size()) - 1;
}

Widths fitted_widths(const std::vector<Line>& lines, const std::vector<bool>& numeric,
                     std::size_t room) {
  Widths widths(numeric.size());
  Widths longest_words(widths.size());
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(line[i].text));
      for (const std::string_view word : wrapped(line[i].text, 0)) {
        longest_words[i] = std::max(longest_words[i], display_width(word));
      }
    }
  }
  // A block has at least two columns.
  const std::size_t half = room / 2 - std::min(room / 2, gap);
  const auto capped = [&](std::size_t cap) {
    Widths narrower = widths;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (!numeric[i]) {
        narrower[i] = std::min(widths[i], std::max({cap, display_width(lines[0][i].text),
                                                    std::min(longest_words[i], half)}));
      }
    }
    return narrower;
  };
  std::size_t cap = room;
  while (cap > narrowest_text && line_width(capped(cap)) > room) {
    --cap;
  }
  return capped(cap);
}

// The columns of each block. The first column names the rows, so every block has it.
std::vector<std::vector<std::size_t>> blocks(const Widths& widths, std::size_t room) {
  std::vector<std::vector<std::size_t>> all{{0}};
  std::size_t used = widths[0] + 1;
  for (std::size_t i = 1; i < widths.size(); ++i) {
    if (used + gap + widths[i] > room && all.back().size() > 1) {
      all.push_back({0});
      used = widths[0] + 1;
    }
    all.back().push_back(i);
    used += gap + widths[i];
  }
  return all;
}

TextStyle style_of(Emphasis emphasis) {
  if (emphasis == Emphasis::none) {
    return TextStyle::plain;
  }
  return emphasis == Emphasis::best ? TextStyle::green : TextStyle::red;
}

struct Layout {
  TableBlock shown;
  Terminal terminal;
  std::vector<Line> lines = printable_lines(shown.table);
  std::vector<bool> numeric = numeric_columns(shown.table);
  Widths widths = fitted_widths(lines, numeric, terminal.width);

  [[nodiscard]] std::string cell_part(const Formatted& cell, std::string_view part,
                                      std::size_t column, bool heading) const {
    const std::string padding(widths[column] - std::min(widths[column], display_width(part)), ' ');
    const std::string text =
        styled(part, heading ? TextStyle::faint : style_of(cell.emphasis), terminal);
    const bool marked =
        cell.emphasis == Emphasis::best && !shown.best_means.empty() && !part.empty();
    return (numeric[column] ? padding + text : text + padding) + (marked ? "* " : "  ");
  }

  [[nodiscard]] std::string row(const Line& line, const std::vector<std::size_t>& block,
                                bool heading) const {
    std::vector<std::vector<std::string>> parts;
    std::size_t height = 0;
    for (const std::size_t column : block) {
      height = std::max(height,
                        parts.emplace_back(cell_lines(line[column].text, widths[column])).size());
    }
    std::string text;
    for (std::size_t level = 0; level < height; ++level) {
      for (std::size_t i = 0; i < block.size(); ++i) {
        text += cell_part(line[block[i]], level < parts[i].size() ? parts[i][level] : "", block[i],
                          heading);
      }
      text.erase(text.find_last_not_of(' ') + 1);
      text += '\n';
    }
    return text;
  }
};

}  // namespace

std::string terminal_text(const TableBlock& block, const Terminal& terminal) {
  Room room = screen_room;
  Layout layout{block.fitted(room), terminal};
  while (line_width(layout.widths) > terminal.width && --room.columns >= fewest_columns) {
    layout = {block.fitted(room), terminal};
  }
  std::string text = paragraph(block.table.name(), terminal, TextStyle::bold) +
                     paragraph(block.subtitle, terminal, TextStyle::plain);
  std::string_view separator;
  for (const std::vector<std::size_t>& columns : blocks(layout.widths, terminal.width)) {
    text += std::exchange(separator, "\n");
    for (const Line& line : layout.lines) {
      text += layout.row(line, columns, &line == &layout.lines.front());
    }
  }
  return text + paragraph(layout.shown.footnote("*"), terminal, TextStyle::faint);
}

std::string table_text(const Table& table, const Terminal& terminal) {
  return terminal_text(TableBlock{table}, terminal);
}

}  // namespace gpubench::reporting
