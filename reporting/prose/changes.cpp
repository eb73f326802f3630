#include "reporting/prose/changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "reporting/prose/groups.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CaseChange;
using scaling::Outcome;

constexpr std::size_t most_named_cases = 10;

bool fails_gate(const CaseChange& change) { return change.outcome <= Outcome::Vanished; }

std::string place_text(const CaseChange& change) {
  std::string text = name_text(change.task);
  if (!change.machine.empty()) {
    text += " on " + name_text(change.machine);
  }
  if (change.dataset != scaling::Study::Strong) {
    text += fmt::format(" ({})", study_title(change.dataset));
  }
  return text;
}

std::string interval_text(const CaseChange& change) {
  return change.ratio ? fmt::format("{} to {}", change_text(change.ratio_interval.low),
                                    change_text(change.ratio_interval.high))
                      : "";
}

GridCell outcome_cell(const CaseChange& change) {
  GridCell cell = name_cell(outcome_name(change.outcome));
  if (fails_gate(change)) {
    cell.emphasis = Emphasis::bad;
  } else if (change.outcome == Outcome::Faster) {
    cell.emphasis = Emphasis::best;
  }
  return cell;
}

std::string outcome_line(const scaling::Comparison& comparison) {
  if (comparison.refusal) {
    return fmt::format("Cannot judge: {}.", *comparison.refusal);
  }
  std::map<Outcome, std::size_t> counts;
  for (const CaseChange& change : comparison.cases) {
    ++counts[change.outcome];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [outcome, count] : counts) {
    parts.push_back(fmt::format("{} {}", whole_text(count), outcome_name(outcome)));
  }
  std::string finding = "No regression in";
  if (comparison.failed()) {
    finding = fmt::format("Regression in {} of", whole_text(comparison.regressions()));
  } else if (const std::size_t undecided = comparison.possible_regressions(); undecided > 0) {
    finding = fmt::format("Cannot rule out a slowdown in {} of", whole_text(undecided));
  }
  return fmt::format("{} {}, at a threshold of {}%: {}.", finding,
                     counted(comparison.cases.size(), "case"), comparison.threshold_percent,
                     fmt::join(parts, ", "));
}

std::string advice_text(const CaseChange& change) {
  if (change.outcome != Outcome::Inconclusive) {
    return "";
  }
  return change.runs_to_decide
             ? fmt::format(" About {} runs a side (--runs {}) would decide.",
                           whole_text(*change.runs_to_decide), *change.runs_to_decide)
             : fmt::format(
                   " Even {} runs a side might not decide; lower the noise, or change --threshold.",
                   whole_text(scaling::most_runs_to_decide));
}

}  // namespace

std::string_view outcome_name(Outcome outcome) {
  switch (outcome) {
    case Outcome::Slower:
      return "slower";
    case Outcome::Invalid:
      return "invalid";
    case Outcome::Vanished:
      return "vanished";
    case Outcome::Inconclusive:
      return "inconclusive";
    case Outcome::Faster:
      return "faster";
    case Outcome::TooFewRuns:
      return "few runs";
    case Outcome::WasInvalid:
      return "was invalid";
    case Outcome::Added:
      return "new";
    case Outcome::Same:
      return "same";
  }
  return {};
}

std::vector<Grid> change_grids(const scaling::Comparison& comparison) {
  std::vector<Grid> grids;
  for (const Rows<CaseChange>& task : group_by(all_of(comparison.cases), [](const auto& change) {
         return std::tie(change.dataset, change.machine, change.task);
       })) {
    Grid& grid = grids.emplace_back(Grid{.title = place_text(*task.front()),
                                         .columns = {{"Variant", Align::left},
                                                     {"Size"},
                                                     {"Old"},
                                                     {"New"},
                                                     {"Change"},
                                                     {"95% interval"},
                                                     {"Result", Align::left}}});
    for (const CaseChange* change : task) {
      grid.rows.push_back({name_cell(change->variant), size_cell(change->size),
                           number_cell(change->old_ms, time_text),
                           number_cell(change->new_ms, time_text),
                           number_cell(change->ratio, change_text),
                           name_cell(interval_text(*change)), outcome_cell(*change)});
    }
  }
  return grids;
}

ChangeSummary change_summary(const scaling::Comparison& comparison) {
  ChangeSummary summary{outcome_line(comparison)};
  Rows<CaseChange> worst = where(all_of(comparison.cases), [](const CaseChange& change) {
    return change.outcome <= Outcome::Inconclusive;
  });
  std::stable_sort(worst.begin(), worst.end(), [](const CaseChange* a, const CaseChange* b) {
    return std::tie(a->outcome, b->ratio) < std::tie(b->outcome, a->ratio);
  });
  worst.resize(std::min(worst.size(), most_named_cases));
  for (const CaseChange* change : worst) {
    summary.worst.push_back(fmt::format(
        "{} {} at size {}: {}{}.{}", place_text(*change), name_text(change->variant),
        size_text(change->size), outcome_name(change->outcome),
        change->ratio
            ? fmt::format(", {} ({})", change_text(*change->ratio), interval_text(*change))
            : "",
        advice_text(*change)));
  }
  return summary;
}

}  // namespace gpubench::reporting
