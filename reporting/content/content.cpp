#include "reporting/content/content.hpp"

#include "reporting/content/caveats.hpp"
#include "reporting/content/draft.hpp"
#include "reporting/content/hardware.hpp"

namespace gpubench::reporting {
namespace {

/// "Sum and Life: ", or nothing for a caveat that is about all of the tasks or about none.
std::string subject_of(const scaling::ScopedCaveat& caveat, const std::vector<JudgedTask>& tasks) {
  std::vector<std::string> names;
  for (const std::size_t place : caveat.verdicts) {
    const JudgedTask& task = tasks[place];
    const bool needs_machines = std::ranges::count(tasks, task.key.task, [](const auto& other) {
                                  return other.key.task;
                                }) > 1;
    names.push_back(needs_machines ? task.name : name_text(task.key.task));
  }
  return names.empty() || names.size() == tasks.size() ? ""
                                                       : listed(names, most_tasks_shown) + ": ";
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
