#include "reporting/document/table_block.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "reporting/document/thinning.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

/// The preferred places, then again and again the one that is farthest from all those chosen.
std::vector<std::size_t> spread_places(const std::vector<bool>& preferred, std::size_t most) {
  std::vector<std::size_t> places = indices(0, preferred.size());
  std::vector<std::size_t> chosen = places;
  std::erase_if(chosen, [&](std::size_t place) { return !preferred[place]; });
  if (chosen.empty() || chosen.size() >= most) {
    return thinned(chosen.empty() ? places : chosen, most);
  }
  const auto distance = [&chosen](std::size_t place) {
    std::size_t least = SIZE_MAX;
    for (const std::size_t other : chosen) {
      least = std::min(least, std::max(place, other) - std::min(place, other));
    }
    return least;
  };
  while (chosen.size() < most) {
    chosen.push_back(std::ranges::max(places, {}, distance));
  }
  std::ranges::sort(chosen);
  return chosen;
}

/// Thins out `part`, which begins at `first` of `count` rows or columns. Returns all that stay.
std::vector<std::size_t> thin_out(Thinnable& part, std::size_t first, std::size_t count,
                                  std::size_t most) {
  const std::size_t size = part.preferred.size();
  if (size <= most) {
    return indices(0, count);
  }
  std::vector<std::size_t> kept = indices(0, first);
  for (const std::size_t place : spread_places(part.preferred, most)) {
    kept.push_back(first + place);
  }
  std::ranges::copy(indices(first + size, count), std::back_inserter(kept));
  part.in_results = std::max(part.in_results, size);
  part.preferred.assign(most, false);
  return kept;
}

bool has_best_cell(const Table& table) {
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
      if (shown_cell(table, row, column).emphasis == Emphasis::best) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

TableBlock TableBlock::fitted(Room room) const {
  TableBlock block = *this;
  block.table = part_of(table, table.name(), thin_out(block.rows, 0, table.size(), room.rows),
                        thin_out(block.columns, 1, table.columns().size(), room.columns));
  return block;
}

std::string TableBlock::footnote(std::string_view mark) const {
  std::vector<std::string> sentences = notes;
  if (!best_means.empty() && has_best_cell(table)) {
    sentences.insert(sentences.begin(), fmt::format("{} marks {}.", mark, best_means));
  }
  std::vector<std::string> cuts;
  for (const Thinnable* part : {&rows, &columns}) {
    if (part->preferred.size() < part->in_results) {
      cuts.push_back(fmt::format("{} of {}", whole_text(part->preferred.size()),
                                 counted(part->in_results, part->noun)));
    }
  }
  if (!cuts.empty()) {
    sentences.push_back(fmt::format("Showing {}; the CSV files have all.", listed(cuts)));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

Formatted shown_cell(const Table& table, std::size_t row, std::size_t column) {
  const Cell cell = table.cell(row, column);
  if (const auto* formatted = std::get_if<Formatted>(&cell)) {
    return *formatted;
  }
  if (const auto* number = std::get_if<double>(&cell)) {
    return {number_text(*number), *number};
  }
  if (const auto* count = std::get_if<std::int64_t>(&cell)) {
    return {std::to_string(*count), static_cast<double>(*count)};
  }
  return {cell == Cell() ? std::string(blank) : cell_text(cell)};
}

std::vector<bool> numeric_columns(const Table& table) {
  std::vector<bool> numeric(table.columns().size());
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    for (std::size_t row = 0; row < table.size() && !numeric[column]; ++row) {
      numeric[column] = shown_cell(table, row, column).value.has_value();
    }
  }
  return numeric;
}

std::vector<std::size_t> indices(std::size_t first, std::size_t end) {
  std::vector<std::size_t> all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

Table part_of(const Table& table, std::string name, std::vector<std::size_t> rows,
              const std::vector<std::size_t>& columns) {
  const auto whole = std::make_shared<const Table>(table);
  Columns<std::size_t> picked;
  for (const std::size_t column : columns) {
    picked.emplace_back(table.columns()[column],
                        [whole, column](std::size_t row) { return whole->cell(row, column); });
  }
  return {std::move(name), std::move(rows), std::move(picked)};
}

}  // namespace gpubench::reporting
