// Every variant's time and throughput, by size.

#include <fmt/format.h>

#include "reporting/content/charts.hpp"
#include "reporting/content/hardware.hpp"
#include "reporting/tables/derived_tables.hpp"

namespace gpubench::reporting {
namespace {

using scaling::SummaryRow;
using scaling::VerdictRow;

constexpr std::size_t most_variants = 100;

struct VariantRows {
  Rows<SummaryRow> rows;
  bool best_of_family = false;  ///< The fastest at the largest size at which its family is valid.

  [[nodiscard]] const std::string& name() const { return rows.front()->variant; }
};

/// The CPU's families, then the GPU's.
std::vector<VariantRows> by_variant(const Rows<SummaryRow>& cases) {
  std::vector<Rows<SummaryRow>> families = group_by(cases, family_of);
  std::stable_partition(families.begin(), families.end(),
                        [](const Rows<SummaryRow>& family) { return !on_gpu(*family.front()); });
  std::vector<VariantRows> variants;
  for (const Rows<SummaryRow>& family : families) {
    const SummaryRow& best = highest(family, [](const SummaryRow& row) {
      return std::tuple(row.valid, row.size, -row.time.median);
    });
    for (Rows<SummaryRow>& rows : group_by(family, &SummaryRow::variant)) {
      const bool is_best = rows.front()->variant == best.variant;
      variants.push_back({std::move(rows), is_best});
    }
  }
  return variants;
}

bool is_chosen(const JudgedTask& task, const SummaryRow& row) {
  const auto verdict = std::lower_bound(
      task.sizes.begin(), task.sizes.end(), row.size,
      [](const VerdictRow* candidate, std::int64_t size) { return candidate->size < size; });
  return verdict != task.sizes.end() && (*verdict)->size == row.size &&
         (row.variant == (*verdict)->cpu_variant || row.variant == (*verdict)->gpu_variant);
}

void mark_skips(Pivot& pivot, const SummaryRow& variant, const std::vector<scaling::Skip>& skips) {
  for (const scaling::Skip& skip : skips) {
    if (skip.variant == variant.variant && skip.task == variant.task &&
        skip.machine == variant.machine) {
      if (const auto place = pivot.column_of(skip.size);
          place && pivot.last_row()[*place] == Cell()) {
        pivot.last_row()[*place] =
            skip.failed() ? text_cell("failed", Emphasis::bad) : text_cell("skipped");
      }
    }
  }
}

Cell winner_cell(const VerdictRow& row) {
  return to_cell(row.winner ? winner_name(*row.winner) : "");
}

/// Median time by variant and size.
TableBlock times_table(const Draft& draft, const JudgedTask& task) {
  const auto* crossover = task.crossover(draft.analysis.verdict, scaling::best_cpu);
  Pivot pivot(values_of(task.cases, &SummaryRow::size), "size",
              crossover ? crossover->crossover_size : std::nullopt);
  const auto wins_or_is_wrong = [&task](const VariantRows& variant) {
    return last_where(variant.rows, [&](const SummaryRow& row) {
             return !row.valid || is_chosen(task, row);
           }) != nullptr;
  };
  std::vector<VariantRows> variants = by_variant(task.cases);
  Thinnable rows{.noun = "variant", .in_results = variants.size()};
  if (variants.size() > most_variants) {
    std::stable_partition(variants.begin(), variants.end(), wins_or_is_wrong);
    variants.resize(most_variants);
  }
  const SummaryRow* gain_case = last_where(task.cases, &SummaryRow::speedup_vs_sequential);
  for (const VariantRows& variant : variants) {
    if (!pivot.add(variant.name(), variant.rows, &SummaryRow::size, [&](const SummaryRow& row) {
          return time_cell(row.time.median, row.valid, is_chosen(task, row));
        })) {
      continue;
    }
    rows.preferred.push_back(variant.best_of_family || wins_or_is_wrong(variant));
    mark_skips(pivot, *variant.rows.front(), draft.results.skips);
    if (const SummaryRow* gain = last_where(variant.rows, [&](const SummaryRow& row) {
          return gain_case && row.size == gain_case->size;
        })) {
      pivot.last_row().push_back(number_cell(gain->speedup_vs_sequential, ratio_text));
    }
  }
  const auto add_verdict_row = [&](std::string_view name, auto make_cell) {
    if (pivot.add(name, task.sizes, &VerdictRow::size, make_cell) && gain_case) {
      pivot.last_row().emplace_back(Formatted{});  // Not a missing speedup over Sequential.
    }
  };
  add_verdict_row("GPU speedup", as(ratio_text, &VerdictRow::speedup));
  add_verdict_row("Winner", winner_cell);
  TableBlock block =
      std::move(pivot).finish(task.title + ": median time by size", "Variant", "Speedup");
  block.rows = std::move(rows);
  block.best_means =
      last_where(task.cases, on_gpu) ? "the best CPU and the best GPU variant" : "the best variant";
  if (gain_case) {
    block.notes = {
        fmt::format("Speedup is over Sequential, at size {}.", size_text(gain_case->size))};
  }
  return block;
}

TableBlock winners_table(const JudgedTask& task) {
  const Rows<VerdictRow> sizes = thinned(task.sizes, Pivot::most_keys);
  TableBlock block = tabulate(task.title + ": the best of each side", sizes,
                              {{"Size", its_size},
                               {"Best CPU", &VerdictRow::cpu_variant},
                               {"CPU time", as(time_text, &VerdictRow::cpu_ms)},
                               {"Best GPU", &VerdictRow::gpu_variant},
                               {"GPU time", as(time_text, &VerdictRow::gpu_ms)},
                               {"Speedup", as(ratio_text, &VerdictRow::speedup)},
                               {"Winner", winner_cell}});
  block.rows = {.noun = "size", .in_results = task.sizes.size()};
  // The two ends, and both sides of each change of winner.
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    block.rows.preferred.push_back(i == 0 || i + 1 == sizes.size() ||
                                   sizes[i - 1]->winner != sizes[i]->winner ||
                                   sizes[i + 1]->winner != sizes[i]->winner);
  }
  return block;
}

// A line for each variant, of which the best of each family shows at first.
template <typename MakePoint>
std::vector<Series> variant_series(const Rows<SummaryRow>& cases, Palette& palette,
                                   MakePoint make_point) {
  const std::vector<VariantRows> variants = by_variant(cases);
  std::vector<Series> all(variants.size());
  // The best ask first, and so get the solid lines.
  for (const bool best : {true, false}) {
    for (std::size_t i = 0; i < variants.size(); ++i) {
      if (variants[i].best_of_family == best) {
        all[i] = {.name = name_text(variants[i].name()),
                  .style = palette.of_variant(variants[i].name(), family_of(*variants[i].rows[0]),
                                              variants[i].rows[0]->device_type),
                  .hidden = !best};
      }
    }
  }
  for (std::size_t i = 0; i < variants.size(); ++i) {
    for (const SummaryRow* row : variants[i].rows) {
      all[i].points.push_back(make_point(*row));
    }
  }
  return all;
}

// The highest limit that bounds each side, since several devices together have a higher one.
void add_limit_lines(Figure& figure, const JudgedTask& task, const Rows<SummaryRow>& cases,
                     const scaling::Analysis& analysis) {
  for (const bool gpu : {false, true}) {
    const auto variants = group_by(
        where(cases, [gpu](const SummaryRow& row) { return on_gpu(row) == gpu && !row.imported; }),
        &SummaryRow::variant);
    const auto shares = where(all_of(analysis.limit_shares), [&](const auto& share) {
      return share.task == task.key.task && share.machine == task.key.machine &&
             std::any_of(variants.begin(), variants.end(),
                         [&](const auto& rows) { return rows[0]->variant == share.variant; });
    });
    if (!shares.empty()) {
      figure.series.push_back(level_line(gpu ? "GPU limit" : "CPU limit",
                                         guide_style(gpu ? Dash::dotted : Dash::dashed),
                                         highest(shares, &scaling::LimitShareRow::limit).limit,
                                         cases.front()->size, cases.back()->size));
    }
  }
}

Figure time_figure(Draft& draft, const JudgedTask& task) {
  Figure figure = against_size(task.title + ": time", draft.size_label(task.key.task),
                               "Median time", Quantity::time);
  figure.series =
      variant_series(where(task.cases, &SummaryRow::valid), draft.palette,
                     [](const SummaryRow& row) { return time_point(row.size, row.time); });
  figure.marks = crossover_marks(task, draft.analysis);
  return figure;
}

Figure throughput_figure(Draft& draft, const JudgedTask& task) {
  const Rows<SummaryRow> cases = where(task.cases, &SummaryRow::throughput);
  if (cases.empty()) {
    return {};
  }
  Figure figure = against_size(task.title + ": throughput", draft.size_label(task.key.task),
                               cases[0]->throughput_unit, Quantity::number);
  figure.series = variant_series(cases, draft.palette, [](const SummaryRow& row) {
    const double work = *row.throughput * row.time.median;
    return Point{static_cast<double>(row.size), *row.throughput, work / row.time.median_high,
                 work / row.time.median_low};
  });
  add_limit_lines(figure, task, cases, draft.analysis);
  figure.marks = crossover_marks(task, draft.analysis);
  return figure;
}

}  // namespace

void add_times(Draft& draft) {
  draft.begin_section("Time and throughput",
                      timing_text(draft) + " A chart begins with the best variant of each family.");
  for (const JudgedTask& task : draft.tasks) {
    draft.add(time_figure(draft, task));
    draft.add(throughput_figure(draft, task));
  }
  for (const JudgedTask& task : draft.tasks) {
    const auto searched = where(
        task.cases, [](const SummaryRow& row) { return row.origin == scaling::Origin::Search; });
    // A search is read by its steps, and a sweep by its variants.
    draft.add(times_table(draft, task),
              searched.size() < task.cases.size() ? Detail::brief : Detail::full);
    draft.add(winners_table(task), searched.empty() ? Detail::full : Detail::brief);
  }
}

}  // namespace gpubench::reporting
