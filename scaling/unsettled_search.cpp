#include "scaling/unsettled_search.hpp"

#include <algorithm>

#include "scaling/payoff.hpp"

namespace gpubench::scaling {

bool is_unsettled(const Results& results, const Analysis& analysis, const std::string& task,
                  const std::string& machine) {
  const auto lists_task = [&task](const std::vector<std::string>& tasks) {
    return std::ranges::count(tasks, task) > 0;
  };
  const auto run =
      std::find_if(results.runs.rbegin(), results.runs.rend(), [&](const RunRecord& one) {
        return one.machine.name == machine && lists_task(one.searched_tasks);
      });
  if (run == results.runs.rend()) {
    return false;
  }
  const auto may_yet_pay = [&](const Card& card) {
    std::vector<const EstimateRow*> sizes;
    for (const EstimateRow& row : analysis.estimates) {
      if (row.task == task && row.machine == machine && row.card == card.id) {
        sizes.push_back(&row);
      }
    }
    if (sizes.empty()) {
      return false;
    }
    const CardAnswer found =
        answer_of(sizes, break_even_speedup(analysis.what_if.prices, card.id).value_or(1));
    return found.is_no() && found.may_rise && found.row == sizes.back();
  };
  return lists_task(run->unsettled_tasks) ||
         (lists_task(run->cut_short_tasks) &&
          std::ranges::any_of(analysis.what_if.cards, may_yet_pay));
}

}  // namespace gpubench::scaling
