// The most that a card could gain. Each figure reads "at most", so none passes for a measurement.

#include <fmt/format.h>

#include "reporting/content/charts.hpp"
#include "reporting/content/content.hpp"
#include "reporting/content/prices.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Analysis;
using scaling::Card;
using scaling::CeilingRow;
using Task = TaskRows<CeilingRow>;

constexpr std::string_view ceiling_assumptions =
    "A ceiling is the best CPU time over the least time that a card could take: 3 µs to "
    "launch, and then the longer of crossing the bus at its rate in theory (link) and "
    "computing at 1.2 times the maker's peak (arithmetic). It assumes that all of the input "
    "travels, and the usual operation count in native arithmetic.";

TableBlock ceilings_table(const Task& task, const std::vector<Card>& cards) {
  Pivot pivot(values_of(task.rows, &CeilingRow::size), "size");
  pivot.add("Best CPU time", task.rows, &CeilingRow::size, as(time_text, &CeilingRow::cpu_ms));
  for (const Card& card : cards) {
    const Rows<CeilingRow> rows = on_card(task.rows, card.id);
    pivot.add(card.id, rows, &CeilingRow::size, as(ratio_text, &CeilingRow::max_speedup));
    pivot.add(card.id + ", resident", rows, &CeilingRow::size,
              as(ratio_text, &CeilingRow::resident_max_speedup));
  }
  TableBlock block = std::move(pivot).finish(task.title + ": a card's speedup is at most", "Size");
  if (last_where(task.rows, &CeilingRow::resident_max_speedup) != nullptr) {
    block.notes = {"Resident: with the data left on the card."};
  }
  if (!task.rows.back()->least.counts_arithmetic) {
    block.notes.emplace_back("These count no computing, so real speedups are far lower.");
  }
  return block;
}

/// A line for each card: dotted and hollow, unlike any measurement.
Figure ceiling_figure(const Draft& draft, const Task& task) {
  Figure figure = against_size(task.title + ": ceilings", draft.size_label(task.rows.front()->task),
                               "Speedup over the CPU, at most", Quantity::ratio);
  figure.note = "Bounds from makers' figures, not measurements. Real runs lie below them.";
  std::size_t index = 0;
  for (const Rows<CeilingRow>& sizes : group_by(task.rows, &CeilingRow::card)) {
    const std::string& card = sizes.front()->card;
    const Style style = numbered_style(index++);
    figure.series.push_back({name_text(card) + ", at most",
                             {style.colour, style.marker, Dash::dotted, false},
                             points_of(sizes, &CeilingRow::size, &CeilingRow::max_speedup)});
  }
  add_break_even_lines(figure, draft.analysis.what_if, task.rows.front()->size,
                       task.rows.back()->size);
  return figure;
}

std::string figure_text(double value) { return fmt::format("{:g}", value); }

}  // namespace

TableBlock cards_table(std::string title, const std::vector<Card>& cards) {
  return tabulate(std::move(title), all_of(cards),
                  {{"Card", &Card::id},
                   {"Name", [](const Card& card) { return text_cell(name_text(card.name)); }},
                   {"fp32", as(figure_text, &Card::fp32_tflops)},
                   {"fp64", as(figure_text, &Card::fp64_tflops)},
                   {"tf32", as(figure_text, &Card::tf32_tflops)},
                   {"fp16", as(figure_text, &Card::fp16_tflops)},
                   {"GB/s", as(figure_text, &Card::memory_gbps)},
                   {"GB", as(figure_text, &Card::memory_gb)},
                   {"Cache", as(figure_text, &Card::cache_mb)},
                   {"Link", as(figure_text, &Card::link_gbps)}},
                  {"Dense peaks in TFLOP/s; the memory's rate and size; the cache in MB; the "
                   "link to the host in GB/s each way."});
}

void add_ceilings(Draft& draft) {
  const Analysis& analysis = draft.analysis;
  const std::vector<Task> tasks = draft.by_task(all_of(analysis.ceilings));
  if (tasks.empty()) {
    return;
  }
  draft.begin_section("Ceilings", std::string(ceiling_assumptions));
  for (const Task& task : tasks) {
    draft.add(ceiling_figure(draft, task));
  }
  for (const Task& task : tasks) {
    draft.add(ceilings_table(task, analysis.what_if.cards));
  }
  draft.add(cards_table("The cards' figures", analysis.what_if.cards), Detail::full);
}

}  // namespace gpubench::reporting
