#include "reporting/prose/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/prose/caveats.hpp"
#include "reporting/prose/gpu_time.hpp"
#include "reporting/prose/run_conditions.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CrossoverRow;
using scaling::ScalingRow;
using scaling::VerdictRow;
using scaling::Winner;
using Sizes = Rows<VerdictRow>;

Sizes won_by(const Sizes& sizes, Winner winner) {
  return where(sizes, [winner](const VerdictRow& row) { return row.winner == winner; });
}

std::string sizes_text(const Sizes& sizes) {
  std::vector<std::string> texts;
  for (const VerdictRow* row : sizes) {
    texts.push_back(size_text(row->size));
  }
  return (sizes.size() == 1 ? "size " : "sizes ") + listed(texts, 5);
}

// Completes "The GPU ..."; `compared` is the sizes that have both sides. The crossover goes by
// medians alone, so a tie can lie beyond it.
std::string outcome_text(const CrossoverRow& crossover, const Sizes& compared) {
  const std::string largest = size_text(compared.back()->size);
  if (compared.back()->winner == Winner::Gpu) {
    if (compared.size() == 1) {
      return fmt::format("wins at size {}, the only one compared", largest);
    }
    const auto not_won =
        std::find_if(compared.rbegin(), compared.rend(),
                     [](const VerdictRow* row) { return row->winner != Winner::Gpu; });
    const std::int64_t clear = (*not_won.base())->size;
    if (crossover.crossover_size < clear) {
      return fmt::format("is ahead from size {} and clearly wins from {}",
                         size_text(*crossover.crossover_size), size_text(clear));
    }
    return fmt::format("wins from size {}{}", size_text(clear),
                       crossover.last_cpu_win_size ? "" : ", the smallest compared");
  }
  if (const Sizes wins = won_by(compared, Winner::Gpu); !wins.empty()) {
    return fmt::format("wins only at {}, not at {}", sizes_text(wins), largest);
  }
  if (const Sizes ties = won_by(compared, Winner::Tie); !ties.empty()) {
    return fmt::format("never wins up to size {}, but ties at {}", largest, sizes_text(ties));
  }
  return fmt::format("never wins up to size {}", largest);
}

std::string peak_text(const VerdictRow& peak) {
  const std::string device =
      peak.gpu_device.empty() ? "" : fmt::format(" on {}", name_text(peak.gpu_device));
  const std::string interval =
      peak.speedup_low < peak.speedup_high
          ? fmt::format(" (a speedup of {} to {})", ratio_text(*peak.speedup_low),
                        ratio_text(*peak.speedup_high))
          : "";
  return fmt::format("At its best, size {}, {}{} takes {} and {} takes {}{}.", size_text(peak.size),
                     name_text(peak.gpu_variant), device, time_text(*peak.gpu_ms),
                     name_text(peak.cpu_variant), time_text(*peak.cpu_ms), interval);
}

// What the headline of a winning GPU leaves out.
std::string other_sizes_text(const Sizes& compared) {
  if (won_by(compared, Winner::Gpu).empty()) {
    return "";
  }
  std::vector<std::string> parts;
  if (const Sizes losses = won_by(compared, Winner::Cpu); !losses.empty()) {
    parts.push_back(fmt::format("The CPU last wins at size {}.", size_text(losses.back()->size)));
  }
  if (const Sizes ties = won_by(compared, Winner::Tie); !ties.empty()) {
    parts.push_back(fmt::format("It is a tie at {}.", sizes_text(ties)));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string textbook_text(const CrossoverRow* crossover) {
  if (!crossover) {
    return "";
  }
  const std::string from = crossover->crossover_size
                               ? "a win from size " + size_text(*crossover->crossover_size)
                               : "no lasting win";
  return fmt::format("Against the sequential textbook loop it would claim {}, and at most {}.",
                     from, ratio_text(crossover->max_speedup));
}

std::string part_text(std::string_view subject, const Matchup& matchup,
                      const scaling::Verdict& part) {
  const CrossoverRow* crossover = crossover_of(matchup, part, scaling::best_cpu);
  const Sizes compared = where(matchup.own(part.sizes), &VerdictRow::speedup);
  if (!crossover || compared.empty()) {
    return "";
  }
  const std::string variant = name_text(highest(compared, &VerdictRow::speedup).gpu_variant);
  return fmt::format("{} {}: at most {}{}.", subject, outcome_text(*crossover, compared),
                     ratio_text(crossover->max_speedup),
                     variant == subject ? "" : ", with " + variant);
}

// Of the best variant's family if that ran on several worker counts, or else of any on the CPU.
std::string scaling_text(const scaling::Analysis& analysis, const VerdictRow& best) {
  const Rows<ScalingRow> rows = where(all_of(analysis.scaling), [&](const ScalingRow& row) {
    return row.task == best.task && row.machine == best.machine && row.workers > 1 && row.speedup &&
           row.efficiency && row.device_type == scaling::DeviceType::Cpu;
  });
  if (rows.empty()) {
    return "";
  }
  const ScalingRow& most = highest(rows, [&](const ScalingRow& row) {
    return std::tuple(row.family == best.cpu_family, row.size, row.workers);
  });
  if (*most.efficiency > highest_likely_efficiency) {
    return fmt::format(
        "{} on {} seems {} as fast as on one at size {}, which is more than they explain: "
        "suspect noise, or data that fits only in their caches together.",
        name_text(most.family), counted(most.workers, worker_noun(most)), ratio_text(*most.speedup),
        size_text(most.size));
  }
  return fmt::format("{} on {} runs {} as fast as on one at size {}: {} efficiency.",
                     name_text(most.family), counted(most.workers, worker_noun(most)),
                     ratio_text(*most.speedup), size_text(most.size),
                     fraction_text(*most.efficiency));
}

std::string gain_text(const Sizes& sizes) {
  const VerdictRow* row =
      last_where(sizes, [](const VerdictRow& size) { return size.cpu_ms && size.sequential_ms; });
  if (!row || row->cpu_variant == scaling::sequential_variant) {
    return "";
  }
  return fmt::format("{} is {} the sequential textbook loop at size {}.",
                     name_text(row->cpu_variant), ratio_text(*row->sequential_ms / *row->cpu_ms),
                     size_text(row->size));
}

void judge_both(TaskVerdict& verdict, const Matchup& matchup, const CrossoverRow& crossover,
                const scaling::Results& results, const scaling::Analysis& analysis) {
  const Sizes compared = where(matchup.sizes, &VerdictRow::speedup);
  const VerdictRow& peak = highest(compared, &VerdictRow::speedup);
  verdict.winner = compared.back()->winner;
  verdict.headline =
      fmt::format("The GPU {}: at most {} the best CPU variant.", outcome_text(crossover, compared),
                  ratio_text(crossover.max_speedup));
  verdict.lines = {
      peak_text(peak),
      other_sizes_text(compared),
      textbook_text(crossover_of(matchup, analysis.verdict, scaling::sequential_variant)),
  };
  for (const auto& [model, part] : analysis.by_gpu_model) {
    verdict.lines.push_back(part_text(name_text(model), matchup, part));
  }
  verdict.lines.insert(verdict.lines.end(),
                       {
                           part_text("One GPU", matchup, analysis.one_gpu),
                           part_text("A split over several GPUs", matchup, analysis.several_gpus),
                           phases_text(peak),
                           reuse_text(compared),
                           cold_call_text(peak),
                           limits_text(peak, analysis),
                           cores_text(peak, results),
                       });
}

void judge_cpu(TaskVerdict& verdict, const Matchup& matchup, const VerdictRow& best,
               const scaling::Results& results, const scaling::Analysis& analysis) {
  verdict.headline = fmt::format(
      "{}. The best CPU variant is {}: {} at size {}.",
      last_where(matchup.measured(), on_gpu) ? "No GPU result can be compared" : "No GPU ran",
      name_text(best.cpu_variant), time_text(*best.cpu_ms), size_text(best.size));
  verdict.lines = {gain_text(matchup.sizes), scaling_text(analysis, best),
                   limits_text(best, analysis), cores_text(best, results)};
}

}  // namespace

const CrossoverRow* crossover_of(const Matchup& matchup, const scaling::Verdict& verdict,
                                 std::string_view baseline) {
  return last_where(matchup.own(verdict.crossovers), [&](const CrossoverRow& row) {
    return row.baseline == baseline && row.gpu_variant == scaling::best_gpu;
  });
}

TaskVerdict verdict_of(const Matchup& matchup, const scaling::Results& results,
                       const scaling::Analysis& analysis) {
  TaskVerdict verdict{.title = matchup.title};
  if (const CrossoverRow* crossover = crossover_of(matchup, analysis.verdict, scaling::best_cpu)) {
    judge_both(verdict, matchup, *crossover, results, analysis);
  } else if (const VerdictRow* cpu = last_where(matchup.sizes, &VerdictRow::cpu_ms)) {
    judge_cpu(verdict, matchup, *cpu, results, analysis);
  } else if (const VerdictRow* gpu = last_where(matchup.sizes, &VerdictRow::gpu_ms)) {
    verdict.headline =
        fmt::format("No CPU result can be compared. The best GPU variant is {}: {} at size {}.",
                    name_text(gpu->gpu_variant), time_text(*gpu->gpu_ms), size_text(gpu->size));
    verdict.lines = {phases_text(*gpu), cold_call_text(*gpu), limits_text(*gpu, analysis)};
  } else if (last_where(matchup.measured(), &scaling::SummaryRow::valid)) {
    verdict.headline = "No verdict: MPI and repeated-device cases take no part in one.";
  } else {
    verdict.headline = "No verdict: no result is valid.";
  }
  std::erase(verdict.lines, "");
  for (const scaling::Caveat& caveat : caveats_of(matchup, results, analysis)) {
    verdict.caveats.push_back(worded(caveat, verdict.winner.has_value()).text());
  }
  return verdict;
}

}  // namespace gpubench::reporting
