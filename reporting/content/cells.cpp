#include "reporting/content/cells.hpp"

#include "reporting/text/words.hpp"

namespace gpubench::reporting {

Cell number_cell(std::optional<double> value, NumberFormat format, Emphasis emphasis) {
  return value ? Cell(Formatted{format(*value), value, emphasis}) : Cell();
}

Cell size_cell(std::int64_t size) { return Formatted{size_text(size), static_cast<double>(size)}; }

Cell time_cell(double ms, bool valid, bool is_best) {
  return valid ? number_cell(ms, time_text, is_best ? Emphasis::best : Emphasis::none)
               : text_cell("invalid", Emphasis::bad);
}

Cell text_cell(std::string text, Emphasis emphasis) {
  return text.empty() ? Cell() : Cell(Formatted{std::move(text), std::nullopt, emphasis});
}

std::optional<double> ratio_of(std::optional<double> value, std::optional<double> base) {
  return value && base > 0 ? std::optional(*value / *base) : std::nullopt;
}

TableBlock table_of(std::string title, const std::vector<std::string>& headings,
                    std::vector<Cells> rows, std::vector<std::string> notes) {
  for (Cells& row : rows) {
    row.resize(headings.size());
  }
  Columns<Cells> columns;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (i == 0 || std::ranges::any_of(rows, [i](const Cells& row) { return row[i] != Cell(); })) {
      columns.emplace_back(headings[i], [i](const Cells& row) {
        const auto* name = std::get_if<std::string>(&row[i]);
        return name == nullptr ? row[i] : Cell(name_text(*name));
      });
    }
  }
  std::erase(notes, "");
  return {{std::move(title), std::move(rows), std::move(columns)}, std::move(notes)};
}

Pivot::Pivot(const std::vector<std::int64_t>& keys, std::string_view noun,
             std::optional<std::int64_t> preferred)
    : keys_(thinned(keys, most_keys)), columns_{.noun = noun, .in_results = keys.size()} {
  for (const std::int64_t key : keys_) {
    columns_.preferred.push_back(key == keys.front() || key == keys.back() || key == preferred);
  }
}

std::optional<std::size_t> Pivot::column_of(std::int64_t key) const {
  const auto place = std::ranges::find(keys_, key);
  return place == keys_.end() ? std::nullopt
                              : std::optional<std::size_t>(1 + (place - keys_.begin()));
}

TableBlock Pivot::finish(std::string title, std::string corner, std::string last_heading) && {
  std::vector<std::string> headings{std::move(corner)};
  std::vector<bool> preferred;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    headings.push_back(size_text(keys_[i]));
    if (std::ranges::any_of(rows_, [i](const Cells& row) { return row[1 + i] != Cell(); })) {
      preferred.push_back(columns_.preferred[i]);  // `table_of` leaves out the others.
    }
  }
  headings.push_back(std::move(last_heading));
  TableBlock block = table_of(std::move(title), headings, std::move(rows_));
  block.columns = {columns_.noun, std::move(preferred), columns_.in_results};
  return block;
}

}  // namespace gpubench::reporting
