#include "scaling/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <set>
#include <string_view>
#include <tuple>

#include "scaling/mann_whitney.hpp"

namespace gpubench::scaling {
namespace {

constexpr double significance = 0.05;

using Names = std::set<std::string_view>;

struct Pair {
  Dataset dataset;
  const CaseSamples* before = nullptr;
  const CaseSamples* after = nullptr;

  [[nodiscard]] bool comparable() const { return before && after && before->valid && after->valid; }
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

/// Two searches choose different sizes. There, a variant has vanished only if it failed, or if it
/// has no size left.
void drop_sizes_not_chosen(std::vector<Pair>& pairs, const Results& before, const Results& after) {
  Names searched;
  for (const Results* results : {&before, &after}) {
    for (const RunRecord& run : results->runs) {
      if (run.dataset() == Study::Strong) {
        searched.insert(run.searched_tasks.begin(), run.searched_tasks.end());
      }
    }
  }
  std::set<std::pair<std::string_view, std::string_view>> compared;  // By task and variant.
  for (const Pair& pair : pairs) {
    if (pair.before && pair.after && pair.dataset == Study::Strong) {
      compared.insert({pair.after->task, pair.after->variant});
    }
  }
  std::erase_if(pairs, [&](const Pair& pair) {
    const CaseSamples* old = pair.after || pair.dataset != Study::Strong ? nullptr : pair.before;
    return old && searched.contains(old->task) && compared.contains({old->task, old->variant}) &&
           std::ranges::none_of(after.skips, [old](const Skip& skip) {
             return skip.failed() && skip.task == old->task && skip.variant == old->variant;
           });
  });
}

std::optional<double> valid_median(const CaseSamples* measured) {
  return measured && measured->valid ? std::optional(median(measured->times_ms)) : std::nullopt;
}

// All but the test, which needs to know the other cases.
CaseChange describe(const Pair& pair, bool by_machine) {
  const CaseSamples& either = pair.before ? *pair.before : *pair.after;
  CaseChange change{.dataset = pair.dataset,
                    .machine = by_machine ? either.machine : "",
                    .task = either.task,
                    .variant = either.variant,
                    .size = either.size,
                    .old_ms = valid_median(pair.before),
                    .new_ms = valid_median(pair.after)};
  if (!pair.after) {
    change.outcome = Outcome::Vanished;
  } else if (!pair.after->valid) {
    change.outcome = Outcome::Invalid;
  } else if (!pair.before) {
    change.outcome = Outcome::Added;
  } else if (!pair.before->valid) {
    change.outcome = Outcome::WasInvalid;
  } else {
    const double ratio = *change.new_ms / *change.old_ms;
    const Interval interval = ratio_interval(pair.before->times_ms, pair.after->times_ms);
    change.ratio = ratio;
    // The interval is centred on the median of ratios, which can lie off the ratio of medians.
    change.ratio_interval = {std::min(interval.low, ratio), std::max(interval.high, ratio)};
  }
  return change;
}

bool can_be_significant(std::size_t old_runs, std::size_t new_runs, std::size_t tests) {
  return smallest_mann_whitney_p(old_runs, new_runs) * static_cast<double>(tests) <= significance;
}

std::size_t runs_needed(std::size_t tests) {
  std::size_t runs = 1;
  while (!can_be_significant(runs, runs, tests)) {
    ++runs;
  }
  return runs;
}

// The z beyond which a normal variable falls, on either side, with probability `p`.
double two_sided_z(double p) {
  double low = 0;
  double high = 10;
  while (high - low > 1e-3) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > p ? low : high) = middle;
  }
  return high;
}

// The usual sample-size formula, on the logarithm of the ratio: its standard error is read from
// the interval, and falls with the square root of the runs.
std::optional<std::size_t> runs_to_decide(const Pair& pair, const CaseChange& change,
                                          double threshold, std::size_t tests) {
  constexpr double z_of_interval = 1.96;
  constexpr double z_of_power = 0.84;  // Four times in five.
  const double ratio = *change.ratio;
  const double error =
      std::log(change.ratio_interval.high / change.ratio_interval.low) / (2 * z_of_interval);
  const double edge = ratio > 1 || threshold >= 1 ? 1 + threshold : 1 - threshold;
  const double to_edge = std::abs(std::log(ratio / edge));
  // A change must be significant and stay beyond the threshold; else the interval must fit inside.
  const double z_of_test = two_sided_z(significance / static_cast<double>(tests));
  const double wanted_error =
      std::abs(ratio - 1) > threshold
          ? std::min(std::abs(std::log(ratio)) / (z_of_test + z_of_power), to_edge / z_of_power)
          : to_edge / (z_of_interval + z_of_power);

  const auto old_runs = static_cast<double>(pair.before->times_ms.size());
  const auto new_runs = static_cast<double>(pair.after->times_ms.size());
  const double runs_now = 2 / (1 / old_runs + 1 / new_runs);
  const double runs = std::max({runs_now * std::pow(error / wanted_error, 2), runs_now + 1,
                                static_cast<double>(runs_needed(tests))});
  if (!std::isfinite(runs) || runs > most_runs_to_decide) {
    return std::nullopt;
  }
  const double step = runs > 200 ? 100 : 10;
  return static_cast<std::size_t>(step * std::ceil(runs / step));
}

Outcome judge(const Pair& pair, const CaseChange& change, double threshold_percent,
              std::size_t tests) {
  const double difference = *change.new_ms - *change.old_ms;
  if (*change.p <= significance) {
    if (100 * std::abs(difference) > threshold_percent * *change.old_ms) {
      return difference > 0 ? Outcome::Slower : Outcome::Faster;
    }
  } else if (!can_be_significant(pair.before->times_ms.size(), pair.after->times_ms.size(),
                                 tests)) {
    return Outcome::TooFewRuns;
  }
  const double farthest = std::max(change.ratio_interval.high - 1, 1 - change.ratio_interval.low);
  return 100 * farthest <= threshold_percent ? Outcome::Same : Outcome::Inconclusive;
}

// Returns how many cases were tested.
std::size_t run_tests(const std::vector<Pair>& pairs, Comparison& comparison) {
  std::vector<std::size_t> tested;
  std::vector<double> p_values;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].comparable()) {
      tested.push_back(i);
      p_values.push_back(mann_whitney_p(pairs[i].before->times_ms, pairs[i].after->times_ms));
    }
  }
  p_values = holm_adjusted(p_values);
  for (std::size_t i = 0; i < tested.size(); ++i) {
    const Pair& pair = pairs[tested[i]];
    CaseChange& change = comparison.cases[tested[i]];
    change.p = p_values[i];
    change.outcome = judge(pair, change, comparison.threshold_percent, tested.size());
    if (change.outcome == Outcome::Inconclusive) {
      change.runs_to_decide =
          runs_to_decide(pair, change, comparison.threshold_percent / 100, tested.size());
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
          100 * (change.ratio_interval.high - 1) > threshold_percent);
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
  drop_sizes_not_chosen(pairs, old_results, new_results);
  for (const Pair& pair : pairs) {
    comparison.cases.push_back(describe(pair, by_machine));
  }
  check_power(run_tests(pairs, comparison), comparison);
  return comparison;
}

}  // namespace gpubench::scaling
