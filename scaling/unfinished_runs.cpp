#include "scaling/unfinished_runs.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace gpubench::scaling {

std::vector<UnfinishedRun> unfinished_runs(const Results& results) {
  std::map<std::string_view, std::set<CaseKey>> done;  // By run.
  std::vector<const RunRecord*> runs;
  for (const RunRecord& run : results.runs) {
    if (!run.finished && run.origin != Origin::GpuResults) {
      runs.push_back(&run);
      done.try_emplace(run.id);
    }
  }
  const auto add = [&done](std::string_view run_id, const auto& rows) {
    if (const auto run = done.find(run_id); run != done.end()) {
      run->second.insert({rows.task, rows.variant, rows.size});
    }
  };
  for (const auto& [study, saved] : results.studies) {
    for (const CaseSamples& measured : saved.cases) {
      add(measured.run_id, measured);
    }
  }
  for (const Skip& skip : results.skips) {
    add(skip.run_id, skip);
  }

  std::vector<UnfinishedRun> unfinished;
  for (const RunRecord* run : runs) {
    UnfinishedRun& found =
        unfinished.emplace_back(UnfinishedRun{run->time, run->machine.name, run->dataset()});
    // A case names only the last run that added to it, so the notes complete the count.
    for (const CaseNote& note : run->case_notes) {
      add(run->id, note);
    }
    if (can_resume(run->dataset()) && run->study != Study::Batch && run->searched_tasks.empty()) {
      found.planned = run->plan.size();
      found.done = std::min(found.planned, done.at(run->id).size());
    }
  }
  return unfinished;
}

}  // namespace gpubench::scaling
