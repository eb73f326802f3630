#include "reporting/prose/answer_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/prose/digests.hpp"
#include "reporting/prose/verdict.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Analysis;
using scaling::VerdictRow;
using scaling::Winner;
using Cells = std::vector<GridCell>;

/// "from 512", "only at 64". The crossover goes by medians, so a tie may lie just beyond it.
std::string winning_sizes(const Rows<VerdictRow>& compared) {
  const auto is_won = [](const VerdictRow* row) { return row->winner == Winner::Gpu; };
  if (is_won(compared.back())) {
    const auto last_not_won = std::find_if_not(compared.rbegin(), compared.rend(), is_won);
    const std::string size = size_text((*last_not_won.base())->size);
    if (compared.size() == 1) {
      return "at " + size;
    }
    return last_not_won == compared.rend() ? "from " + size + " or less" : "from " + size;
  }
  Rows<VerdictRow> wins = compared;
  std::erase_if(wins, std::not_fn(is_won));
  if (wins.empty()) {
    return "never, up to " + size_text(compared.back()->size);
  }
  const std::string last = size_text(wins.back()->size);
  return wins.size() == 1 ? "only at " + last : "not above " + last;
}

Cells comparison_cells(const Matchup& matchup) {
  const Rows<VerdictRow> compared = where(matchup.sizes, &VerdictRow::speedup);
  if (compared.empty()) {
    return {name_cell(""), {"not compared"}, name_cell(""), name_cell("")};
  }
  const VerdictRow& peak = highest(compared, &VerdictRow::speedup);
  const Winner winner = compared.back()->winner.value_or(Winner::Tie);
  const char* const side = winner == Winner::Gpu ? "GPU" : "CPU";
  return {{winner == Winner::Tie ? "tie" : side},
          {winning_sizes(compared)},
          number_cell(peak.speedup, ratio_text),
          size_cell(peak.size)};
}

Cells cpu_cells(const Matchup& matchup) {
  const VerdictRow* const row = last_where(matchup.sizes, &VerdictRow::cpu_ms);
  if (row == nullptr) {
    Cells cells(4, name_cell(""));
    cells.front().text = "none";
    return cells;
  }
  return {name_cell(row->cpu_variant), number_cell(row->cpu_ms, time_text), size_cell(row->size),
          number_cell(
              row->sequential_ms ? std::optional(*row->sequential_ms / *row->cpu_ms) : std::nullopt,
              ratio_text)};
}

std::string machine_text(const std::string& machine) {
  return machine == scaling::unknown_machine ? "an unknown machine" : name_text(machine);
}

GridCell efficiency_cell(std::optional<double> efficiency) {
  GridCell cell = number_cell(efficiency, fraction_text);
  cell.text += efficiency > highest_likely_efficiency ? "?" : "";
  return cell;
}

}  // namespace

bool has_comparison(const Matchup& matchup) {
  return last_where(matchup.sizes, &VerdictRow::speedup) != nullptr;
}

Grid verdict_table(const std::vector<Matchup>& all, const Analysis& analysis) {
  if (all.empty()) {
    return {};
  }
  const bool compared = std::ranges::any_of(all, has_comparison);
  Grid grid{.title = "The CPU's best, with no GPU to compare",
            .columns = {{"Task", Align::left},
                        {"Best CPU", Align::left},
                        {"Time"},
                        {"At size"},
                        {"Over Sequential"}}};
  if (compared) {
    grid = {
        .title = "Is the GPU worth it?",
        .columns = {{"Task", Align::left},
                    {"Winner", Align::left},
                    {"The GPU wins", Align::left},
                    {"Top speedup"},
                    {"At size"}},
        .notes = {"The winner is at the largest size compared. Speedups are over the best CPU."}};
  }
  const Matchup& first = all.front();
  const bool same_machines = std::ranges::all_of(all, [&first](const Matchup& matchup) {
    return matchup.machine == first.machine && matchup.gpu_machine == first.gpu_machine;
  });
  if (same_machines && !first.gpu_machine.empty()) {
    grid.title += fmt::format(" The CPU of {} against the GPU of {}", machine_text(first.machine),
                              machine_text(first.gpu_machine));
  }
  for (const Matchup& matchup : all) {
    Cells cells = compared ? comparison_cells(matchup) : cpu_cells(matchup);
    cells.insert(cells.begin(),
                 {same_machines ? task_title(analysis, matchup.task) : matchup.title});
    grid.rows.push_back(std::move(cells));
  }
  grid.drop_empty_columns();
  return grid;
}

Grid weak_table(const Analysis& analysis) {
  using Row = scaling::WeakScalingRow;
  Grid grid{
      .title = "Weak scaling: the fastest family on the most workers",
      .columns = {
          {"Task", Align::left}, {"Family", Align::left}, {"Workers"}, {"Time"}, {"Efficiency"}}};
  bool any_unlikely = false;
  for (const TaskRows<Row>& task : by_task(analysis, all_of(analysis.weak_scaling))) {
    for (const Rows<Row>& kind : group_by(task.rows, &Row::worker_kind)) {
      const Row& row = highest(kind, [](const Row& candidate) {
        return std::tuple(candidate.efficiency.has_value(), candidate.workers,
                          -candidate.median_ms);
      });
      any_unlikely = any_unlikely || row.efficiency > highest_likely_efficiency;
      grid.rows.push_back(
          {{task.title},
           name_cell(row.family),
           {counted(row.workers, worker_noun(row)), static_cast<double>(row.workers)},
           number_cell(row.median_ms, time_text),
           efficiency_cell(row.efficiency)});
    }
  }
  grid.notes.emplace_back("At 100%, more workers do more work in the same time.");
  if (any_unlikely) {
    grid.notes.emplace_back(
        "? is more than workers explain: noise, or a base too small for the kernel.");
  }
  return grid;
}

Grid granularity_table(const Analysis& analysis, scaling::Dataset study) {
  using Row = scaling::GranularityRow;
  Grid grid{.title = fmt::format("The best elements per thread ({})", study_title(study)),
            .columns = {{"Task", Align::left},
                        {"Family", Align::left},
                        {"Size"},
                        {"Elements"},
                        {"Time"},
                        {"Gain"}},
            .notes = {"The gain is over the most elements per thread, at the largest size."}};
  const auto rows = analysis.granularity.find(study);
  if (rows == analysis.granularity.end()) {
    return grid;
  }
  for (const TaskRows<Row>& task : by_task(analysis, all_of(rows->second))) {
    const Row& best = highest(task.rows, [](const Row& row) {
      return std::tuple(row.valid, row.size, -row.time.median);
    });
    grid.rows.push_back({{task.title},
                         name_cell(best.family),
                         size_cell(best.size),
                         count_cell(best.ept),
                         time_cell(best.time.median, best.valid),
                         number_cell(best.speedup, ratio_text)});
  }
  return grid;
}

Grid batch_table(const Analysis& analysis) {
  using Row = scaling::BatchRow;
  const std::vector<TaskRows<Row>> runs = by_run(analysis.batches);
  if (runs.empty()) {
    return {};
  }
  Grid grid{.title = runs.back().title + ": each variant at its best",
            .columns = {{"Variant", Align::left},
                        {"Policy", Align::left},
                        {"Slots"},
                        {"Done"},
                        {"Jobs/s"},
                        {"Of the best"}}};
  const auto rate = [](const Row& row) { return row.valid ? row.jobs_per_second : std::nullopt; };
  const std::optional<double> top = rate(highest(runs.back().rows, rate));
  for (const Rows<Row>& variant : group_by(runs.back().rows, &Row::variant)) {
    const Row& best = highest(variant, rate);
    const std::optional<double> own = rate(best);
    grid.rows.push_back(
        {name_cell(best.variant), name_cell(best.policy), count_cell(best.jobs_per_gpu),
         count_cell(best.completed), number_cell(own, number_text),
         number_cell(own && top > 0 ? std::optional(*own / *top) : std::nullopt, fraction_text)});
  }
  grid.drop_empty_columns();
  return grid;
}

Grid limits_summary(const std::vector<scaling::Limit>& limits) {
  using scaling::Limit;
  Grid grid{
      .title = "The highest rates measured",
      .columns = {{"Quantity", Align::left}, {"Unit", Align::left}, {"CPU"}, {"GPU"}, {"Ratio"}}};
  for (const std::string_view quantity :
       {scaling::fp32_limit, scaling::fp64_limit, scaling::memory_limit}) {
    const Rows<Limit> rows = where(
        all_of(limits), [quantity](const Limit& limit) { return limit.quantity == quantity; });
    if (rows.empty()) {
      continue;
    }
    std::optional<double> cpu;
    std::optional<double> gpu;
    for (const Limit* limit : rows) {
      std::optional<double>& side = limit->device_type == scaling::DeviceType::Gpu ? gpu : cpu;
      side = std::max(side.value_or(0), limit->value);
    }
    grid.rows.push_back(
        {name_cell(quantity), name_cell(rows.front()->unit), number_cell(cpu, number_text),
         number_cell(gpu, number_text),
         number_cell(gpu && cpu > 0 ? std::optional(*gpu / *cpu) : std::nullopt, ratio_text)});
  }
  grid.drop_empty_columns();
  return grid;
}

}  // namespace gpubench::reporting
