// The digests that lay one kind of value out by two keys.

#include <fmt/format.h>

#include "reporting/prose/digests.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::GranularityRow;
using scaling::SummaryRow;
using scaling::VerdictRow;
using Keys = std::vector<std::int64_t>;

Grid pivot(std::string title, std::string corner, const Keys& keys) {
  Grid grid{.title = std::move(title), .columns = {{std::move(corner), Align::left}}};
  for (const std::int64_t key : keys) {
    grid.columns.push_back({size_text(key)});
  }
  return grid;
}

// Adds a line with a cell for each key that one of the rows has, unless all would be blank.
template <typename Row, typename Key, typename MakeCell>
void add_line(Grid& grid, std::string_view name, const Keys& keys, const Rows<Row>& rows, Key key,
              MakeCell make_cell) {
  std::vector<GridCell> cells(1 + keys.size(), name_cell(""));
  for (const Row* row : rows) {
    const auto place = std::find(keys.begin(), keys.end(), std::invoke(key, *row));
    if (place != keys.end()) {
      cells[1 + (place - keys.begin())] = make_cell(*row);
    }
  }
  if (std::any_of(cells.begin(), cells.end(),
                  [](const auto& cell) { return cell.text != blank; })) {
    cells.front() = name_cell(name);
    cells.resize(grid.columns.size());
    grid.rows.push_back(std::move(cells));
  }
}

// Evenly spread, but with the size from which the GPU stays ahead.
Keys sizes_to_show(const Keys& sizes, const Matchup& matchup, std::size_t most) {
  Keys shown = thinned(sizes, most);
  const VerdictRow* last_loss = last_where(
      matchup.sizes, [](const VerdictRow& row) { return row.speedup && *row.speedup <= 1; });
  if (last_loss && last_loss->size < sizes.back()) {
    const std::int64_t crossover = *std::upper_bound(sizes.begin(), sizes.end(), last_loss->size);
    const auto place = std::lower_bound(shown.begin(), shown.end(), crossover);
    if (*place != crossover) {
      *std::min(place, shown.end() - 2) = crossover;
    }
  }
  return shown;
}

bool is_chosen(const Matchup& matchup, const SummaryRow& row) {
  const auto verdict = std::lower_bound(
      matchup.sizes.begin(), matchup.sizes.end(), row.size,
      [](const VerdictRow* candidate, std::int64_t size) { return candidate->size < size; });
  return verdict != matchup.sizes.end() && (*verdict)->size == row.size &&
         (row.variant == (*verdict)->cpu_variant || row.variant == (*verdict)->gpu_variant);
}

// Where not all fit: the best of each family, and any that wins or is wrong at a size shown.
std::vector<VariantRows> variants_to_show(std::vector<VariantRows> variants, const Matchup& matchup,
                                          const Keys& sizes, std::size_t most) {
  const auto stands_out = [&](const VariantRows& variant) {
    return last_where(variant.rows, [&](const SummaryRow& row) {
      return std::binary_search(sizes.begin(), sizes.end(), row.size) &&
             (!row.valid || is_chosen(matchup, row));
    });
  };
  if (variants.size() > most) {
    std::erase_if(variants,
                  [&](const auto& one) { return !one.best_of_family && !stands_out(one); });
  }
  if (variants.size() > most) {
    std::stable_partition(variants.begin(), variants.end(), stands_out);
    variants.resize(most);
  }
  return variants;
}

void mark_skips(std::vector<GridCell>& line, const Keys& sizes, const SummaryRow& variant,
                const std::vector<scaling::Skip>& skips) {
  for (const scaling::Skip& skip : skips) {
    const auto place = std::find(sizes.begin(), sizes.end(), skip.size);
    if (place != sizes.end() && skip.variant == variant.variant && skip.task == variant.task &&
        skip.machine == variant.machine) {
      GridCell& cell = line[1 + (place - sizes.begin())];
      if (cell.text == blank) {
        cell = skip.failed() ? GridCell{.text = "failed", .emphasis = Emphasis::bad}
                             : GridCell{"skipped"};
      }
    }
  }
}

std::string cut_note(const std::vector<std::tuple<std::size_t, std::size_t, const char*>>& counts) {
  std::vector<std::string> parts;
  for (const auto& [shown, all, noun] : counts) {
    if (shown < all) {
      parts.push_back(fmt::format("{} of {}", shown, counted(all, noun)));
    }
  }
  return parts.empty() ? "" : fmt::format("Showing {}; the CSV files have all.", listed(parts));
}

void add_note(Grid& grid, std::string note) {
  if (!note.empty()) {
    grid.notes.push_back(std::move(note));
  }
}

template <typename Row>
Rows<Row> of_same_series(const std::vector<Row>& rows, const SummaryRow& sibling) {
  return where(all_of(rows), [&](const Row& row) {
    return row.task == sibling.task && row.machine == sibling.machine &&
           row.base_size == sibling.base_size;
  });
}

}  // namespace

Grid strong_digest(const Matchup& matchup, const std::vector<scaling::Skip>& skips,
                   DigestSize room) {
  const Keys all_sizes = values_of(matchup.cases, &SummaryRow::size);
  const Keys sizes = sizes_to_show(all_sizes, matchup, room.columns);
  const std::vector<VariantRows> all_variants = by_variant(matchup.cases);
  Grid grid = pivot(matchup.title + ": median time by size", "Variant", sizes);
  const SummaryRow* gain_case = last_where(matchup.cases, &SummaryRow::speedup_vs_sequential);
  if (gain_case) {
    grid.columns.push_back({"Speedup"});
    grid.notes.push_back(
        fmt::format("Speedup is over Sequential, at size {}.", size_text(gain_case->size)));
  }

  for (const VariantRows& variant : variants_to_show(all_variants, matchup, sizes, room.rows)) {
    const std::size_t line = grid.rows.size();
    add_line(grid, variant.name(), sizes, variant.rows, &SummaryRow::size, [&](const auto& row) {
      GridCell cell = time_cell(row.time.median, row.valid);
      cell.emphasis = row.valid && is_chosen(matchup, row) ? Emphasis::best : cell.emphasis;
      return cell;
    });
    if (line == grid.rows.size()) {
      continue;
    }
    mark_skips(grid.rows[line], sizes, *variant.rows.front(), skips);
    if (const SummaryRow* gain = last_where(variant.rows, [&](const SummaryRow& row) {
          return gain_case && row.size == gain_case->size;
        })) {
      grid.rows[line].back() = number_cell(gain->speedup_vs_sequential, ratio_text);
    }
  }
  add_note(grid, cut_note({{grid.rows.size(), all_variants.size(), "variant"},
                           {sizes.size(), all_sizes.size(), "size"}}));

  add_line(grid, "GPU speedup", sizes, matchup.sizes, &VerdictRow::size,
           [](const VerdictRow& row) { return number_cell(row.speedup, ratio_text); });
  add_line(grid, "Winner", sizes, matchup.sizes, &VerdictRow::size, [](const VerdictRow& row) {
    return name_cell(row.winner ? winner_name(*row.winner) : "");
  });
  grid.best_means = last_where(matchup.cases, on_gpu) ? "the best CPU and the best GPU variant"
                                                      : "the best variant";
  return grid;
}

Grid weak_digest(const TaskRows<SummaryRow>& task, const scaling::Analysis& analysis,
                 DigestSize room) {
  using scaling::GustafsonRow;
  using scaling::WeakScalingRow;
  const Keys all_sizes = values_of(task.rows, &SummaryRow::size);
  const Keys sizes = thinned(all_sizes, room.columns);
  Grid grid = pivot(task.title + ": weak scaling, median time by size", "Family", sizes);
  add_line(grid, "Workers", sizes, task.rows, &SummaryRow::size,
           [](const SummaryRow& row) { return count_cell(row.workers); });

  const auto efficiencies = of_same_series(analysis.weak_scaling, *task.rows.front());
  const auto families = group_by(task.rows, family_of);
  for (const Rows<SummaryRow>& family : thinned(families, room.rows)) {
    const std::string_view name = family_of(*family.front());
    add_line(grid, name, sizes, family, &SummaryRow::size,
             [](const SummaryRow& row) { return time_cell(row.time.median, row.valid); });
    add_line(grid, "  efficiency", sizes,
             where(efficiencies, [&](const WeakScalingRow& row) { return row.family == name; }),
             &WeakScalingRow::scaled_size,
             [](const WeakScalingRow& row) { return number_cell(row.efficiency, fraction_text); });
  }
  add_line(grid, "Gustafson speedup", sizes, of_same_series(analysis.gustafson, *task.rows.front()),
           &GustafsonRow::scaled_size,
           [](const GustafsonRow& row) { return number_cell(row.strict_speedup, ratio_text); });
  add_note(grid, cut_note({{room.rows, families.size(), "variant group"},
                           {sizes.size(), all_sizes.size(), "size"}}));
  return grid;
}

Grid granularity_digest(const TaskRows<GranularityRow>& task, scaling::Dataset study,
                        DigestSize room) {
  const Keys all_epts = values_of(task.rows, &GranularityRow::ept);
  // With no speedup column there is room for one more.
  Keys epts = thinned(all_epts, room.columns + 1);
  std::reverse(epts.begin(), epts.end());
  Grid grid = pivot(
      fmt::format("{}: {}, median time by elements per thread", task.title, study_title(study)),
      "Variant, size", epts);
  grid.best_means = "the fastest of its row";

  const auto families = thinned(group_by(task.rows, &GranularityRow::family), room.rows);
  std::size_t all_lines = 0;
  for (const Rows<GranularityRow>& family : families) {
    const auto sweeps = group_by(family, &GranularityRow::size);
    all_lines += sweeps.size();
    for (const Rows<GranularityRow>& sweep : thinned(sweeps, room.rows / families.size())) {
      const GranularityRow& best = highest(
          sweep, [](const GranularityRow& row) { return std::pair(row.valid, -row.time.median); });
      add_line(grid, fmt::format("{}, {}", best.family, size_text(best.size)), epts, sweep,
               &GranularityRow::ept, [&](const GranularityRow& row) {
                 GridCell cell = time_cell(row.time.median, row.valid);
                 cell.emphasis = &row == &best && row.valid ? Emphasis::best : cell.emphasis;
                 return cell;
               });
    }
  }
  add_note(grid, cut_note({{grid.rows.size(), all_lines, "sweep"},
                           {epts.size(), all_epts.size(), "setting"}}));
  return grid;
}

}  // namespace gpubench::reporting
