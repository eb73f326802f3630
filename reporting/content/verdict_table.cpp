#include "reporting/content/verdict_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reporting/content/hardware.hpp"

namespace gpubench::reporting {
namespace {

using scaling::VerdictRow;
using scaling::Winner;

constexpr const char* repaid_heading = "Repaid after";

/// "from 512", "only at 64".
std::string winning_sizes(const Rows<VerdictRow>& compared) {
  if (const VerdictRow* first = lasting_win(compared)) {
    return fmt::format("{} {}{}", compared.size() == 1 ? "at" : "from", size_text(first->size),
                       compared.size() > 1 && first == compared.front() ? " or less" : "");
  }
  const auto wins =
      where(compared, [](const VerdictRow& row) { return row.winner == Winner::Gpu; });
  if (wins.empty()) {
    return "never, up to " + size_text(compared.back()->size);
  }
  return (wins.size() == 1 ? "only at " : "not above ") + size_text(wins.back()->size);
}

Cell speedup_cell(const VerdictRow& row) {
  return Formatted{row.winner == Winner::Cpu ? slower_text(*row.speedup) : ratio_text(*row.speedup),
                   row.speedup};
}

Cell repaid_cell(const VerdictRow& row) {
  return row.repaid_after
             ? Formatted{counted(*row.repaid_after, "call"), static_cast<double>(*row.repaid_after)}
             : Cell();
}

enum class Missing : std::uint8_t { Cpu, CommonSize, Gpu, ValidGpu };

Missing what_is_missing(const JudgedTask& task) {
  if (last_where(task.sizes, &VerdictRow::cpu_ms) == nullptr) {
    return Missing::Cpu;
  }
  if (last_where(task.sizes, &VerdictRow::gpu_ms) != nullptr) {
    return Missing::CommonSize;
  }
  return last_where(task.cases, on_gpu) == nullptr ? Missing::Gpu : Missing::ValidGpu;
}

/// A line for each reason.
std::vector<std::string> not_compared_lines(const Rows<JudgedTask>& tasks) {
  constexpr std::array reasons{"there is no valid CPU result", "the sides share no size",
                               "no GPU variant ran", "no GPU result is valid for a verdict"};
  std::vector<std::string> lines;
  for (const Rows<JudgedTask>& alike : group_by(tasks, what_is_missing)) {
    std::vector<std::string> names;
    std::ranges::transform(alike, std::back_inserter(names), &JudgedTask::name);
    lines.push_back(fmt::format("Not compared, since {}: {}.",
                                reasons[static_cast<std::size_t>(what_is_missing(*alike[0]))],
                                listed(names, most_tasks_shown)));
  }
  return lines;
}

Cells comparison_cells(const JudgedTask& task) {
  const VerdictRow& peak = highest(task.compared, &VerdictRow::speedup);
  const Winner winner = task.compared.back()->winner.value_or(Winner::Tie);
  const char* const side = winner == Winner::Gpu ? "GPU" : "CPU";
  return {text_cell(winner == Winner::Tie ? "tie" : side), text_cell(winning_sizes(task.compared)),
          speedup_cell(peak), size_cell(peak.size), repaid_cell(peak)};
}

Cells cpu_cells(const JudgedTask& task) {
  const VerdictRow* const row = last_where(task.sizes, &VerdictRow::cpu_ms);
  if (row == nullptr) {
    return {text_cell("none")};
  }
  return {row->cpu_variant, number_cell(row->cpu_ms, time_text), size_cell(row->size),
          number_cell(ratio_of(row->sequential_ms, row->cpu_ms), ratio_text), repaid_cell(*row)};
}

Cells gpu_cells(const JudgedTask& task) {
  const VerdictRow* const row = last_where(task.sizes, &VerdictRow::gpu_ms);
  if (row == nullptr) {
    return {text_cell("none")};
  }
  return {row->gpu_variant, number_cell(row->gpu_ms, time_text), size_cell(row->size)};
}

/// The answer's table: its title and columns, and a task's cells after its name.
struct Layout {
  std::string title;
  std::vector<std::string> headings;
  Cells (*cells)(const JudgedTask&);
  std::vector<std::string> notes;
};

Layout layout_of(const Draft& draft, bool compared) {
  if (compared) {
    return {
        "Is the GPU worth it?",
        {draft.rows_heading(), "Winner", "The GPU wins", "Top speedup", "At size", repaid_heading},
        comparison_cells,
        {"The winner is at the largest size compared. Speedups are over the best CPU."}};
  }
  const auto any_has = [&draft](auto side_ms) {
    return std::ranges::any_of(draft.tasks, [side_ms](const JudgedTask& task) {
      return last_where(task.sizes, side_ms) != nullptr;
    });
  };
  if (any_has(&VerdictRow::gpu_ms) && !any_has(&VerdictRow::cpu_ms)) {
    return {"The GPU's best, with no CPU to compare",
            {draft.rows_heading(), "Best GPU", "Time", "At size"},
            gpu_cells,
            {}};
  }
  return {"The CPU's best, with no GPU to compare",
          {draft.rows_heading(), "Best CPU", "Time", "At size", "Over Sequential", repaid_heading},
          cpu_cells,
          {}};
}

/// Where the best variants of the two sides differ in it.
std::vector<std::string> equal_precision_lines(const Draft& draft) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> lines;
  for (const auto& [precision, verdict] : draft.analysis.at_equal_precision) {
    std::vector<std::string> outcomes;
    for (const JudgedTask& task : draft.tasks) {
      const Rows<VerdictRow> compared = where(task.own(verdict.sizes), &VerdictRow::speedup);
      if (compared.empty() || !last_where(task.compared, &VerdictRow::differ_in_precision)) {
        continue;
      }
      const scaling::Combination& parameters =
          scaling::facts_of(draft.analysis.tasks, task.key.task).parameters;
      const std::string name = draft.rows_subject().empty() ? task.name : settings_text(parameters);
      const bool wins =
          last_where(compared, [](const VerdictRow& row) { return row.winner == Winner::Gpu; });
      outcomes.push_back((wins ? "wins " + winning_sizes(compared)
                               : "never wins up to " + size_text(compared.back()->size)) +
                         (draft.tasks.size() > 1 ? " for " + name : ""));
    }
    if (!outcomes.empty()) {
      lines.push_back(fmt::format("With both sides in {}, the GPU {}.", name_of(precision),
                                  listed(outcomes, most_named)));
    }
  }
  return lines;
}

}  // namespace

std::string row_title(const Draft& draft, const JudgedTask& task) {
  const bool same_machines = std::ranges::all_of(draft.tasks, [&task](const JudgedTask& other) {
    return other.key.machine == task.key.machine &&
           (other.key.gpu_machine == task.key.gpu_machine || other.compared.empty());
  });
  return draft.row_title(task.key.task,
                         same_machines ? draft.task_title(task.key.task) : task.title);
}

std::string slower_text(double speedup) {
  const double times = 1 / speedup;
  if (times < 2) {
    return ratio_text(times) + " slower";
  }
  return fmt::format("about {}× slower", rough_text(times));
}

const VerdictRow* lasting_win(const Rows<VerdictRow>& compared) {
  const VerdictRow* first = nullptr;
  for (const VerdictRow* row : compared) {
    if (row->winner != Winner::Gpu) {
      first = nullptr;
    } else if (first == nullptr) {
      first = row;
    }
  }
  return first;
}

TableBlock other_comparisons(const Draft& draft) {
  const scaling::Analysis& analysis = draft.analysis;
  std::vector<Cells> rows;
  for (const JudgedTask& task : draft.tasks) {
    const Cell title = text_cell(row_title(draft, task));
    if (const auto* loop = task.crossover(analysis.verdict, scaling::sequential_variant)) {
      rows.push_back({title, text_cell("Against the textbook loop"),
                      text_cell(loop->crossover_size ? "from " + size_text(*loop->crossover_size)
                                                     : "no lasting win"),
                      number_cell(loop->max_speedup, ratio_text)});
    }
    const auto add = [&](std::string_view name, const scaling::Verdict& part) {
      const Rows<VerdictRow> compared = where(task.own(part.sizes), &VerdictRow::speedup);
      if (!compared.empty()) {
        const VerdictRow& peak = highest(compared, &VerdictRow::speedup);
        rows.push_back({title, std::string(name), text_cell(winning_sizes(compared)),
                        speedup_cell(peak), peak.gpu_variant});
      }
    };
    for (const auto& [model, part] : analysis.by_gpu_model) {
      add(model, part);
    }
    for (const auto& [precision, part] : analysis.at_equal_precision) {
      add(fmt::format("Both in {}", name_of(precision)), part);
    }
    add("One GPU", analysis.one_gpu);
    add("Several GPUs", analysis.several_gpus);
  }
  return table_of("Other comparisons",
                  {draft.rows_heading(), "Compared", "The GPU wins", "Top speedup", "With"},
                  std::move(rows));
}

void add_verdict_table(Draft& draft) {
  const bool compared = !draft.tasks.empty() && !draft.tasks.front().compared.empty();
  if (!compared && !draft.analysis.ceilings.empty()) {
    return;  // The cards' table is the answer.
  }
  const Layout layout = layout_of(draft, compared);
  std::vector<Cells> rows;
  Rows<JudgedTask> others;
  for (const JudgedTask& task : draft.tasks) {
    if (compared && task.compared.empty()) {
      others.push_back(&task);
      continue;
    }
    Cells& cells = rows.emplace_back(layout.cells(task));
    cells.insert(cells.begin(), text_cell(row_title(draft, task)));
  }
  TableBlock block = table_of(layout.title, layout.headings, std::move(rows), layout.notes);
  block.subtitle = draft.rows_subject() + sides_text(draft);
  if (block.table.columns().back() == repaid_heading) {
    block.notes.emplace_back(
        "Repaid after: the calls in which the winner saves the time that its prepare took.");
  }
  if (compared && std::ranges::any_of(draft.analysis.cases, [](const scaling::SummaryRow& row) {
        return row.foreign && on_gpu(row);
      })) {
    block.notes.emplace_back("gpubench cannot tell whether imported times include the transfers.");
  }
  draft.answer(std::move(block));
  draft.answer(equal_precision_lines(draft));
  draft.answer(not_compared_lines(others));
}

}  // namespace gpubench::reporting
