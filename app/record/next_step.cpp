#include "app/record/next_step.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/record/private_paths.hpp"
#include "app/record/run_context.hpp"
#include "scaling/payoff.hpp"
#include "scaling/unfinished_runs.hpp"

namespace gpubench::app {
namespace {

using scaling::Analysis;
using scaling::Results;
using scaling::Study;

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
  if (text.find_first_not_of(plain) == std::string::npos) {
    return text;
  }
  std::string quoted = "'";
  for (const char letter : text) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + '\'';
}

/// The flags that name the latest run's own workloads; empty if it had none. The recorded
/// command line has each flag and each value as a word of its own, also those of a config file.
std::string workload_flags(const Results& results) {
  if (results.runs.empty()) {
    return "";
  }
  const std::vector<std::string>& words = results.runs.back().command_line;
  std::string flags;
  for (auto word = std::ranges::find(words, "--workload");
       word != words.end() && (flags.empty() || !word->starts_with("--")); ++word) {
    flags += ' ' + shell_word(with_home_expanded(*word));
  }
  return flags;
}

bool is_measured_here(const Analysis& analysis) {
  return std::ranges::none_of(
      analysis.summary, [](const scaling::SummaryRow& row) { return row.foreign || row.imported; });
}

/// Null if no card could pay, or nothing is known of the work.
const scaling::CeilingRow* highest_ceiling_that_pays(const Analysis& analysis) {
  const scaling::CeilingRow* best = nullptr;
  for (const scaling::CeilingRow& row : analysis.ceilings) {
    const double needed =
        scaling::break_even_speedup(analysis.what_if.prices, row.card).value_or(1);
    if ((row.least.counts_link || row.least.counts_arithmetic) && row.max_speedup() > needed &&
        (best == nullptr || row.max_speedup() > best->max_speedup())) {
      best = &row;
    }
  }
  return best;
}

NextStep export_step() { return {"to put it in a document", "--export markdown answer.md"}; }

NextStep after_comparison(const Results& results, const Analysis& analysis) {
  if (is_measured_here(analysis) && !analysis.datasets.contains(scaling::search_dataset)) {
    return {"to find the size from which the GPU wins", "--crossover" + workload_flags(results)};
  }
  if (!scaling::price_of(analysis.what_if.prices, scaling::priced_gpu)) {
    return {"for the answer in money, with your own prices", "--recalc --price cpu=0.40,gpu=1.20"};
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
    return {"to see the most that a card could gain", "--recalc --what-if rtx4090,h100"};
  }
  const scaling::CeilingRow* const best = highest_ceiling_that_pays(analysis);
  if (best == nullptr) {
    return export_step();
  }
  if (!scaling::price_of(analysis.what_if.prices, best->card)) {
    return {"for the answer in money, with your own prices",
            "--recalc --price " + shell_word("cpu=0.40," + best->card + "=2.50")};
  }
  if (!is_measured_here(analysis)) {
    return {"to judge timings from a rented card", "--recalc --gpu-results FILE"};
  }
  return {"on a rented card, to measure what it really gains",
          "--crossover" + workload_flags(results)};
}

/// Gives only the flags of the command.
NextStep choose(const Results& results, const Analysis& analysis, std::optional<Study> only) {
  const std::vector<scaling::UnfinishedRun> unfinished = scaling::unfinished_runs(results);
  if (std::ranges::any_of(unfinished, scaling::can_resume, &scaling::UnfinishedRun::dataset)) {
    return {"to measure the rest", "--resume"};
  }
  if (results.any_invalid()) {
    return {"to list the invalid results", "--verify"};
  }
  if ((!only || *only == Study::Strong) && !analysis.verdict.sizes.empty()) {
    return after_verdict(results, analysis);
  }
  if (only == Study::Limits && !analysis.datasets.contains(Study::Strong)) {
    return {"to see how near the variants come to these", "--quick"};
  }
  return export_step();
}

}  // namespace

NextStep next_step(const Results& results, const Analysis& analysis, std::optional<Study> only,
                   const std::filesystem::path& folder) {
  NextStep step = choose(results, analysis, only);
  step.command.insert(0, "gpubench ");
  if (folder != Destination().folder) {
    step.command += " --results-dir " + shell_word(folder.string());
  }
  return step;
}

}  // namespace gpubench::app
