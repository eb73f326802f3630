// What an answer does not cover: sizes, cards and rows.

#include <algorithm>
#include <utility>

#include "scaling/caveat_rules.hpp"

namespace gpubench::scaling {
namespace {

/// A later search of the task replaces an earlier one's outcome.
bool is_unsettled(const Results& results, const std::string& task, const std::string& machine) {
  bool unsettled = false;
  for (const RunRecord& run : results.runs) {
    if (run.machine.name == machine && std::ranges::count(run.searched_tasks, task) > 0) {
      unsettled = std::ranges::count(run.unsettled_tasks, task) > 0;
    }
  }
  return unsettled;
}

/// A win must not seem to go on where the card may have run out of memory.
void check_win_lasts(const VerdictKey& key, const Verdict& verdict, std::vector<Caveat>& caveats) {
  const VerdictRow* last_compared = nullptr;
  const VerdictRow* last = nullptr;
  for (const VerdictRow& row : verdict.sizes) {
    if (key.covers(row)) {
      last = &row;
      last_compared = row.speedup ? &row : last_compared;
    }
  }
  if (last_compared != nullptr && last_compared->winner == Winner::Gpu && !last->gpu_ms) {
    caveats.emplace_back(caveat::WinEndsEarly{last_compared->size});
  }
}

/// The largest size decides, since the answer speaks of it.
void check_ceilings(const Evidence& evidence, const Analysis& analysis,
                    std::vector<Caveat>& caveats) {
  std::optional<caveat::LooseCeiling> loose;
  bool untuned = false;
  caveat::ExceedsCardMemory too_large;
  std::set<std::string_view> full_cards;
  for (const CeilingRow& row : analysis.ceilings) {
    if (row.task != evidence.key.task || row.machine != evidence.key.machine) {
      continue;
    }
    if (!row.least.fits && full_cards.insert(row.card).second) {
      too_large.cards.emplace_back(row.card, row.size);
    }
    if (evidence.cpu.upper_bound(row.size) == evidence.cpu.end()) {
      untuned = !row.cpu_is_optimised;
      if (!row.least.counts_link || !row.least.counts_arithmetic) {
        loose = {row.least.counts_link, row.least.counts_arithmetic};
      }
    }
  }
  if (loose) {
    caveats.emplace_back(*loose);
  }
  if (untuned) {
    caveats.emplace_back(caveat::UntunedCeiling{});
  }
  if (!too_large.cards.empty()) {
    caveats.emplace_back(std::move(too_large));
  }
}

/// Of the last run that skipped a GPU case: an earlier run's reasons may no longer hold.
std::vector<std::string> reasons_for_no_gpu(const std::vector<Skip>& skips) {
  std::vector<std::string> reasons;
  std::string_view run_id;
  for (const Skip& skip : skips) {
    if (skip.device_type != DeviceType::Gpu) {
      continue;
    }
    if (std::exchange(run_id, skip.run_id) != skip.run_id) {
      reasons.clear();
    }
    if (std::ranges::count(reasons, skip.reason) == 0) {
      reasons.push_back(skip.reason);
    }
  }
  return reasons;
}

}  // namespace

void check_reach(const Evidence& evidence, const Analysis& analysis, std::vector<Caveat>& caveats) {
  if (is_unsettled(*evidence.results, evidence.key.task, evidence.key.machine)) {
    caveats.emplace_back(caveat::UnsettledSearch{});
  }
  check_win_lasts(evidence.key, analysis.verdict, caveats);
  check_ceilings(evidence, analysis, caveats);
}

void check_coverage(const Results& results, const Analysis& analysis,
                    std::vector<ScopedCaveat>& caveats) {
  const auto add = [&caveats](Caveat caveat) {
    caveats.push_back({std::move(caveat), {Study::Strong}});
  };
  std::ranges::for_each(analysis.withheld, add);
  if (!analysis.cases.empty() &&
      std::ranges::count(analysis.cases, DeviceType::Gpu, &SummaryRow::device_type) == 0) {
    caveat::NoGpuRan none{reasons_for_no_gpu(results.skips),
                          std::ranges::any_of(analysis.cases, &SummaryRow::foreign)};
    // Someone who asks for ceilings knows that there is no GPU.
    if (!none.reasons.empty() || analysis.ceilings.empty()) {
      add(std::move(none));
    }
  }
  if (analysis.ceilings.empty() && !analysis.what_if.cards.empty() && analysis.withheld.empty()) {
    add(caveat::NoCeilings{});
  }
  std::ranges::for_each(analysis.excluded, add);
}

}  // namespace gpubench::scaling
