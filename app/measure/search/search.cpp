#include "app/measure/search/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/measure/search/contest.hpp"
#include "app/plan/memory_check.hpp"
#include "app/record/next_step.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

constexpr double forecast_margin = 1.1;

/// One task's way through the sizes.
class SizeSearch {
 public:
  SizeSearch(const Case& first, Contest& contest, const Budget& budget, const Hardware& hardware,
             bool compares_versions)
      : first_(&first),
        contest_(&contest),
        budget_(&budget),
        hardware_(&hardware),
        compares_versions_(compares_versions),
        nearest_([&first](std::size_t size) { return first.workload->sizes.allowed(size); }) {}

  /// `begun` are the sizes that an interrupted run has results at.
  void run(const std::set<std::size_t>& begun) {
    for (const std::size_t size : begun.empty() ? std::set{first_->size} : begun) {
      readings_[size] = contest_->hold_at(size, Ties::accept);
    }
    while (narrows_first(readings_) ? narrow() || grow() : grow() || narrow()) {
    }
    contest_->finish();
  }

  [[nodiscard]] bool is_cut_short() const {
    return growth_lacks_time_ || budget_->ms_to_cutoff() <= 0;
  }

  /// False only where more time could change the answer.
  [[nodiscard]] bool is_settled() const {
    const bool was_cut = budget_->ms_to_cutoff() <= 0;
    const Bracket bracket = crossover_in(readings_);
    const bool is_loose = bracket.cpu_wins && bracket.gpu_wins && !bracket.is_tight();
    const bool needs_narrowing = (was_cut || narrowing_lacks_time_) && is_loose;
    const bool needs_larger = is_cut_short() && !has_levelled_off(readings_);
    return !needs_narrowing && !needs_larger;
  }

  [[nodiscard]] std::string outcome() const {
    const auto [low, high] = clear_crossover_in(readings_);
    std::string finding;
    if (low && high) {
      finding = fmt::format("the GPU starts to win between {} and {}; ", *low, *high);
    } else if (low) {
      finding = fmt::format("the GPU does not win at {}; ", *low);
    } else if (high) {
      finding = fmt::format("the GPU wins all the way down to {}; ", *high);
    }
    return fmt::format("{}: {}the sizes end at {}: {}", first_->workload->name(), finding,
                       readings_.rbegin()->first, why_no_larger_);
  }

 private:
  [[nodiscard]] bool lacks_time_for(std::size_t size) const {
    return forecast_margin * contest_->predicted_cost_ms(size) > budget_->left_ms();
  }

  /// Each of these two measures one more size, and gives false if it cannot.
  bool narrow() {
    const std::optional<std::size_t> size =
        compares_versions_ ? std::nullopt : narrowing_size(readings_, nearest_);
    narrowing_lacks_time_ = size && lacks_time_for(*size);
    if (!size || narrowing_lacks_time_) {
      return false;
    }
    readings_[*size] = contest_->hold_at(*size, Ties::add_rounds);
    return true;
  }

  bool grow() {
    if (!why_no_larger_.empty()) {
      return false;
    }
    why_no_larger_ = is_large_enough(readings_)
                         ? "a run there takes a second or more"
                         : contest_->why_over_after(readings_.rbegin()->first);
    if (!why_no_larger_.empty()) {
      return false;
    }
    const std::optional<std::size_t> size =
        (compares_versions_ ? much_larger_size : larger_size)(readings_, nearest_);
    why_no_larger_ = size ? why_not_at(*size) : "it allows no larger one";
    if (!why_no_larger_.empty()) {
      return false;
    }
    readings_[*size] = contest_->hold_at(*size, Ties::accept);
    return true;
  }

  std::string why_not_at(std::size_t size) {
    const Footprint footprint = first_->at(size).footprint();
    if (const std::string shortage = host_shortage(footprint.total(), *hardware_);
        !shortage.empty()) {
      return fmt::format("{} {}", size, shortage);
    }
    growth_lacks_time_ =
        lacks_time_for(size) && !(compares_versions_ && is_still_trivial(readings_));
    return growth_lacks_time_ ? fmt::format("{} would take longer than --budget leaves", size) : "";
  }

  const Case* first_;
  Contest* contest_;
  const Budget* budget_;
  const Hardware* hardware_;
  bool compares_versions_;
  NearestSize nearest_;
  Readings readings_;
  std::string why_no_larger_;
  bool growth_lacks_time_ = false;
  bool narrowing_lacks_time_ = false;
};

std::set<std::size_t> sizes_begun(const StoredCases& stored, const std::string& task) {
  std::set<std::size_t> sizes;
  for (const auto& [key, result] : stored) {
    if (key.task == task) {
      sizes.insert(key.size);
    }
  }
  return sizes;
}

void store_ending(const std::string& task, const SizeSearch& search, RunWriter& writer) {
  const auto list_if = [&task](bool holds, std::vector<std::string>& tasks) {
    std::erase(tasks, task);
    if (holds) {
      tasks.push_back(task);
    }
  };
  writer.amend([&](scaling::RunRecord& record) {
    list_if(!search.is_settled(), record.unsettled_tasks);
    list_if(search.is_cut_short(), record.cut_short_tasks);
  });
}

}  // namespace

void search_sizes(const Plan& plan, const Protocol& protocol, const SearchLimits& limits,
                  const StoredCases& stored, Recording& recording) {
  const RunContext& context = recording.context();
  double left_ms = 1000 * limits.budget_seconds;
  auto tasks_left = static_cast<double>(plan.searched.size());
  for (const Workload* task : plan.searched) {
    recording.writer().remember(std::string(budget_key), fmt::to_string(limits.budget_seconds));
    const double share_ms = std::max(0.0, left_ms) / tasks_left--;
    if (!context.console->err().is_terminal) {
      context.console->print_aside(
          reporting::printable(fmt::format("Measuring {} at growing sizes, for up to {:.0f} s",
                                           task->name(), share_ms / 1000)) +
          '\n');
    }
    const std::vector<Case> cases = plan.cases_of(*task);
    Budget budget(context.clock, share_ms, !limits.compares_versions);
    Contest contest(cases, protocol, limits.device_memory, stored, recording, budget);
    SizeSearch search(cases.front(), contest, budget, *context.hardware, limits.compares_versions);
    search.run(sizes_begun(stored, task->name()));
    recording.note(search.outcome());
    store_ending(task->name(), search, recording.writer());
    left_ms -= budget.spent_ms();
  }
}

}  // namespace gpubench::app
