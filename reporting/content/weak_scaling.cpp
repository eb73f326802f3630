#include <fmt/format.h>

#include "reporting/content/charts.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;
using scaling::GustafsonRow;
using scaling::SummaryRow;
using scaling::WeakScalingRow;

constexpr std::size_t most_families = 30;

TableBlock weak_answer(Draft& draft) {
  using Row = WeakScalingRow;
  Rows<Row> widest;
  for (const TaskRows<Row>& task : draft.by_task(all_of(draft.analysis.weak_scaling))) {
    for (const Rows<Row>& kind : group_by(task.rows, &Row::worker_kind)) {
      widest.push_back(&highest(kind, [](const Row& row) {
        return std::tuple(row.efficiency.has_value(), row.workers, -row.median_ms);
      }));
    }
  }
  const auto is_unlikely = [](const Row& row) {
    return row.efficiency > highest_likely_efficiency;
  };
  return tabulate(
      "Weak scaling: the fastest family on the most workers", widest,
      {{"Task", [&](const Row& row) { return text_cell(draft.title_of(row)); }},
       {"Family", &Row::family},
       {"Workers",
        [](const Row& row) {
          return Formatted{counted(row.workers, worker_noun(row)),
                           static_cast<double>(row.workers)};
        }},
       {"Time", as(time_text, &Row::median_ms)},
       {"Efficiency",
        [&](const Row& row) -> Cell {
          return is_unlikely(row) ? Formatted{fraction_text(*row.efficiency) + '?', row.efficiency}
                                  : number_cell(row.efficiency, fraction_text);
        }}},
      {"At 100%, more workers do more work in the same time.",
       last_where(widest, is_unlikely) ? "A ? marks a gain that the workers cannot explain: "
                                         "suspect noise, or a base size too small for the kernel."
                                       : ""});
}

template <typename Row>
Rows<Row> of_same_series(const std::vector<Row>& rows, const SummaryRow& sibling) {
  return where(all_of(rows), [&](const Row& row) {
    return row.task == sibling.task && row.machine == sibling.machine &&
           row.base_size == sibling.base_size;
  });
}

TableBlock weak_times(const TaskRows<SummaryRow>& task, const scaling::Analysis& analysis) {
  Pivot pivot(values_of(task.rows, &SummaryRow::size), "size");
  pivot.add("Workers", task.rows, &SummaryRow::size, &SummaryRow::workers);
  const auto efficiencies = of_same_series(analysis.weak_scaling, *task.rows.front());
  const auto families = group_by(task.rows, family_of);
  for (const Rows<SummaryRow>& family : thinned(families, most_families)) {
    const std::string_view name = family_of(*family.front());
    pivot.add(name, family, &SummaryRow::size,
              [](const SummaryRow& row) { return time_cell(row.time.median, row.valid); });
    pivot.add("  efficiency",
              where(efficiencies, [&](const WeakScalingRow& row) { return row.family == name; }),
              &WeakScalingRow::scaled_size, as(fraction_text, &WeakScalingRow::efficiency));
  }
  pivot.add("Gustafson speedup", of_same_series(analysis.gustafson, *task.rows.front()),
            &GustafsonRow::scaled_size, as(ratio_text, &GustafsonRow::strict_speedup));
  TableBlock block =
      std::move(pivot).finish(task.title + ": weak scaling, median time by size", "Family");
  if (families.size() > most_families) {
    block.notes = {fmt::format("Showing {} of {} families.", most_families, families.size())};
  }
  return block;
}

Figure weak_time_figure(const TaskRows<SummaryRow>& task, Palette& palette) {
  Figure figure{.title = task.title + ": time as the problem grows",
                .x = {"Scaled size", Quantity::count, true},
                .y = {"Median time", Quantity::time, true}};
  for (const Rows<SummaryRow>& family : group_by(where(task.rows, &SummaryRow::valid), family_of)) {
    const std::string_view name = family_of(*family[0]);
    Series& series = figure.series.emplace_back(
        Series{name_text(name), palette.of_family(name, family[0]->device_type)});
    for (const SummaryRow* row : family) {
      series.points.push_back(time_point(row->size, row->time));
    }
  }
  return figure;
}

Figure weak_efficiency_figure(const TaskRows<WeakScalingRow>& task, Palette& palette) {
  Figure figure{.title = task.title + ": weak efficiency",
                .x = {"Threads, devices or ranks", Quantity::count},
                .y = {"Efficiency", Quantity::percent}};
  for (const Rows<WeakScalingRow>& family :
       group_by(where(task.rows, &WeakScalingRow::efficiency), &WeakScalingRow::family)) {
    figure.series.push_back({name_text(family[0]->family),
                             palette.of_family(family[0]->family, family[0]->device_type),
                             points_of(family, &WeakScalingRow::workers,
                                       [](const auto& row) { return 100 * *row.efficiency; })});
  }
  figure.series.push_back(level_line("Ideal", guide_style(Dash::solid), 100, 1,
                                     highest(task.rows, &WeakScalingRow::workers).workers));
  return figure;
}

Figure gustafson_figure(const TaskRows<GustafsonRow>& task, Palette& palette) {
  Figure figure = speedup_figure(task.title + ": Gustafson's law", "Number of threads", "Speedup");
  const Style style = palette.of_family(scaling::parallel_family, DeviceType::Cpu);
  figure.series = {
      {"Parallel over Sequential at the scaled size", style,
       points_of(task.rows, &GustafsonRow::threads, &GustafsonRow::strict_speedup)},
      {"Parallel over Sequential at the base size", variation(style, 1),
       points_of(task.rows, &GustafsonRow::threads, &GustafsonRow::approximate_speedup)},
      ideal_speedup(highest(task.rows, &GustafsonRow::threads).threads)};
  figure.note =
      "Against Sequential at the base size, perfect scaling stays at 1×, because the work grows "
      "with the threads.";
  return figure;
}

}  // namespace

void add_weak_scaling(Draft& draft) {
  const scaling::Analysis& analysis = draft.analysis;
  draft.study = scaling::Study::Weak;
  draft.answer(weak_answer(draft));
  draft.begin_section("Weak scaling",
                      "The problem grows with the workers, so each has the same work.");
  for (const auto& task : draft.by_task(all_of(analysis.weak_scaling))) {
    draft.add(weak_efficiency_figure(task, draft.palette));
  }
  for (const auto& task : draft.by_task(all_of(analysis.gustafson))) {
    draft.add(gustafson_figure(task, draft.palette));
  }
  const auto tasks = draft.by_task(all_of(analysis.weak_summary));
  for (const auto& task : tasks) {
    draft.add(weak_time_figure(task, draft.palette));
  }
  for (const auto& task : tasks) {
    draft.add(weak_times(task, analysis));
  }
}

}  // namespace gpubench::reporting
