// What an answer does not cover: sizes, cards and rows.

#include <algorithm>
#include <utility>

#include "scaling/caveat_rules.hpp"
#include "scaling/payoff.hpp"
#include "scaling/unsettled_search.hpp"

namespace gpubench::scaling {
namespace {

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

using CardSizes = std::vector<const EstimateRow*>;

bool is_too_large(const EstimateRow* row) {
  return !row->least.fits || row->lacks_one_since(WhyNoEstimate::TooLarge);
}

void add_lack_of_estimate(std::optional<caveat::NoEstimate>& lack, const CardSizes& sizes) {
  // A variant that has no array operations is not traced again at larger sizes.
  const auto counted = std::find_if(sizes.rbegin(), sizes.rend(), [](const EstimateRow* row) {
    return !row->lacks_one_since(WhyNoEstimate::NotCounted);
  });
  if (counted == sizes.rend()) {
    lack = caveat::NoEstimate{};
  } else if ((*counted)->lacks_one_since(WhyNoEstimate::LittleModelled)) {
    lack = {.reason = WhyNoEstimate::LittleModelled,
            .modelled_share = (*counted)->problem.counts.value().modelled_share,
            .function = (*counted)->problem.counts.value().unmodelled_function};
  } else if ((*counted)->lacks_one_since(WhyNoEstimate::UnknownPrecision)) {
    lack = caveat::NoEstimate{WhyNoEstimate::UnknownPrecision};
  } else if ((*counted)->lacks_one_since(WhyNoEstimate::UnknownRate)) {
    lack = lack.value_or(caveat::NoEstimate{WhyNoEstimate::UnknownRate});
    lack->cards.push_back((*counted)->card);
  }
}

/// The largest size decides, since the answer speaks of it.
void check_cards(const Evidence& evidence, const Analysis& analysis, std::vector<Caveat>& caveats) {
  std::map<std::string_view, CardSizes> by_card;
  caveat::ExceedsCardMemory too_large;
  for (const EstimateRow& row : analysis.estimates) {
    if (row.task == evidence.key.task && row.machine == evidence.key.machine) {
      CardSizes& sizes = by_card[row.card];
      if (is_too_large(&row) && std::ranges::none_of(sizes, is_too_large)) {
        too_large.cards.emplace_back(row.card, row.size);
      }
      sizes.push_back(&row);
    }
  }
  if (by_card.empty() || evidence.cpu.empty()) {
    return;
  }
  std::optional<caveat::LooseCeiling> loose;
  std::optional<caveat::NoEstimate> lack;
  for (const auto& [card, sizes] : by_card) {
    const CardAnswer found = answer_of(sizes, 1);
    const LeastTime& least = found.row->least;
    if (!found.speedup) {
      add_lack_of_estimate(lack, sizes);
      if (!found.is_no() && !(least.counts_link && least.counts_arithmetic)) {
        loose = {least.counts_link, least.counts_arithmetic};
      }
    }
  }
  const EstimateRow& largest = *by_card.begin()->second.back();
  if (lack) {
    lack->is_own =
        is_own_task(evidence.run_of(*evidence.cpu.rbegin()->second.front()), largest.task);
    caveats.emplace_back(std::move(*lack));
  }
  if (const auto& counts = largest.problem.counts;
      counts && counts->basis == Basis::Declared &&
      !(largest.problem.flops && counts->traffic_bytes)) {
    caveats.emplace_back(caveat::PartlyDeclared{!largest.problem.flops, !counts->traffic_bytes});
  }
  if (loose) {
    caveats.emplace_back(*loose);
  }
  if (!largest.cpu_is_optimised) {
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
  if (is_unsettled(*evidence.results, analysis, evidence.key.task, evidence.key.machine)) {
    caveats.emplace_back(caveat::UnsettledSearch{});
  }
  check_win_lasts(evidence.key, analysis.verdict, caveats);
  check_cards(evidence, analysis, caveats);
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
