#pragma once

// A document while it is built, and what each of its sections is built from.

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "reporting/content/cells.hpp"
#include "reporting/content/combinations.hpp"
#include "reporting/content/palette.hpp"
#include "reporting/document/document.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {

/// Past this many pairs of machine and task, the rest are left to the CSV files.
inline constexpr std::size_t most_tasks_shown = 64;
/// Above this, an efficiency is not stated as a fact about the code.
inline constexpr double highest_likely_efficiency = 1.1;

template <typename Row>
struct TaskRows {
  std::string title;  ///< With its precision, and with its machine where there are several.
  std::string name;   ///< The same without the precision, for a sentence.
  Rows<Row> rows;
  std::string place;  ///< What both have after the task: its machine and its base size.
};

/// One task on one machine's CPU, against its own GPUs or against another machine's.
struct JudgedTask {
  scaling::VerdictKey key;
  std::string title;  ///< As in `TaskRows`; these name both machines where they differ.
  std::string name;
  std::string place;
  Rows<scaling::SummaryRow> cases;  ///< By rising size, like the two below.
  Rows<scaling::VerdictRow> sizes;
  Rows<scaling::VerdictRow> compared;  ///< The sizes that have both sides.

  template <typename Row>
  [[nodiscard]] Rows<Row> own(const std::vector<Row>& rows) const {
    return where(all_of(rows), [this](const Row& row) { return key.covers(row); });
  }
  /// Of the best GPU variant against a baseline; null if no size has both.
  [[nodiscard]] const scaling::CrossoverRow* crossover(const scaling::Verdict& verdict,
                                                       std::string_view baseline) const;
};

class Draft {
 public:
  Draft(const scaling::Results& of_results, const scaling::Analysis& of_analysis);

  const scaling::Results& results;
  const scaling::Analysis& analysis;
  std::vector<JudgedTask> tasks;  ///< Those that were compared come first.
  Palette palette;
  Document document;
  scaling::Study study = scaling::Study::Strong;  ///< What the blocks being added are about.

  void begin_section(std::string title, std::string introduction = "");
  // These leave out a block that has nothing to show.
  void add(TableBlock table, Detail detail = Detail::brief);
  void add(Figure figure);
  void answer(TableBlock table);
  void answer(std::vector<std::string> findings);

  /// Cut to suit a sentence, but so that combinations stay apart.
  [[nodiscard]] std::string task_name(std::string_view task) const;
  /// With its precision, where that is known and the name does not end with it: "Sum (fp32)".
  [[nodiscard]] std::string task_title(std::string_view task) const;
  /// Where all the tasks are combinations of one workload's parameters, on one pair of machines, a
  /// table gives only their values, under the parameters' names. Otherwise it gives `title`.
  [[nodiscard]] std::string row_title(std::string_view task, std::string title) const;
  [[nodiscard]] const std::string& rows_heading() const { return rows_heading_; }
  /// "Task: infer. ", where the rows leave that out.
  [[nodiscard]] const std::string& rows_subject() const { return rows_subject_; }
  /// For an axis: "Size (side)", or "Size" where the unit is not known.
  [[nodiscard]] std::string size_label(std::string_view task) const;

  template <typename Row>
  [[nodiscard]] std::string title_of(const Row& row) const {
    return task_title(row.task) + place_of(row.machine, base_size_of(row));
  }

  /// A group for each machine, task and base size, up to `most_tasks_shown`.
  template <typename Row>
  [[nodiscard]] std::vector<TaskRows<Row>> by_task(const Rows<Row>& rows) {
    std::vector<Rows<Row>> groups = group_by(rows, [](const Row& row) {
      return std::tuple(std::string_view(row.machine), std::string_view(row.task),
                        base_size_of(row));
    });
    most_tasks_ = std::max(most_tasks_, groups.size());
    order_combinations(groups);
    groups.resize(std::min(groups.size(), most_tasks_shown));
    std::vector<TaskRows<Row>> titled;
    for (Rows<Row>& group : groups) {
      const Row& first = *group.front();
      const std::string place = place_of(first.machine, base_size_of(first));
      titled.push_back({title_of(first), task_name(first.task) + place, std::move(group), place});
    }
    return titled;
  }

  /// The most groups that `by_task` has found, shown or not.
  [[nodiscard]] std::size_t most_tasks() const { return most_tasks_; }

 private:
  template <typename Row>
  static std::optional<std::int64_t> base_size_of(const Row& row) {
    if constexpr (requires { row.base_size; }) {
      return row.base_size;
    }
    return std::nullopt;
  }

  /// Tasks come in the order of their names, in which length=256 is before length=32.
  template <typename Row>
  void order_combinations(std::vector<Rows<Row>>& groups) const {
    const auto facts = [this](const Rows<Row>& group) -> const scaling::TaskFacts& {
      return scaling::facts_of(analysis.tasks, group.front()->task);
    };
    for (auto first = groups.begin(); first != groups.end();) {
      const auto end = std::find_if(first + 1, groups.end(), [&](const Rows<Row>& group) {
        return facts(group).workload.empty() || facts(group).workload != facts(*first).workload ||
               group.front()->machine != first->front()->machine;
      });
      std::stable_sort(first, end, [&](const Rows<Row>& a, const Rows<Row>& b) {
        return is_before(facts(a).parameters, facts(b).parameters);
      });
      first = end;
    }
  }

  void choose_row_titles();

  /// " on node7 from base 256", or what is needed of that.
  [[nodiscard]] std::string place_of(std::string_view machine,
                                     std::optional<std::int64_t> base_size) const;
  void add_judged_task(const TaskRows<scaling::SummaryRow>& task, const std::string& gpu_machine);

  bool has_several_machines_;
  std::size_t most_tasks_ = 0;
  std::string rows_heading_ = "Task";
  std::string rows_subject_;
};

// Each adds its topic's part of the answer and its section, from the file of its name.

void add_verdict_table(Draft& draft);
void add_winner_maps(Draft& draft);
void add_verdicts(Draft& draft);
void add_card_answers(Draft& draft);
void add_estimates(Draft& draft);
void add_ceilings(Draft& draft);
void add_items(Draft& draft);
void add_prices(Draft& draft);
void add_machines(Draft& draft);
void add_times(Draft& draft);
void add_strong_scaling(Draft& draft);
void add_weak_scaling(Draft& draft);
void add_mpi(Draft& draft);
void add_gpu_phases(Draft& draft);
void add_granularity(Draft& draft);
void add_limits(Draft& draft);
void add_batch(Draft& draft);
void add_appendix(Draft& draft);

}  // namespace gpubench::reporting
