#include "reporting/content/draft.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Limit;
using scaling::LimitShareRow;

/// A row for each quantity that bounds a task.
TableBlock limits_answer(const std::vector<Limit>& limits) {
  std::vector<Cells> rows;
  for (const std::string_view quantity :
       {scaling::fp32_limit, scaling::fp64_limit, scaling::memory_limit}) {
    const Rows<Limit> measured = where(
        all_of(limits), [quantity](const Limit& limit) { return limit.quantity == quantity; });
    std::optional<double> cpu;
    std::optional<double> gpu;
    for (const Limit* limit : measured) {
      std::optional<double>& side = limit->device_type == scaling::DeviceType::Gpu ? gpu : cpu;
      side = std::max(side.value_or(0), limit->value);
    }
    if (!measured.empty()) {
      rows.push_back({to_cell(quantity), to_cell(measured.front()->unit), to_cell(cpu),
                      to_cell(gpu), number_cell(ratio_of(gpu, cpu), ratio_text)});
    }
  }
  return table_of("The highest rates measured", {"Quantity", "Unit", "CPU", "GPU", "Ratio"},
                  std::move(rows));
}

TableBlock limits_table(const Rows<Limit>& machine) {
  return tabulate("Limits of " + name_text(machine[0]->machine), machine,
                  // A CPU's model name alone would take half the line.
                  {{"Device", [](const Limit& limit) { return shortened(limit.device, 26); }},
                   {"Quantity", &Limit::quantity},
                   {"Detail", &Limit::detail},
                   {"Measured", &Limit::value},
                   {"Unit", &Limit::unit}});
}

TableBlock limit_shares_table(Draft& draft) {
  using Row = LimitShareRow;
  const auto rank = [](const Row& row) { return std::pair(row.size, row.percent); };
  Rows<Row> rows;
  Rows<Row> best_of_tasks;
  for (const auto& task : draft.by_task(all_of(draft.analysis.limit_shares))) {
    best_of_tasks.push_back(&highest(task.rows, rank));
    for (const Rows<Row>& family : group_by(task.rows, &Row::family)) {
      rows.push_back(&highest(family, rank));
    }
  }
  const bool any_cached = last_where(rows, [](const Row& row) {
                            return row.quantity == scaling::memory_limit && row.percent > 100;
                          }) != nullptr;
  TableBlock block =
      tabulate("The best of each family against its limit, at its largest size", rows,
               {{"Task", [&](const Row& row) { return text_cell(draft.title_of(row)); }},
                {"Variant", &Row::variant},
                {"Size", its_size},
                {"Reached", &Row::throughput},
                {"Limit", &Row::limit},
                {"Unit", &Row::unit},
                {"Share", as(percent_text, &Row::percent)}},
               {any_cached ? "Data that fits in a cache can pass the limit of memory." : ""});
  allow_thinning(block, "row", rows,
                 [&](const Row& row) { return std::ranges::count(best_of_tasks, &row) > 0; });
  return block;
}

}  // namespace

void add_limits(Draft& draft) {
  draft.begin_section("Limits", "The most that the hardware gave, and how near the variants came.");
  draft.add(limit_shares_table(draft));
  draft.study = scaling::Study::Limits;
  draft.answer(limits_answer(draft.results.limits));
  for (const auto& machine :
       thinned(group_by(all_of(draft.results.limits), &Limit::machine), most_tasks_shown)) {
    draft.add(limits_table(machine));
  }
}

}  // namespace gpubench::reporting
