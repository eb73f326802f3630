// Whether a GPU is worth it for each task: a headline, a few supporting lines, and a chart.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/content/charts.hpp"
#include "reporting/content/hardware.hpp"
#include "reporting/content/verdict_table.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CrossoverRow;
using scaling::ScalingRow;
using scaling::SummaryRow;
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
  if (const VerdictRow* first = lasting_win(compared)) {
    if (compared.size() == 1) {
      return fmt::format("wins at size {}, the only one compared", largest);
    }
    if (crossover.crossover_size < first->size) {
      return fmt::format("is ahead from size {} and clearly wins from {}",
                         size_text(*crossover.crossover_size), size_text(first->size));
    }
    return fmt::format("wins from size {}{}", size_text(first->size),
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
      peak.winner != Winner::Cpu && peak.speedup_low < peak.speedup_high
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

// How often the data must be used on the device, at the largest size that the GPU does not win.
std::string reuse_text(const Rows<VerdictRow>& compared) {
  const Rows<VerdictRow> known = where(
      compared, [](const VerdictRow& row) { return row.overhead_percent || row.break_even_reuse; });
  if (known.empty()) {
    return "";
  }
  const VerdictRow* lost =
      last_where(known, [](const VerdictRow& row) { return row.speedup <= 1; });
  if (!lost) {
    return "The trip to the device pays with one use of the data.";
  }
  if (!lost->break_even_reuse) {
    return fmt::format(
        "At size {} no reuse of the data pays for the trip: the kernels alone are no faster than "
        "the CPU.",
        size_text(lost->size));
  }
  return fmt::format(
      "At size {} the trip pays if the data is used {} on the device{}.", size_text(lost->size),
      counted(*lost->break_even_reuse, "time"),
      lost->reuse_variant == lost->gpu_variant ? "" : ", with " + name_text(lost->reuse_variant));
}

// What the best variants spent once on their resident data.
std::string prepare_text(const VerdictRow& row) {
  std::vector<std::string> times;
  for (const auto& [variant, ms] : {std::pair(row.gpu_variant, row.gpu_phases.prepare_ms),
                                    std::pair(row.cpu_variant, row.cpu_prepare_ms)}) {
    if (ms) {
      times.push_back(fmt::format("{} for {}", time_text(*ms), name_text(variant)));
    }
  }
  if (times.empty()) {
    return "";
  }
  return fmt::format(
      "At size {}, prepare takes {}, which is in no median{}.", size_text(row.size), listed(times),
      row.repaid_after ? " and is repaid after " + counted(*row.repaid_after, "call") : "");
}

// The best variant may lead other code by no more than the noise.
std::string runner_up_text(const JudgedTask& task, const VerdictRow& size) {
  Rows<scaling::SummaryRow> cases = where(task.cases, [&size](const scaling::SummaryRow& row) {
    return row.size == size.size && row.valid && competes(row, scaling::DeviceType::Cpu);
  });
  std::ranges::stable_sort(cases, {}, [](const auto* row) { return row->time.median; });
  const auto other = std::ranges::find_if(cases, [&cases](const scaling::SummaryRow* row) {
    return row->facts.family != cases.front()->facts.family;
  });
  if (other == cases.end() || scaling::lead_of(**other, *cases.front()).winner != Winner::Tie) {
    return "";
  }
  return fmt::format("That is a tie with {} ({}): the difference is within the noise.",
                     name_text((*other)->variant), time_text((*other)->time.median));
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
  return fmt::format("{} is {} as fast as the sequential textbook loop at size {}.",
                     name_text(row->cpu_variant), ratio_text(*row->sequential_ms / *row->cpu_ms),
                     size_text(row->size));
}

// Why this task has no GPU result. If no task has one, a caveat gives the reason once.
std::string missing_gpu_text(const Draft& draft, const JudgedTask& task) {
  if (const SummaryRow* invalid = last_where(task.cases, on_gpu); invalid && !invalid->valid) {
    return fmt::format("{} is invalid at size {}.", name_text(invalid->variant),
                       size_text(invalid->size));
  }
  const scaling::Skip* skip = last_where(all_of(draft.results.skips), [&](const auto& any) {
    return any.device_type == scaling::DeviceType::Gpu && any.task == task.key.task &&
           any.machine == task.key.machine;
  });
  if (skip == nullptr || last_where(all_of(draft.analysis.cases), on_gpu) == nullptr) {
    return "";
  }
  return fmt::format("{} has no result: {}.", name_text(skip->variant),
                     shortened(skip->reason, 200));
}

VerdictBlock judge_both(const JudgedTask& task, const CrossoverRow& crossover) {
  const VerdictRow& peak = highest(task.compared, &VerdictRow::speedup);
  const std::optional<Winner> winner = task.compared.back()->winner;
  const Tone unless_gpu = winner == Winner::Cpu ? Tone::cpu : Tone::neutral;
  return {
      task.title,
      fmt::format("The GPU {}: {} the best CPU variant.", outcome_text(crossover, task.compared),
                  peak.winner == Winner::Cpu
                      ? fmt::format("at best it is {} than", slower_text(*peak.speedup))
                      : fmt::format("up to {} as fast as", ratio_text(*peak.speedup))),
      winner == Winner::Gpu ? Tone::gpu : unless_gpu,
      {peak_text(peak), other_sizes_text(task.compared), reuse_text(task.compared),
       prepare_text(peak)}};
}

VerdictBlock verdict_of(const Draft& draft, const JudgedTask& task) {
  VerdictBlock verdict{task.title, "No verdict: no result is valid."};
  if (const CrossoverRow* crossover = task.crossover(draft.analysis.verdict, scaling::best_cpu)) {
    verdict = judge_both(task, *crossover);
  } else if (const VerdictRow* cpu = last_where(task.sizes, &VerdictRow::cpu_ms)) {
    verdict.headline =
        fmt::format("{}. The best CPU variant is {}: {} at size {}.",
                    last_where(task.cases, on_gpu) ? "No GPU result can be compared" : "No GPU ran",
                    name_text(cpu->cpu_variant), time_text(*cpu->cpu_ms), size_text(cpu->size));
    verdict.lines = {runner_up_text(task, *cpu), missing_gpu_text(draft, task),
                     gain_text(task.sizes), scaling_text(draft.analysis, *cpu), prepare_text(*cpu)};
  } else if (const VerdictRow* gpu = last_where(task.sizes, &VerdictRow::gpu_ms)) {
    verdict.headline =
        fmt::format("No CPU result can be compared. The best GPU variant is {}: {} at size {}.",
                    name_text(gpu->gpu_variant), time_text(*gpu->gpu_ms), size_text(gpu->size));
  } else if (last_where(task.cases, &SummaryRow::valid)) {
    verdict.headline = "No verdict: MPI and repeated-device cases take no part in one.";
  }
  std::erase(verdict.lines, "");
  return verdict;
}

Figure gpu_speedup_figure(const Draft& draft, const JudgedTask& task) {
  Figure figure = against_size(task.title + ": GPU speedup", draft.size_label(task.key.task),
                               "Speedup of the best GPU", Quantity::ratio);
  if (task.compared.empty()) {
    return figure;
  }
  Series over_best{"Over the best CPU variant", {"B84A00", Marker::circle}};
  for (const VerdictRow* row : task.compared) {
    over_best.points.push_back(
        {static_cast<double>(row->size), *row->speedup, *row->speedup_low, *row->speedup_high});
  }
  figure.series = {
      over_best,
      {"Over the textbook loop",
       {"333333", Marker::square, Dash::dashed, false},
       points_of(task.compared, &VerdictRow::size,
                 [](const VerdictRow& row) { return ratio_of(row.sequential_ms, row.gpu_ms); })},
      level_line("As fast as the CPU", guide_style(Dash::solid), 1, task.compared.front()->size,
                 task.compared.back()->size)};
  figure.marks = crossover_marks(task, draft.analysis);
  figure.note = "Above 1, the GPU is the faster.";
  return figure;
}

}  // namespace

void add_verdicts(Draft& draft) {
  draft.begin_section("Verdict", timing_text(draft));
  for (const JudgedTask& task : draft.tasks) {
    draft.document.sections.back().blocks.push_back({verdict_of(draft, task)});
    draft.add(gpu_speedup_figure(draft, task));
  }
  draft.add(other_comparisons(draft));
}

}  // namespace gpubench::reporting
