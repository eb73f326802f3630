#include "reporting/content/content.hpp"

#include "reporting/content/caveats.hpp"
#include "reporting/content/draft.hpp"
#include "reporting/content/hardware.hpp"

namespace gpubench::reporting {
namespace {

/// "Sum and Life on node7: ", or nothing for a caveat that is about all of the tasks or about none.
std::string subject_of(const scaling::ScopedCaveat& caveat, const std::vector<JudgedTask>& tasks) {
  if (caveat.verdicts.empty() || caveat.verdicts.size() == tasks.size()) {
    return "";
  }
  const auto task_name = [](const JudgedTask& task) { return task.key.task; };
  Rows<JudgedTask> affected;
  for (const std::size_t place : caveat.verdicts) {
    affected.push_back(&tasks[place]);
  }
  std::vector<std::string> names;
  for (const Rows<JudgedTask>& machines : group_by(affected, task_name)) {
    const std::string& task = machines.front()->key.task;
    if (std::ssize(machines) == std::ranges::count(tasks, task, task_name)) {
      names.push_back(name_text(task));
    } else {
      std::ranges::transform(machines, std::back_inserter(names), &JudgedTask::name);
    }
  }
  return listed(names, most_tasks_shown) + ": ";
}

void add_caveats(Draft& draft) {
  std::vector<scaling::VerdictKey> verdicts;
  std::ranges::transform(draft.tasks, std::back_inserter(verdicts), &JudgedTask::key);
  std::vector<scaling::ScopedCaveat> caveats = all_caveats(draft.results, draft.analysis, verdicts);
  if (draft.most_tasks() > most_tasks_shown) {
    caveats.push_back({scaling::caveat::TasksNotShown{most_tasks_shown, draft.most_tasks()}});
  }
  for (const scaling::ScopedCaveat& caveat : caveats) {
    const bool compared =
        !caveat.verdicts.empty() && !draft.tasks[caveat.verdicts.front()].compared.empty();
    draft.document.caveats.emplace_back(worded(caveat, compared))
        .fact.insert(0, subject_of(caveat, draft.tasks));
  }
}

}  // namespace

Document document_of(const scaling::Results& results, const scaling::Analysis& analysis) {
  Draft draft(results, analysis);
  draft.document = {"verdict", "When is a GPU worth it?", origin_text(results)};
  for (const auto add_topic :
       {add_verdict_table, add_verdicts, add_ceilings, add_prices, add_machines, add_times,
        add_strong_scaling, add_weak_scaling, add_mpi, add_gpu_phases, add_granularity, add_limits,
        add_batch, add_appendix, add_caveats}) {
    draft.study = scaling::Study::Strong;
    add_topic(draft);
  }
  std::erase_if(draft.document.sections,
                [](const Section& section) { return section.blocks.empty(); });
  return std::move(draft.document);
}

}  // namespace gpubench::reporting
