#include "app/record/next_step.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "app/record/private_paths.hpp"
#include "app/record/run_context.hpp"
#include "app/record/shell_words.hpp"
#include "reporting/import/question.hpp"
#include "scaling/payoff.hpp"
#include "scaling/unfinished_runs.hpp"
#include "scaling/unsettled_search.hpp"

namespace gpubench::app {
namespace {

using scaling::Analysis;
using scaling::Results;
using scaling::Study;

constexpr double budget_raise = 4;
constexpr double least_raised_budget = 60;
constexpr const char* with_prices =
    "for the answer in money, with each machine's price for an hour";

/// The run's flags and their values, apart from `dropped` and those that only say where it went. A
/// recorded command line has each as a word of its own, also those of a config file.
std::vector<std::string> flags_of(const scaling::RunRecord& run, FlagNames dropped) {
  dropped.insert({"--results-dir", "--append"});
  std::vector<std::string> words = flags_without(run.command_line, dropped);
  std::ranges::transform(words, words.begin(), with_home_expanded);
  return words;
}

bool has_own_workload(const scaling::RunRecord& run) {
  return std::ranges::any_of(run.tasks,
                             [&run](const auto& task) { return run.is_own(task.first); });
}

/// Null if the folder has only rows from elsewhere.
const scaling::RunRecord* latest_judged_run(const Results& results) {
  const auto run = std::find_if(results.runs.rbegin(), results.runs.rend(), [](const auto& one) {
    return one.study == Study::Strong && one.origin != scaling::Origin::GpuResults;
  });
  return run == results.runs.rend() ? nullptr : &*run;
}

/// --crossover for the latest run's code, tasks and settings.
std::string crossover_flags(const Results& results, FlagNames dropped) {
  const scaling::RunRecord* const run = latest_judged_run(results);
  if (run == nullptr) {
    return "--crossover";
  }
  dropped.insert({"--crossover", "--quick", "--preset", "--fleet", "--physical-cores", "--runs",
                  "--warmup", "--max-run-time"});
  bool sizes_chose_tasks = false;
  for (const std::string& word : run->command_line) {
    if (word.starts_with("--") && word.ends_with("sizes")) {
      dropped.insert(word);
      sizes_chose_tasks = !has_own_workload(*run);
    }
  }
  if (sizes_chose_tasks) {
    dropped.insert({"--tasks", "--precision"});  // A task's own name says its precision.
  }
  std::vector<std::string> words = flags_of(*run, dropped);
  words.insert(words.begin(), "--crossover");
  if (sizes_chose_tasks) {
    words.emplace_back("--tasks");
    for (const auto& [task, facts] : run->tasks) {
      words.push_back(task);
    }
  }
  return shell_words(words);
}

/// The latest run again, if its budget left an answer unsettled.
std::optional<NextStep> longer_search(const Results& results, const Analysis& analysis) {
  const scaling::RunRecord* const run = latest_judged_run(results);
  if (run == nullptr || std::ranges::none_of(run->searched_tasks, [&](const std::string& task) {
        return scaling::is_unsettled(results, analysis, task, run->machine.name);
      })) {
    return std::nullopt;
  }
  const auto given = run->options.find(std::string(budget_key));
  double seconds = 0;
  if (given != run->options.end()) {
    std::istringstream(given->second) >> seconds;
  }
  std::vector<std::string> words = flags_of(*run, {"--budget"});
  words.emplace_back("--budget");
  words.push_back(fmt::format("{:.0f}", std::max(least_raised_budget, budget_raise * seconds)));
  return NextStep{"to give the search the time that it needs", shell_words(words)};
}

bool is_measured_here(const Analysis& analysis) {
  return std::ranges::none_of(
      analysis.cases, [](const scaling::SummaryRow& row) { return row.foreign || row.imported; });
}

/// The card with the best answer, and then the highest speedup. Nothing if none is worth a try.
std::optional<std::string> most_promising_card(const Analysis& analysis) {
  std::map<std::tuple<std::string, std::string, std::string>,
           std::vector<const scaling::EstimateRow*>>
      groups;
  for (const scaling::EstimateRow& row : analysis.estimates) {
    groups[{row.machine, row.task, row.card}].push_back(&row);
  }
  std::set<std::tuple<scaling::Answer, double, std::string>> ranked;
  for (const auto& [key, sizes] : groups) {
    const std::string& card = sizes.back()->card;
    const double needed = scaling::break_even_speedup(analysis.what_if.prices, card).value_or(1);
    const scaling::CardAnswer found = scaling::answer_of(sizes, needed);
    const std::optional<double> speedup = found.speedup ? found.speedup->likely : found.max_speedup;
    if (speedup && !found.is_no()) {
      ranked.emplace(found.answer, -*speedup / needed, card);
    }
  }
  return ranked.empty() ? std::nullopt : std::optional(std::get<std::string>(*ranked.begin()));
}

NextStep export_step() { return {"to put it in a document", "--export markdown answer.md"}; }

NextStep after_comparison(const Results& results, const Analysis& analysis) {
  const scaling::RunRecord* const run = latest_judged_run(results);
  const bool was_searched = analysis.datasets.contains(scaling::search_dataset) ||
                            (run != nullptr && !run->searched_tasks.empty());
  if (is_measured_here(analysis) && !was_searched) {
    return {"to find the size from which the GPU wins", crossover_flags(results, {})};
  }
  if (!scaling::price_of(analysis.what_if.prices, scaling::priced_gpu)) {
    return {with_prices, "--recalc --price cpu=PRICE,gpu=PRICE"};
  }
  return export_step();
}

NextStep after_verdict(const Results& results, const Analysis& analysis) {
  const auto has_side = [&analysis](std::optional<double> scaling::VerdictRow::* time) {
    return std::ranges::any_of(analysis.verdict.sizes, [time](const scaling::VerdictRow& row) {
      return (row.*time).has_value();
    });
  };
  if (has_side(&scaling::VerdictRow::speedup)) {
    return after_comparison(results, analysis);
  }
  if (!has_side(&scaling::VerdictRow::cpu_ms)) {
    return export_step();
  }
  if (analysis.ceilings.empty()) {
    return {"to estimate what a card would gain", "--recalc --what-if rtx4090,h100"};
  }
  const std::optional<std::string> best = most_promising_card(analysis);
  if (!best) {
    return export_step();
  }
  if (analysis.what_if.prices.empty()) {
    return {with_prices, "--recalc --price " + shell_word("cpu=PRICE," + *best + "=PRICE")};
  }
  if (!is_measured_here(analysis)) {
    return {"to judge timings from a rented card", "--recalc --gpu-results FILE"};
  }
  const scaling::RunRecord* const run = latest_judged_run(results);
  const bool is_own = run != nullptr && has_own_workload(*run);
  const bool needs_port = is_own &&
                          std::ranges::count(results.skips, scaling::DeviceType::Gpu,
                                             &scaling::Skip::device_type) == 0 &&
                          std::ranges::none_of(run->case_notes, &scaling::CaseNote::is_gpu_unseen);
  // These are about this machine, or leave out its GPU variants.
  const FlagNames dropped{"--machine", "--variants", "--threads", "--simd",
                          "--gpu",     "--gpus",     "--what-if", "--price"};
  // A search may stop short of the sizes that the person asked about.
  const bool has_own_sizes = is_own && run->searched_tasks.empty();
  return {needs_port ? "on a rented card, once the workload has a GPU variant"
                     : "on a rented card, to measure what it really gains",
          has_own_sizes ? shell_words(flags_of(*run, dropped)) : crossover_flags(results, dropped)};
}

/// Lists every variant whose side is known, since the two flags leave out what they do not name.
NextStep sides_step(const Results& results) {
  std::vector<std::string> words{"--recalc"};
  for (const auto side : {scaling::DeviceType::Cpu, scaling::DeviceType::Gpu}) {
    std::set<std::string> names;
    for (const auto& [study, saved] : results.studies) {
      for (const scaling::CaseSamples& rows : saved.cases) {
        if (reporting::takes_stated_side(rows) && rows.side_known && rows.device_type == side) {
          std::string name = rows.variant;
          std::erase(name, ',');
          names.insert(name + ',');
        }
      }
    }
    words.push_back(reporting::flag_of(side));
    words.push_back(fmt::format("{}{}", fmt::join(names, ""), reporting::placeholder));
  }
  return {fmt::format("with the other variants of each side, if any, in place of {}",
                      reporting::placeholder),
          shell_words(words)};
}

/// Gives only the flags of the command.
NextStep choose(const Results& results, const Analysis& analysis, std::optional<Study> only) {
  if (!analysis.withheld.empty()) {
    return sides_step(results);
  }
  if (results.any_invalid()) {
    return {"to list the invalid results", "--verify"};
  }
  const bool is_judged = !only || *only == Study::Strong;
  if (const std::optional<NextStep> longer =
          is_judged ? longer_search(results, analysis) : std::nullopt) {
    return *longer;
  }
  if (is_judged && !analysis.verdict.sizes.empty()) {
    return after_verdict(results, analysis);
  }
  if (only == Study::Limits && !analysis.datasets.contains(Study::Strong)) {
    return {"to see how near the variants come to these", "--quick"};
  }
  return export_step();
}

}  // namespace

NextStep next_step(const Results& results, const Analysis& analysis, std::optional<Study> only,
                   const std::filesystem::path& folder, const Launcher& launcher) {
  const bool resumes = std::ranges::any_of(scaling::unfinished_runs(results), scaling::can_resume,
                                           &scaling::UnfinishedRun::dataset);
  NextStep step =
      resumes ? NextStep{"to measure the rest", "--resume"} : choose(results, analysis, only);
  step.command.insert(0, shell_words(resumes ? launcher.resuming : launcher.program) + ' ');
  if (folder != Destination().folder) {
    step.command += " --results-dir " + shell_word(folder.string());
  }
  return step;
}

std::optional<NextStep> step_to_decide(const scaling::Comparison& comparison,
                                       const Results& new_results, const Launcher& launcher) {
  const scaling::CaseChange* worst = nullptr;
  for (const scaling::CaseChange& change : comparison.cases) {
    if (comparison.may_be_slower(change) &&
        (worst == nullptr || change.time->ratio > worst->time->ratio)) {
      worst = &change;
    }
  }
  if (worst == nullptr || comparison.failed()) {
    return std::nullopt;
  }
  const auto run =
      std::find_if(new_results.runs.rbegin(), new_results.runs.rend(), [&](const auto& one) {
        return one.dataset() == worst->dataset && one.tasks.contains(worst->task) &&
               !one.command_line.empty();
      });
  const bool is_in_turns = worst->time->pairing != scaling::Pairing::None;
  if (run == new_results.runs.rend() || (is_in_turns && !worst->pairs_to_decide)) {
    return std::nullopt;
  }
  const std::string program = shell_words(launcher.program);
  const std::string threshold = comparison.threshold_percent == scaling::default_threshold_percent
                                    ? ""
                                    : fmt::format(" --threshold {}", comparison.threshold_percent);
  // With its size, which a search need not reach again.
  const auto one_size = [&](FlagNames dropped) {
    dropped.insert({"--runs", "--sizes", "--budget", "--threshold"});
    return fmt::format("{} {} --sizes {}{}", program, shell_words(flags_of(*run, dropped)),
                       worst->size, threshold);
  };
  if (worst->time->pairing == scaling::Pairing::Rounds) {
    return NextStep{"to decide the largest change",
                    fmt::format("{} --runs {}", one_size({}), *worst->pairs_to_decide)};
  }
  if (run->is_own(worst->task)) {
    return NextStep{"to decide, with the older version's file in place of OLD",
                    one_size({"--baseline", "--tasks", "--what-if", "--price", "--gpu-results"}) +
                        " --baseline OLD"};
  }
  return NextStep{
      "to decide, with the older build in place of OLD",
      fmt::format(
          "turns=$(mktemp -d); for turn in $(seq {2}); do OLD {1} --append --results-dir "
          "$turns/old; "
          "{0} {1} --append --results-dir $turns/new; done; {0} --compare $turns/old $turns/new{3}",
          program, shell_words(flags_of(*run, {})), worst->pairs_to_decide.value_or(20),
          threshold)};
}

}  // namespace gpubench::app
