#include "scaling/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "scaling/mann_whitney.hpp"
#include "scaling/paired_times.hpp"

namespace gpubench::scaling {
namespace {

constexpr double significance = 0.05;

using Names = std::set<std::string_view>;

struct Pair {
  Dataset dataset;
  const CaseSamples* before = nullptr;
  const CaseSamples* after = nullptr;
};

/// A crossover search picks other sizes each time, and --gpu-results were not measured here.
bool is_compared(Dataset dataset) {
  return dataset.study != Study::Batch && dataset.study != Study::Limits &&
         dataset != search_dataset && dataset != gpu_results_dataset;
}

std::set<Dataset> compared_datasets(const Results& before, const Results& after) {
  std::set<Dataset> datasets = before.datasets();
  datasets.merge(after.datasets());
  std::erase_if(datasets, std::not_fn(is_compared));
  return datasets;
}

Names machines_in(const Results& results) {
  Names machines;
  for (const Dataset dataset : compared_datasets(results, {})) {
    for (const CaseSamples& measured : results.cases_of(dataset)) {
      machines.insert(measured.machine);
    }
  }
  return machines;
}

std::optional<std::string> different_problem(const Results& before, const Results& after) {
  for (const Dataset dataset : compared_datasets(before, after)) {
    const SettingsByTask& others = after.settings_of(dataset);
    for (const auto& [task, settings] : before.settings_of(dataset)) {
      const auto other = others.find(task);
      if (other == others.end()) {
        continue;
      }
      if (const auto difference = settings_difference(settings, other->second)) {
        return fmt::format("the two runs of {} solved different problems ({})", task, *difference);
      }
    }
  }
  return std::nullopt;
}

std::vector<Pair> pair_cases(const Results& before, const Results& after, bool by_machine) {
  const auto key = [by_machine](const CaseSamples& measured) {
    return std::tuple(by_machine ? std::string_view(measured.machine) : std::string_view(),
                      std::string_view(measured.task), std::string_view(measured.variant),
                      measured.size, measured.base_size, measured.workers);
  };
  std::vector<Pair> pairs;
  for (const Dataset dataset : compared_datasets(before, after)) {
    std::map<decltype(key(CaseSamples{})), std::size_t> places;
    for (const CaseSamples& measured : before.cases_of(dataset)) {
      places.emplace(key(measured), pairs.size());
      pairs.push_back({dataset, &measured, nullptr});
    }
    for (const CaseSamples& measured : after.cases_of(dataset)) {
      if (const auto place = places.find(key(measured)); place != places.end()) {
        pairs[place->second].after = &measured;
      } else {
        pairs.push_back({dataset, nullptr, &measured});
      }
    }
  }
  return pairs;
}

/// gpubench chooses a search's sizes, and skips cases by predictions that move with the machine's
/// speed. Such a case has vanished only if it could not run, or its variant failed or has no size
/// left.
std::size_t drop_cases_not_chosen(std::vector<Pair>& pairs, const Results& before,
                                  const Results& after) {
  Names searched;
  for (const Results* results : {&before, &after}) {
    for (const RunRecord& run : results->runs) {
      if (run.dataset() == Study::Strong) {
        searched.insert(run.searched_tasks.begin(), run.searched_tasks.end());
      }
    }
  }
  std::set<std::pair<std::string_view, std::string_view>> working;  // By task and variant.
  for (const Pair& pair : pairs) {
    if (pair.before && pair.after) {
      working.insert({pair.after->task, pair.after->variant});
    }
  }
  std::map<CaseKey, std::optional<SkipKind>> skips;
  for (const Skip& skip : after.skips) {
    skips[{skip.task, skip.variant, skip.size}] = skip.kind;
    if (skip.failed()) {
      working.erase({skip.task, skip.variant});
    }
  }
  return std::erase_if(pairs, [&](const Pair& pair) {
    if (pair.after) {
      return false;
    }
    const CaseSamples& old = *pair.before;
    const std::optional<SkipKind> skip = skips[{old.task, old.variant, old.size}];
    const bool is_searched = pair.dataset == Study::Strong && searched.contains(old.task);
    return skip == SkipKind::Behind || (((is_searched && !skip) || skip == SkipKind::TooSlow) &&
                                        working.contains({old.task, old.variant}));
  });
}

std::optional<double> valid_median(const CaseSamples* measured) {
  return measured && measured->valid ? std::optional(median(measured->times_ms)) : std::nullopt;
}

/// The outcome of a case with a `time` needs the other cases too.
CaseChange describe(const Pair& pair, bool by_machine, const RunIndex& old_runs,
                    const RunIndex& new_runs, double threshold) {
  const CaseSamples& either = pair.before ? *pair.before : *pair.after;
  CaseChange change{.dataset = pair.dataset,
                    .machine = by_machine ? either.machine : "",
                    .task = either.task,
                    .variant = either.variant,
                    .size = either.size,
                    .old_ms = valid_median(pair.before),
                    .new_ms = valid_median(pair.after)};
  const bool is_invalid = pair.after && !pair.after->valid;
  if (pair.before && !pair.before->valid) {
    change.outcome = is_invalid ? Outcome::StillInvalid : Outcome::WasInvalid;
  } else if (is_invalid) {
    change.outcome = Outcome::Invalid;
  } else if (!pair.before || !pair.after) {
    change.outcome = pair.before ? Outcome::Vanished : Outcome::Added;
  } else {
    change.time = time_change(*pair.before, old_runs, *pair.after, new_runs, threshold);
  }
  return change;
}

/// Gives a reason to each case that vanished, and adds those that failed with no rows on any side.
void add_skips(const Results& after, bool by_machine, std::vector<CaseChange>& cases) {
  std::map<std::pair<std::string, CaseKey>, std::size_t> places;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    places[{cases[i].machine, {cases[i].task, cases[i].variant, cases[i].size}}] = i;
  }
  for (const Skip& skip : after.skips) {
    const RunRecord* const run = after.find_run(skip.run_id);
    const Dataset dataset = run ? run->dataset() : Study::Strong;
    const std::pair key(by_machine ? skip.machine : "",
                        CaseKey{skip.task, skip.variant, skip.size});
    if (skip.failed() && is_compared(dataset) && places.emplace(key, cases.size()).second) {
      cases.push_back({.dataset = dataset,
                       .machine = key.first,
                       .task = skip.task,
                       .variant = skip.variant,
                       .size = skip.size,
                       .outcome = Outcome::Failed});
    }
    if (const auto place = places.find(key); place != places.end()) {
      CaseChange& change = cases[place->second];
      // A wrong result is not fixed by a failure.
      if (skip.failed() && change.outcome == Outcome::WasInvalid && !change.new_ms) {
        change.outcome = Outcome::Failed;
      }
      if (change.outcome == Outcome::Vanished || change.outcome == Outcome::Failed) {
        change.skip_reason = skip.reason;
      }
    }
  }
}

std::size_t runs_needed(std::size_t tests) {
  std::size_t runs = 1;
  while (smallest_mann_whitney_p(runs, runs) * static_cast<double>(tests) > significance) {
    ++runs;
  }
  return runs;
}

/// The usual sample-size formula, on the logarithm of the ratio, whose standard error falls with
/// the square root of the pairs.
std::optional<std::size_t> pairs_to_decide(const TimeChange& time, double threshold,
                                           std::size_t tests) {
  constexpr double z_of_power = 0.84;  // Four times in five.
  const double beyond = log_beyond_threshold(time.ratio, threshold);
  const double t_of_interval = std::log(time.interval.high / time.ratio) / time.error;
  for (std::size_t pairs = 10 * (1 + (time.pairs / 10)); pairs <= most_pairs_to_decide;
       pairs += pairs < 200 ? 10 : 100) {
    const double error =
        time.error * std::sqrt(static_cast<double>(time.pairs) / static_cast<double>(pairs));
    // The interval must lie on one side of the threshold, and a change must also be significant.
    const double t = (std::abs(beyond) / error) - z_of_power;
    if (t >= t_of_interval &&
        (beyond < 0 || student_p(t, pairs - 1) / 2 * static_cast<double>(tests) <= significance)) {
      return pairs;
    }
  }
  return std::nullopt;
}

Outcome judge(const TimeChange& time, double threshold, std::size_t tests) {
  if (time.p > significance && time.smallest_p * static_cast<double>(tests) > significance) {
    return Outcome::TooFewRuns;
  }
  if (time.p <= significance &&
      (time.interval.low > 1 + threshold || time.interval.high < 1 - threshold)) {
    return time.ratio > 1 ? Outcome::Slower : Outcome::Faster;
  }
  return time.interval.high <= 1 + threshold && time.interval.low >= 1 - threshold
             ? Outcome::Same
             : Outcome::Inconclusive;
}

/// Returns how many cases were tested.
std::size_t run_tests(Comparison& comparison) {
  std::vector<CaseChange*> tested;
  std::vector<double> p_values;
  for (CaseChange& change : comparison.cases) {
    if (change.time) {
      tested.push_back(&change);
      p_values.push_back(change.time->p);
    }
  }
  p_values = holm_adjusted(p_values);
  const double threshold = comparison.threshold_percent / 100;
  for (std::size_t i = 0; i < tested.size(); ++i) {
    CaseChange& change = *tested[i];
    change.time->p = p_values[i];
    change.outcome = judge(*change.time, threshold, tested.size());
    if (change.outcome == Outcome::Inconclusive && change.time->pairing != Pairing::None) {
      change.pairs_to_decide = pairs_to_decide(*change.time, threshold, tested.size());
    }
  }
  return tested.size();
}

void check_power(std::size_t tests, Comparison& comparison) {
  const std::size_t untestable = comparison.count(Outcome::TooFewRuns);
  const std::string advice =
      fmt::format("measure both sides with --runs {} or more", runs_needed(tests));
  if (untestable == tests && !comparison.failed()) {
    comparison.refusal =
        tests == 0 ? "no case is valid in both results"
                   : fmt::format("no slowdown could be significant with so few runs: {}", advice);
  } else if (untestable > 0) {
    comparison.notes.push_back(fmt::format(
        "Too few runs to show any slowdown in {} of {} cases: {}.", untestable, tests, advice));
  }
}

void note_machine(const RunRecord* before, const RunRecord* after, std::string_view prefix,
                  std::vector<std::string>& notes) {
  if (!before || !after) {
    notes.push_back(fmt::format("{}Without run.json, the hardware cannot be checked.", prefix));
    return;
  }
  if (const auto difference = hardware_difference(before->machine, after->machine)) {
    notes.push_back(fmt::format("{}The hardware differs ({}).", prefix, *difference));
  }
  if (before->build.build_type != after->build.build_type) {
    notes.push_back(fmt::format("{}The build type differs ({}, against {}).", prefix,
                                before->build.build_type, after->build.build_type));
  }
}

void note_weak_evidence(const std::vector<Pair>& pairs, Comparison& comparison) {
  if (std::ranges::any_of(comparison.cases, [](const CaseChange& change) {
        return change.time && change.time->pairing == Pairing::None && !change.time->has_control;
      })) {
    comparison.notes.emplace_back(
        "A side has no times of the control kernel, so a change in the machine's own speed can "
        "pass for a change in the code.");
  }
  if (std::ranges::any_of(pairs, [](const Pair& pair) {
        return pair.after && !pair.after->foreign && !pair.after->validated;
      })) {
    comparison.notes.emplace_back(
        "Some new results could not be validated, so code that is faster because it is wrong would "
        "pass. Make the reference repeatable, or define `check`.");
  }
}

/// A person's variant that neither version could run would otherwise go unmentioned.
void note_variants_not_run(const Results& after, Comparison& comparison) {
  std::set<std::pair<std::string_view, std::string_view>> mentioned;  // By task and variant.
  for (const CaseChange& change : comparison.cases) {
    mentioned.emplace(change.task, change.variant);
  }
  for (const Skip& skip : after.skips) {
    const RunRecord* const run = after.find_run(skip.run_id);
    if (run != nullptr && run->is_own(skip.task) && skip.kind == SkipKind::Unavailable &&
        !mentioned.contains({skip.task, skip.variant}) &&
        mentioned.emplace(skip.task, skip.facts.family).second) {
      comparison.notes.push_back(fmt::format("Not checked, since it could not run: {} {} ({}).",
                                             skip.task, skip.facts.family, skip.reason));
    }
  }
}

/// Under --baseline, one run has a record on each side.
void note_same_code(const Results& before, const Results& after, std::vector<std::string>& notes) {
  const RunRecord* const old_run =
      after.runs.empty() ? nullptr : before.find_run(after.runs.back().id);
  if (old_run == nullptr) {
    return;
  }
  for (const auto& [task, facts] : old_run->tasks) {
    const std::string_view code = old_run->fingerprint_of(task);
    if (!code.empty() && code == after.runs.back().fingerprint_of(task)) {
      notes.push_back(
          fmt::format("Both versions of {} have the same code, in the file and in your modules. If "
                      "the change is in "
                      "an installed package or library, both have used one copy of it.",
                      task));
    }
  }
}

bool has_uncompared(const Results& results) {
  return !std::ranges::all_of(results.datasets(), is_compared);
}

}  // namespace

std::size_t Comparison::count(Outcome outcome) const {
  return std::count_if(cases.begin(), cases.end(),
                       [outcome](const CaseChange& change) { return change.outcome == outcome; });
}

std::size_t Comparison::regressions() const {
  return count(Outcome::Slower) + count(Outcome::Invalid) + count(Outcome::Vanished);
}

bool Comparison::may_be_slower(const CaseChange& change) const {
  return change.outcome == Outcome::TooFewRuns ||
         (change.outcome == Outcome::Inconclusive &&
          100 * (change.time->interval.high - 1) > threshold_percent);
}

std::size_t Comparison::possible_regressions() const {
  return std::count_if(cases.begin(), cases.end(),
                       [this](const CaseChange& change) { return may_be_slower(change); });
}

Comparison compare(const Results& old_results, const Results& new_results,
                   double threshold_percent) {
  Comparison comparison{.threshold_percent = threshold_percent,
                        .refusal = different_problem(old_results, new_results)};
  if (comparison.refusal) {
    return comparison;
  }
  const Names old_machines = machines_in(old_results);
  const Names new_machines = machines_in(new_results);
  const bool by_machine = old_machines.size() > 1 || new_machines.size() > 1;
  bool any_shared = false;
  for (const std::string_view old_machine : old_machines) {
    if (by_machine ? new_machines.contains(old_machine) : !new_machines.empty()) {
      any_shared = true;
      note_machine(old_results.latest_run_on(old_machine),
                   new_results.latest_run_on(by_machine ? old_machine : *new_machines.begin()),
                   by_machine ? fmt::format("{}: ", old_machine) : "", comparison.notes);
    }
  }
  if (by_machine && !any_shared) {
    comparison.refusal = "results of several machines are paired by name, and no name is in both";
    return comparison;
  }
  if (has_uncompared(old_results) || has_uncompared(new_results)) {
    comparison.notes.emplace_back("Crossover, imported, batch and limit results are not compared.");
  }

  std::vector<Pair> pairs = pair_cases(old_results, new_results, by_machine);
  if (const std::size_t dropped = drop_cases_not_chosen(pairs, old_results, new_results);
      dropped > 0) {
    comparison.notes.push_back(fmt::format(
        "Not compared: {} of the old cases, which gpubench did not choose to measure again.",
        dropped));
  }
  const RunIndex old_runs(old_results);
  const RunIndex new_runs(new_results);
  for (const Pair& pair : pairs) {
    comparison.cases.push_back(
        describe(pair, by_machine, old_runs, new_runs, threshold_percent / 100));
  }
  add_skips(new_results, by_machine, comparison.cases);
  const std::size_t tests = run_tests(comparison);
  if (old_machines.empty() && !new_machines.empty() &&
      std::ranges::any_of(old_results.skips, &Skip::failed)) {
    comparison.notes.emplace_back("Every old case failed, so there is no time to compare with.");
  } else {
    check_power(tests, comparison);
  }
  note_variants_not_run(new_results, comparison);
  note_weak_evidence(pairs, comparison);
  note_same_code(old_results, new_results, comparison.notes);
  return comparison;
}

}  // namespace gpubench::scaling
