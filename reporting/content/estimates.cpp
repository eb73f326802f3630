// What a card would likely gain at each size. Every title says that it is an estimate.

#include <fmt/format.h>

#include "reporting/content/charts.hpp"
#include "reporting/content/prices.hpp"

namespace gpubench::reporting {
namespace {

using scaling::EstimateRow;
using EstimatedTask = TaskRows<EstimateRow>;

constexpr std::string_view estimate_method =
    "An estimate adds the time to start a call, to copy its data both ways, and the longest of "
    "launching its operations, moving its bytes through the card's memory, and computing. The "
    "rates are those that others measured on real cards. The range is up to a factor of three "
    "each way, and never passes the ceiling.";

scaling::Range speedup_of(const EstimateRow& row) {
  return row.estimate()->travelling.speedup_over(row.cpu_ms);
}

std::string rough_ratio_text(double ratio) { return rough_text(ratio) + "×"; }

TableBlock estimates_table(const EstimatedTask& task, const std::vector<scaling::Card>& cards) {
  Pivot pivot(values_of(task.rows, &EstimateRow::size), "size");
  pivot.add("Operations", task.rows, &EstimateRow::size, [](const EstimateRow& row) {
    return number_cell(row.problem.counts.value().operations, [](double count) {
      return whole_text(static_cast<std::uint64_t>(std::min(count, 1e18)));
    });
  });
  for (const scaling::Card& card : cards) {
    const Rows<EstimateRow> rows = on_card(task.rows, card.id);
    pivot.add(card.id, rows, &EstimateRow::size,
              as(rough_ratio_text, [](const EstimateRow& row) { return speedup_of(row).likely; }));
    pivot.add(card.id + ", resident", rows, &EstimateRow::size,
              as(rough_ratio_text, [](const EstimateRow& row) {
                return row.estimate()->resident.speedup_over(row.cpu_ms).likely;
              }));
  }
  return std::move(pivot).finish(task.title + ": a card's estimated speedup", "Size");
}

/// Dashed and hollow, unlike any measurement.
Figure estimate_figure(const Draft& draft, const EstimatedTask& task) {
  Figure figure =
      against_size(task.title + ": estimates", draft.size_label(task.rows.front()->task),
                   "Estimated speedup over the CPU", Quantity::ratio);
  figure.note = "Estimates, not measurements. Each bar is an estimate's range.";
  std::size_t index = 0;
  for (const scaling::Card& card : draft.analysis.what_if.cards) {
    const Style style = numbered_style(index++);
    Series& series = figure.series.emplace_back(Series{
        name_text(card.id) + ", estimated", {style.colour, style.marker, Dash::dashed, false}});
    for (const EstimateRow* row : on_card(task.rows, card.id)) {
      const scaling::Range speedup = speedup_of(*row);
      series.points.push_back(
          {static_cast<double>(row->size), speedup.likely, speedup.low, speedup.high});
    }
  }
  add_break_even_lines(figure, draft.analysis.what_if, task.rows.front()->size,
                       task.rows.back()->size);
  return figure;
}

}  // namespace

void add_estimates(Draft& draft) {
  const std::vector<EstimatedTask> tasks =
      draft.by_task(where(all_of(draft.analysis.estimates),
                          [](const EstimateRow& row) { return row.estimate() != nullptr; }));
  draft.begin_section("Estimates", std::string(estimate_method));
  for (const EstimatedTask& task : tasks) {
    draft.add(estimate_figure(draft, task));
  }
  for (const EstimatedTask& task : tasks) {
    draft.add(estimates_table(task, draft.analysis.what_if.cards));
  }
}

}  // namespace gpubench::reporting
