#include "reporting/content/draft.hpp"

#include <fmt/format.h>

#include <set>

#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::SummaryRow;
using scaling::VerdictRow;

constexpr std::size_t most_gpu_machines = 8;

/// Not counting those that only bring a GPU's rows.
bool has_several_machines(const scaling::Analysis& analysis) {
  std::set<std::string_view> machines;
  // Rows are in order of machine, so the two ends tell.
  const auto add_ends = [&](const auto& rows) {
    if (!rows.empty()) {
      machines.insert({rows.front()->machine, rows.back()->machine});
    }
  };
  add_ends(where(all_of(analysis.cases), std::not_fn(&SummaryRow::imported)));
  add_ends(all_of(analysis.weak_summary));
  for (const auto& [dataset, rows] : analysis.granularity) {
    add_ends(all_of(rows));
  }
  return machines.size() > 1;
}

/// Before the list of tasks is cut, so that a cut never hides a comparison for a task with none.
Rows<SummaryRow> compared_first(const scaling::Analysis& analysis) {
  std::set<std::pair<std::string_view, std::string_view>> compared;
  for (const VerdictRow* row : where(all_of(analysis.verdict.sizes), &VerdictRow::speedup)) {
    compared.insert({row->machine, row->task});
  }
  Rows<SummaryRow> rows = where(all_of(analysis.cases), std::not_fn(&SummaryRow::imported));
  std::stable_partition(rows.begin(), rows.end(), [&](const SummaryRow* row) {
    return compared.contains({row->machine, row->task});
  });
  return rows;
}

}  // namespace

const scaling::CrossoverRow* JudgedTask::crossover(const scaling::Verdict& verdict,
                                                   std::string_view baseline) const {
  return last_where(own(verdict.crossovers), [&](const scaling::CrossoverRow& row) {
    return row.baseline == baseline && row.gpu_variant == scaling::best_gpu;
  });
}

Draft::Draft(const scaling::Results& of_results, const scaling::Analysis& of_analysis)
    : results(of_results),
      analysis(of_analysis),
      has_several_machines_(has_several_machines(analysis)) {
  for (const TaskRows<SummaryRow>& task : by_task(compared_first(analysis))) {
    const Rows<VerdictRow> sizes = where(all_of(analysis.verdict.sizes), [&](const auto& row) {
      return row.task == task.rows[0]->task && row.machine == task.rows[0]->machine;
    });
    if (sizes.empty()) {
      add_judged_task(task, "");
    }
    for (const auto& against :
         thinned(group_by(sizes, &VerdictRow::gpu_machine), most_gpu_machines)) {
      add_judged_task(task, against.front()->gpu_machine);
    }
  }
  std::stable_partition(tasks.begin(), tasks.end(),
                        [](const JudgedTask& task) { return !task.compared.empty(); });
  choose_row_titles();
}

void Draft::choose_row_titles() {
  if (tasks.empty()) {
    return;
  }
  const scaling::VerdictKey& key = tasks.front().key;
  const scaling::TaskFacts& first = scaling::facts_of(analysis.tasks, key.task);
  const auto is_alike = [&](const JudgedTask& task) {
    const scaling::TaskFacts& facts = scaling::facts_of(analysis.tasks, task.key.task);
    return facts.workload == first.workload &&
           parameter_names(facts.parameters) == parameter_names(first.parameters) &&
           task.key.machine == key.machine && task.key.gpu_machine == key.gpu_machine;
  };
  if (!first.workload.empty() && std::ranges::all_of(tasks, is_alike)) {
    rows_heading_ = parameter_names(first.parameters);
    rows_subject_ = fmt::format("Task: {}. ", name_text(first.workload));
  }
}

std::string Draft::row_title(std::string_view task, std::string title) const {
  return rows_subject_.empty()
             ? std::move(title)
             : parameter_values(scaling::facts_of(analysis.tasks, task).parameters);
}

void Draft::add_judged_task(const TaskRows<SummaryRow>& task, const std::string& gpu_machine) {
  const SummaryRow& first = *task.rows.front();
  JudgedTask judged{
      {first.task, first.machine, gpu_machine}, task.title, task.name, task.place, task.rows};
  if (!gpu_machine.empty()) {
    judged.place = fmt::format(", CPU of {} against GPU of {}", name_text(first.machine),
                               name_text(gpu_machine));
    judged.title = task_title(first.task) + judged.place;
    judged.name = task_name(first.task) + judged.place;
    judged.cases = where(all_of(analysis.cases), [&](const SummaryRow& row) {
      return row.task == first.task &&
             (on_gpu(row) ? row.machine == gpu_machine
                          : row.machine == first.machine && !row.imported);
    });
  }
  std::ranges::stable_sort(judged.cases, {}, [](const SummaryRow* row) { return row->size; });
  judged.sizes = judged.own(analysis.verdict.sizes);
  judged.compared = where(judged.sizes, &VerdictRow::speedup);
  tasks.push_back(std::move(judged));
}

void Draft::begin_section(std::string title, std::string introduction) {
  document.sections.push_back({std::move(title), std::move(introduction)});
}

void Draft::add(TableBlock table, Detail detail) {
  if (!table.table.empty()) {
    document.sections.back().blocks.push_back({std::move(table), detail, study});
  }
}

void Draft::add(Figure figure) {
  figure = trimmed(std::move(figure));
  if (!figure.series.empty()) {
    document.sections.back().blocks.push_back({std::move(figure), Detail::full, study});
  }
}

void Draft::answer(TableBlock table) {
  if (!table.table.empty()) {
    document.answer.push_back({std::move(table), Detail::brief, study});
  }
}

void Draft::answer(std::vector<std::string> findings) {
  if (!findings.empty()) {
    document.answer.push_back({ListBlock{std::move(findings)}, Detail::brief, study});
  }
}

std::string Draft::task_name(std::string_view task) const {
  const scaling::TaskFacts& facts = scaling::facts_of(analysis.tasks, task);
  return facts.workload.empty()
             ? name_text(task)
             : fmt::format("{}[{}]", name_text(facts.workload), settings_text(facts.parameters));
}

std::string Draft::task_title(std::string_view task) const {
  const auto precision = scaling::facts_of(analysis.tasks, task).precision;
  const bool needs_tag = precision && !lower_case(std::string(task)).ends_with(name_of(*precision));
  return task_name(task) + (needs_tag ? fmt::format(" ({})", name_of(*precision)) : "");
}

std::string Draft::size_label(std::string_view task) const {
  const std::string& unit = scaling::facts_of(analysis.tasks, task).size_unit;
  return unit.empty() ? "Size" : fmt::format("Size ({})", name_text(unit));
}

std::string Draft::place_of(std::string_view machine, std::optional<std::int64_t> base_size) const {
  return (has_several_machines_ ? " on " + name_text(machine) : "") +
         (base_size ? fmt::format(" from base {}", *base_size) : "");
}

}  // namespace gpubench::reporting
