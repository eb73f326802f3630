// Several machines side by side, and the slow nodes of a fleet.

#include <fmt/format.h>

#include <cmath>

#include "reporting/content/charts.hpp"
#include "scaling/stragglers.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Straggler;
using scaling::VerdictRow;

constexpr std::size_t most_machines = 200;

Figure machines_figure(const Draft& draft, const Rows<VerdictRow>& task) {
  Figure figure = against_size(draft.task_title(task[0]->task) + ": the best of each machine",
                               draft.size_label(task[0]->task), "Median time", Quantity::time);
  std::size_t index = 0;
  for (const Rows<VerdictRow>& sizes : group_by(task, &VerdictRow::machine)) {
    const std::string machine = name_text(sizes[0]->machine);
    const Style style = numbered_style(index++);
    figure.series.push_back(
        {machine + ", CPU", style, points_of(sizes, &VerdictRow::size, &VerdictRow::cpu_ms)});
    figure.series.push_back({machine + ", GPU", variation(style, 1),
                             points_of(sizes, &VerdictRow::size, &VerdictRow::gpu_ms)});
  }
  return figure;
}

/// The machines that ran one task, the fastest first, at the largest size that most of them ran.
TableBlock machines_table(const Draft& draft, const Rows<VerdictRow>& task) {
  const std::vector<Rows<VerdictRow>> sizes = group_by(task, &VerdictRow::size);
  Rows<VerdictRow> rows = highest(
      all_of(sizes), [](const Rows<VerdictRow>& at) { return std::pair(at.size(), at[0]->size); });
  std::ranges::stable_sort(
      rows, {}, [](const VerdictRow* row) { return std::pair(!row->cpu_ms, row->cpu_ms); });
  const auto over_fastest = [&rows](std::optional<double> VerdictRow::* time) {
    double best = HUGE_VAL;
    for (const VerdictRow* row : rows) {
      best = std::min(best, (row->*time).value_or(best));
    }
    return [time, best](const VerdictRow& row) {
      return number_cell(ratio_of(row.*time, best), ratio_text,
                         row.*time == best ? Emphasis::best : Emphasis::none);
    };
  };
  TableBlock block = tabulate(
      fmt::format("{} at size {}", draft.task_title(rows[0]->task), size_text(rows[0]->size)),
      thinned(rows, most_machines),
      {{"Machine", &VerdictRow::machine},
       {"Best CPU", &VerdictRow::cpu_variant},
       {"CPU time", as(time_text, &VerdictRow::cpu_ms)},
       {"Over the fastest CPU", over_fastest(&VerdictRow::cpu_ms)},
       {"Best GPU", &VerdictRow::gpu_variant},
       {"GPU time", as(time_text, &VerdictRow::gpu_ms)},
       {"Over the fastest GPU", over_fastest(&VerdictRow::gpu_ms)}});
  block.rows = {"machine", std::vector<bool>(block.table.size()), rows.size()};
  return block;
}

void answer_slow_nodes(Draft& draft) {
  const scaling::PeerComparison peers = scaling::compare_peers(draft.results);
  draft.answer(tabulate("Slower than their peers", all_of(peers.stragglers),
                        {{"Node", &Straggler::machine},
                         {"Device", &Straggler::device},
                         {"Task", &Straggler::task},
                         {"Slower by", as(percent_text, &Straggler::percent)}}));
  if (peers.stragglers.empty() && peers.has_fleet) {
    draft.answer(
        {peers.has_peers
             ? fmt::format(
                   "Nothing that ran on several nodes or devices is over {}% slower on one.",
                   scaling::straggler_percent)
             : "There is nothing to compare: no case of the fleet has a result on more than one "
               "node or device."});
  }
}

}  // namespace

void add_machines(Draft& draft) {
  answer_slow_nodes(draft);
  draft.begin_section("Machines compared", "Each machine's best variant, at each size.");
  const Rows<VerdictRow> own = where(all_of(draft.analysis.verdict.sizes),
                                     [](const VerdictRow& row) { return row.gpu_machine.empty(); });
  std::vector<Rows<VerdictRow>> tasks = group_by(own, &VerdictRow::task);
  std::erase_if(tasks,
                [](const auto& task) { return task.front()->machine == task.back()->machine; });
  tasks.resize(std::min(tasks.size(), most_tasks_shown));
  for (const Rows<VerdictRow>& task : tasks) {
    draft.add(machines_figure(draft, task));
  }
  for (const Rows<VerdictRow>& task : tasks) {
    draft.add(machines_table(draft, task), Detail::full);
  }
}

}  // namespace gpubench::reporting
