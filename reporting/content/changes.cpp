// The document of --compare.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "reporting/content/caveats.hpp"
#include "reporting/content/cells.hpp"
#include "reporting/content/content.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CaseChange;
using scaling::Outcome;
using scaling::Pairing;

constexpr std::size_t most_named_cases = 10;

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

std::optional<double> new_over_old(const CaseChange& change) {
  return change.time ? std::optional(change.time->ratio) : std::nullopt;
}

std::string interval_text(const CaseChange& change) {
  return change.time ? fmt::format("{} to {}", change_text(change.time->interval.low),
                                   change_text(change.time->interval.high))
                     : "";
}

bool was_measured_apart(const CaseChange& change) {
  return change.time && change.time->pairing == Pairing::None;
}

Cell outcome_cell(const CaseChange& change) {
  const Emphasis if_passed = change.outcome == Outcome::Faster ? Emphasis::best : Emphasis::none;
  return text_cell(std::string(outcome_name(change.outcome)),
                   change.outcome <= Outcome::StillInvalid ? Emphasis::bad : if_passed);
}

std::string advice_text(const CaseChange& change) {
  if (change.outcome != Outcome::Inconclusive || was_measured_apart(change)) {
    return "";
  }
  const bool by_rounds = change.time->pairing == Pairing::Rounds;
  if (!change.pairs_to_decide) {
    return fmt::format(" Even {} {} might not decide; lower the noise, or change --threshold.",
                       whole_text(scaling::most_pairs_to_decide),
                       by_rounds ? "rounds" : "launches a side");
  }
  return by_rounds ? fmt::format(" About --runs {} would probably decide.", *change.pairs_to_decide)
                   : fmt::format(" About {} launches a side would probably decide.",
                                 whole_text(*change.pairs_to_decide));
}

std::string case_line(const CaseChange& change) {
  std::string_view cause = change.outcome == Outcome::Invalid
                               ? "its result is wrong"
                               : std::string_view(change.skip_reason);
  if (change.outcome == Outcome::Failed && cause.starts_with(scaling::failed_prefix)) {
    cause.remove_prefix(scaling::failed_prefix.size());
  }
  const std::string reason = cause.empty() ? "" : fmt::format(" ({})", cause);
  return fmt::format(
      "{} {} at size {}: {}{}{}.{}", place_text(change), name_text(change.variant),
      size_text(change.size), outcome_name(change.outcome), reason,
      change.time ? fmt::format(", {} ({})", change_text(change.time->ratio), interval_text(change))
                  : "",
      advice_text(change));
}

/// The outcome, and the first few cases that fail or may be slower.
VerdictBlock change_summary(const scaling::Comparison& comparison) {
  const Tone if_not_failed = comparison.possible_regressions() > 0 ? Tone::undecided : Tone::passed;
  VerdictBlock summary{"", outcome_line(comparison),
                       comparison.failed() ? Tone::failed : if_not_failed};
  if (summary.tone == Tone::undecided) {
    summary.lines.emplace_back(
        "Nothing is shown to be slower, so this passes unless --strict is given.");
  }
  Rows<CaseChange> worst = where(all_of(comparison.cases), [&](const CaseChange& change) {
    return comparison.failed() ? change.outcome < Outcome::Inconclusive
                               : change.outcome == Outcome::Inconclusive;
  });
  std::stable_sort(worst.begin(), worst.end(), [](const CaseChange* a, const CaseChange* b) {
    return std::pair(a->outcome, new_over_old(*b)) < std::pair(b->outcome, new_over_old(*a));
  });
  worst.resize(std::min(worst.size(), most_named_cases));
  for (const CaseChange* change : worst) {
    summary.lines.push_back(case_line(*change));
  }
  if (std::ranges::any_of(comparison.cases, was_measured_apart)) {
    summary.lines.emplace_back(
        "The two sides were measured at different times, or in too few turns, so a change counts "
        "only if it is more than the machine's drift could explain. --baseline, or ten launches "
        "of each in turns, decides smaller changes.");
  }
  return summary;
}

TableBlock changes_table(const Rows<CaseChange>& task) {
  const bool is_apart = !where(task, was_measured_apart).empty();
  return tabulate(
      place_text(*task.front()) + ": old and new", task,
      {{"Variant", &CaseChange::variant},
       {"Size", its_size},
       {"Old", as(time_text, &CaseChange::old_ms)},
       {"New", as(time_text, &CaseChange::new_ms)},
       {"Change", as(change_text, new_over_old)},
       {is_apart ? "Allowing for drift" : "95% interval", interval_text},
       {"Result", outcome_cell}},
      {is_apart || where(task, new_over_old).empty()
           ? ""
           : "Change is from the ratios within turns, so it may differ from New over Old."});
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
    case Outcome::Failed:
      return "failed";
    case Outcome::StillInvalid:
      return "still invalid";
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
  if (comparison.regressions() > 0) {
    finding = fmt::format("Regression in {} of", whole_text(comparison.regressions()));
  } else if (const std::size_t failures = comparison.count(Outcome::Failed); failures > 0) {
    finding = fmt::format("Failure in {} of", whole_text(failures));
  } else if (comparison.failed()) {
    finding = fmt::format("Wrong results, as before, in {} of",
                          whole_text(comparison.count(Outcome::StillInvalid)));
  } else if (const std::size_t undecided = comparison.possible_regressions(); undecided > 0) {
    finding = fmt::format("Cannot rule out a slowdown in {} of", whole_text(undecided));
  }
  return fmt::format("{} {}, at a threshold of {}%: {}.", finding,
                     counted(comparison.cases.size(), "case"), comparison.threshold_percent,
                     fmt::join(parts, ", "));
}

Document document_of(const scaling::Comparison& comparison, const scaling::Results& old_results,
                     const scaling::Results& new_results) {
  Document document{.name = "comparison",
                    .title = "Old and new results compared",
                    .answer = {{change_summary(comparison)}}};
  for (const auto& [results, side] :
       {std::pair(&old_results, "Old results: "), std::pair(&new_results, "New results: ")}) {
    for (const scaling::Caveat& caveat : scaling::record_caveats(*results)) {
      document.caveats.emplace_back(worded({caveat}, false)).fact.insert(0, side);
    }
  }
  for (const std::string& note : comparison.notes) {
    document.caveats.push_back(worded({scaling::caveat::Remark{note}}, false));
  }
  Section cases{"Cases"};
  for (const Rows<CaseChange>& task : group_by(all_of(comparison.cases), [](const auto& change) {
         return std::tie(change.dataset, change.machine, change.task);
       })) {
    cases.blocks.push_back({changes_table(task)});
  }
  if (!cases.blocks.empty()) {
    document.sections.push_back(std::move(cases));
  }
  return document;
}

}  // namespace gpubench::reporting
