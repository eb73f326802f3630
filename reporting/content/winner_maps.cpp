// For a workload with parameters: the winner at each size of each combination.

#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "reporting/content/draft.hpp"

namespace gpubench::reporting {
namespace {

using scaling::VerdictRow;

/// How far a band goes past the first and the last size, so that one size alone shows.
constexpr double band_overhang = 1.2;

/// A band for each run of sizes with one winner. It ends halfway to the next size.
void add_bands(Figure& map, const Rows<VerdictRow>& compared) {
  const auto size_at = [&](std::size_t i) { return static_cast<double>(compared[i]->size); };
  const auto row = static_cast<double>(map.bars.size() - 1);
  double edge = size_at(0) / band_overhang;
  for (std::size_t i = 0; i < compared.size(); ++i) {
    std::vector<Point>& bands = map.series[static_cast<std::size_t>(*compared[i]->winner)].points;
    if (i == 0 || compared[i]->winner != compared[i - 1]->winner) {
      bands.push_back({.x = size_at(i), .y = row, .low = edge});
    }
    edge = bands.back().high = i + 1 < compared.size() ? std::sqrt(size_at(i) * size_at(i + 1))
                                                       : size_at(i) * band_overhang;
  }
}

Figure winner_map(const Draft& draft, const Rows<JudgedTask>& combinations) {
  const auto facts = [&draft](const JudgedTask& task) -> const scaling::TaskFacts& {
    return scaling::facts_of(draft.analysis.tasks, task.key.task);
  };
  const JudgedTask& first = *combinations.front();
  Figure map{
      .title = fmt::format("{}{}: the winner by size and {}", name_text(facts(first).workload),
                           first.place, parameter_names(facts(first).parameters)),
      .note = "A band ends halfway between two sizes that were measured.",
      .x = {draft.size_label(first.key.task), Quantity::count, true},
      // In the order of `Winner`.
      .series = {{"The CPU wins", {"0060A0"}}, {"The GPU wins", {"B84A00"}}, {"A tie", {"767F8E"}}},
      .is_map = true};
  for (const JudgedTask* task : combinations) {
    map.bars.push_back(settings_text(facts(*task).parameters));
    add_bands(map, task->compared);
  }
  return map;
}

}  // namespace

void add_winner_maps(Draft& draft) {
  const auto workload_of = [&draft](const JudgedTask& task) {
    return scaling::facts_of(draft.analysis.tasks, task.key.task).workload;
  };
  const Rows<JudgedTask> compared = where(all_of(draft.tasks), [&](const JudgedTask& task) {
    return !task.compared.empty() && !workload_of(task).empty();
  });
  draft.begin_section("Map");
  for (const Rows<JudgedTask>& combinations : group_by(compared, [&](const JudgedTask& task) {
         return std::tuple(workload_of(task), task.key.machine, task.key.gpu_machine);
       })) {
    draft.add(winner_map(draft, combinations));
  }
}

}  // namespace gpubench::reporting
