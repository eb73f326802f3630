#include "reporting/prose/answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "reporting/prose/answer_tables.hpp"
#include "reporting/prose/caveats.hpp"
#include "reporting/prose/ceilings.hpp"
#include "reporting/prose/prices.hpp"
#include "reporting/prose/warnings.hpp"
#include "scaling/unfinished_runs.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Analysis;
using scaling::Results;
using scaling::Study;
using Lines = std::vector<std::string>;

void append(Lines& lines, Lines more) { std::ranges::move(more, std::back_inserter(lines)); }

Lines unfinished_caveats(const Results& results) {
  const std::vector<scaling::UnfinishedRun> runs = scaling::unfinished_runs(results);
  if (runs.empty()) {
    return {};
  }
  const scaling::UnfinishedRun& last = runs.back();
  return {fmt::format(
      "A {} run is unfinished{}.", study_title(last.dataset),
      last.planned == 0 ? "" : fmt::format(": {} of {} cases are done", last.done, last.planned))};
}

Lines why_no_gpu_ran(const Results& results, const Analysis& analysis) {
  if (last_where(all_of(analysis.summary), on_gpu) != nullptr ||
      last_where(all_of(analysis.crossover_summary), on_gpu) != nullptr) {
    return {};
  }
  Lines reasons;
  // Only the last run that skipped a GPU case: an earlier run's reasons may no longer hold.
  const auto is_on_gpu = [](const scaling::Skip& skip) {
    return skip.device_type == scaling::DeviceType::Gpu;
  };
  const auto last = std::find_if(results.skips.rbegin(), results.skips.rend(), is_on_gpu);
  for (const scaling::Skip& skip : results.skips) {
    const std::string reason = shortened(skip.reason, 140);
    if (is_on_gpu(skip) && skip.run_id == last->run_id &&
        std::ranges::count(reasons, reason) == 0) {
      reasons.push_back(reason);
    }
  }
  if (!reasons.empty()) {
    constexpr std::size_t most_reasons = 2;
    const std::size_t shown = std::min(reasons.size(), most_reasons);
    return {fmt::format(
        "No GPU ran: {}{}.",
        fmt::join(reasons.begin(), reasons.begin() + static_cast<std::ptrdiff_t>(shown), "; and "),
        shown < reasons.size() ? "; skipped.csv has more" : "")};
  }
  if (!analysis.ceilings.empty()) {
    return {};
  }
  return {last_where(all_of(analysis.summary), &scaling::SummaryRow::foreign) != nullptr
              ? "No variant is taken for a GPU; --gpu-variants names those that ran on one."
              : "No variant that was measured ran on a GPU."};
}

/// One line for each kind of caveat, in the words of the first task that has it.
Lines task_caveats(const std::vector<Matchup>& all, const Results& results,
                   const Analysis& analysis) {
  struct Kind {
    std::string fact;
    Lines tasks;
    bool same_words = true;
  };
  std::vector<Kind> kinds;
  std::map<std::size_t, std::size_t> places;
  for (const Matchup& matchup : all) {
    for (const scaling::Caveat& caveat : caveats_of(matchup, results, analysis)) {
      const std::string fact = worded(caveat, has_comparison(matchup)).fact;
      const auto [place, is_new] = places.try_emplace(caveat.index(), kinds.size());
      Kind& kind = is_new ? kinds.emplace_back(Kind{fact}) : kinds[place->second];
      kind.same_words = kind.same_words && fact == kind.fact;
      if (const std::string task = name_text(matchup.task);
          std::ranges::count(kind.tasks, task) == 0) {
        kind.tasks.push_back(task);
      }
    }
  }
  const std::size_t task_count = group_by(all_of(all), &Matchup::task).size();
  Lines lines;
  for (const Kind& kind : kinds) {
    if (task_count == 1 || (kind.same_words && kind.tasks.size() == task_count)) {
      lines.push_back(kind.fact);
    } else if (kind.same_words || kind.tasks.size() == 1) {
      lines.push_back(fmt::format("{}: {}", listed(kind.tasks), kind.fact));
    } else {
      lines.push_back(fmt::format("{}: {} Likewise {}.", kind.tasks.front(), kind.fact,
                                  listed({kind.tasks.begin() + 1, kind.tasks.end()}, 2)));
    }
  }
  return lines;
}

/// A win must not seem to go on where the card may have run out of memory.
Lines wins_that_end_early(const std::vector<Matchup>& all) {
  Lines ends;
  for (const Matchup& matchup : all) {
    const scaling::VerdictRow* const last =
        last_where(matchup.sizes, &scaling::VerdictRow::speedup);
    if (last != nullptr && last->winner == scaling::Winner::Gpu && !matchup.sizes.back()->gpu_ms) {
      ends.push_back(fmt::format("{} above {}", name_text(matchup.task), size_text(last->size)));
    }
  }
  return ends.empty() ? ends : Lines{"Only the CPU has results for " + listed(ends) + '.'};
}

void add_verdict(Answer& answer, const Results& results, const Analysis& analysis) {
  const std::vector<Matchup> all = matchups(analysis);
  if (all.empty()) {
    return;
  }
  if (analysis.ceilings.empty() || std::ranges::any_of(all, has_comparison)) {
    answer.tables.push_back(verdict_table(all, analysis));
  }
  answer.tables.push_back(ceiling_overview(analysis));
  append(answer.findings, price_findings(analysis));
  append(answer.findings, ceiling_findings(analysis));
  append(answer.caveats, why_no_gpu_ran(results, analysis));
  append(answer.caveats, wins_that_end_early(all));
  append(answer.caveats, task_caveats(all, results, analysis));
  append(answer.caveats, ceiling_caveats(analysis));
}

}  // namespace

Answer answer_of(const Results& results, const Analysis& analysis, std::optional<Study> only) {
  Answer answer{.caveats = unfinished_caveats(results)};
  const auto wanted = [only](Study study) { return only.value_or(study) == study; };
  if (!only || *only == Study::Strong) {
    add_verdict(answer, results, analysis);
  }
  if (wanted(Study::Weak)) {
    answer.tables.push_back(weak_table(analysis));
  }
  for (const auto& [study, rows] : analysis.granularity) {
    if (wanted(study.study)) {
      answer.tables.push_back(granularity_table(analysis, study));
    }
  }
  if (wanted(Study::Batch)) {
    answer.tables.push_back(batch_table(analysis));
  }
  if (wanted(Study::Limits)) {
    answer.tables.push_back(limits_summary(results.limits));
  }
  std::erase_if(answer.tables, [](const Grid& grid) { return grid.rows.empty(); });
  for (const Doubt& doubt : run_doubts(results, analysis, only)) {
    answer.caveats.push_back(doubt.fact);
  }
  return answer;
}

}  // namespace gpubench::reporting
