// The items that a person's own workload handles in a second, and what a million of them cost.

#include <fmt/format.h>

#include <cmath>

#include "reporting/content/prices.hpp"
#include "reporting/content/verdict_table.hpp"

namespace gpubench::reporting {
namespace {

using scaling::VerdictRow;

/// The prices for an hour that a person gave.
struct SidePrices {
  std::optional<double> cpu;
  std::optional<double> gpu;
};

std::string rate_text(double per_second) {
  return per_second < 999.5e3   ? number_text(per_second)
         : per_second < 999.5e6 ? number_text(per_second / 1e6) + " M"
                                : number_text(per_second / 1e9) + " G";
}

/// Money reads badly with an exponent.
std::string cost_text(double cost) {
  if (cost <= 0 || cost >= 1e-4) {
    return number_text(cost);
  }
  return fmt::format("{:.{}f}", cost, 2 - static_cast<int>(std::floor(std::log10(cost))));
}

std::vector<std::string> item_headings() {
  return {"CPU items/s", "GPU items/s", "CPU cost", "GPU cost"};
}

Cells item_cells(const VerdictRow& row, const SidePrices& prices) {
  const auto cpu = scaling::items_per_second(row.items, row.cpu_ms);
  const auto gpu = scaling::items_per_second(row.items, row.gpu_ms);
  return {number_cell(cpu, rate_text), number_cell(gpu, rate_text),
          number_cell(scaling::cost_of_million(cpu, prices.cpu), cost_text),
          number_cell(scaling::cost_of_million(gpu, prices.gpu), cost_text)};
}

bool has_items(const VerdictRow& row) { return row.items > 0; }

TableBlock largest_sizes_table(const Draft& draft, const SidePrices& prices) {
  std::vector<Cells> rows;
  std::vector<std::string> notes;
  for (const JudgedTask& task : draft.tasks) {
    const VerdictRow* const largest =
        last_where(task.compared.empty() ? task.sizes : task.compared, has_items);
    if (largest == nullptr) {
      continue;
    }
    if (largest->items == static_cast<double>(largest->size)) {
      notes = {"A call of size n counts as n items, unless the workload defines items(n)."};
    }
    Cells& cells = rows.emplace_back(item_cells(*largest, prices));
    cells.insert(cells.begin(), {text_cell(row_title(draft, task)), size_cell(largest->size)});
    const auto cost = prices.cpu && prices.gpu
                          ? scaling::gpu_cost_of(task.sizes, *prices.gpu / *prices.cpu)
                          : std::nullopt;
    cells.push_back(cost ? cheaper_cell(*cost) : Cell());
  }
  std::vector<std::string> headings = item_headings();
  headings.insert(headings.begin(), {draft.rows_heading(), "Size"});
  headings.emplace_back("GPU cheaper");
  return table_of(prices.cpu ? "The cost of a million items, at the largest size"
                             : "Items a second, at the largest size",
                  headings, std::move(rows), std::move(notes));
}

/// For the cards of --what-if that have a price, at each task's largest size with an estimate.
TableBlock card_costs_table(const Draft& draft) {
  std::vector<Cells> rows;
  for (const JudgedTask& task : draft.tasks) {
    for (const scaling::Card& card : draft.analysis.what_if.cards) {
      const std::optional<double> price = scaling::price_of(draft.analysis.what_if.prices, card.id);
      const scaling::EstimateRow* const row =
          last_where(all_of(draft.analysis.estimates), [&](const scaling::EstimateRow& one) {
            return one.task == task.key.task && one.machine == task.key.machine &&
                   one.card == card.id && one.estimate() != nullptr && one.problem.items > 0;
          });
      if (row == nullptr || !price) {
        continue;
      }
      const auto cost = [&](double ms) {
        return cost_text(
            scaling::cost_of_million(scaling::items_per_second(row->problem.items, ms), price)
                .value());
      };
      const scaling::Range& ms = row->estimate()->travelling.ms;
      rows.push_back({text_cell(row_title(draft, task)), size_cell(row->size),
                      text_cell(name_text(card.id)), text_cell(cost(ms.likely)),
                      text_cell(fmt::format("{}–{}", cost(ms.low), cost(ms.high)))});
    }
  }
  return table_of("The estimated cost of a million items on a card",
                  {draft.rows_heading(), "Size", "Card", "Likely cost", "Range"}, std::move(rows));
}

TableBlock every_size_table(const JudgedTask& task, const SidePrices& prices) {
  std::vector<Cells> rows;
  for (const VerdictRow* row : thinned(where(task.sizes, has_items), most_table_rows)) {
    Cells& cells = rows.emplace_back(item_cells(*row, prices));
    cells.insert(cells.begin(), size_cell(row->size));
  }
  std::vector<std::string> headings = item_headings();
  headings.insert(headings.begin(), "Size");
  return table_of(fmt::format("{}: items", task.title), headings, std::move(rows));
}

}  // namespace

void add_items(Draft& draft) {
  const std::vector<scaling::Price>& given = draft.analysis.what_if.prices;
  const SidePrices prices{scaling::price_of(given, scaling::priced_cpu),
                          scaling::price_of(given, scaling::priced_gpu)};
  draft.begin_section("Items", prices.cpu ? "A cost is that of a million items, with that side's "
                                            "best variant kept busy."
                                          : "Of each side's best variant.");
  if (prices.cpu) {
    draft.answer(largest_sizes_table(draft, prices));
    draft.answer(card_costs_table(draft));
  } else {
    draft.add(largest_sizes_table(draft, prices));
  }
  for (const JudgedTask& task : draft.tasks) {
    draft.add(every_size_table(task, prices), Detail::appendix);
  }
}

}  // namespace gpubench::reporting
