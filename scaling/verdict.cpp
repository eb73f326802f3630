#include "scaling/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "scaling/paired_times.hpp"

namespace gpubench::scaling {
namespace {

/// The valid cases of both sides at one size.
struct SizeCases {
  const SummaryRow* sequential = nullptr;
  const SummaryRow* best_cpu = nullptr;
  const SummaryRow* best_gpu = nullptr;
  std::vector<const SummaryRow*> cpus;
  std::vector<const SummaryRow*> gpus;
};

using Filter = std::function<bool(const SummaryRow&)>;

/// The cases that take part in a verdict.
struct Sides {
  Filter gpu;
  Filter cpu = [](const SummaryRow& row) { return competes(row, DeviceType::Cpu); };
};

/// Nobody reads more lines than this, and each costs a pass over the task.
constexpr std::size_t most_models = 32;

bool is_gpu(const SummaryRow& row) { return competes(row, DeviceType::Gpu); }
bool is_several_gpus(const SummaryRow& row) { return is_gpu(row) && row.facts.devices > 1; }
bool is_one_gpu(const SummaryRow& row) { return is_gpu(row) && !is_several_gpus(row); }

const std::string& model_of(const SummaryRow& row) {
  return row.device.empty() ? row.variant : row.device;
}

/// None if the rows name no device and are all of known variants, which share a card.
std::set<std::string> models_in(Rows task) {
  std::set<std::string> models;
  bool distinct = false;
  for (const SummaryRow& row : task) {
    if (row.valid && is_one_gpu(row) && models.size() < most_models) {
      models.insert(model_of(row));
      distinct = distinct || !row.device.empty() || row.facts.effort == Effort::Unknown;
    }
  }
  return distinct ? models : std::set<std::string>{};
}

std::set<Precision> precisions_in(Rows task, DeviceType side) {
  std::set<Precision> precisions;
  for (const SummaryRow& row : task) {
    if (row.valid && row.problem.precision && competes(row, side)) {
      precisions.insert(*row.problem.precision);
    }
  }
  return precisions;
}

void keep_faster(const SummaryRow*& best, const SummaryRow& row) {
  if (best == nullptr || row.time.median < best->time.median) {
    best = &row;
  }
}

std::map<std::int64_t, SizeCases> gather(Rows cpu_task, Rows gpu_task, const Sides& sides) {
  std::map<std::int64_t, SizeCases> sizes;
  for (const SummaryRow& row : cpu_task) {
    if (sides.cpu(row)) {
      SizeCases& cases = sizes[row.size];
      if (row.valid) {
        keep_faster(cases.best_cpu, row);
        cases.cpus.push_back(&row);
        cases.sequential = row.variant == sequential_variant ? &row : cases.sequential;
      }
    }
  }
  for (const SummaryRow& row : gpu_task) {
    if (sides.gpu(row)) {
      SizeCases& cases = sizes[row.size];
      if (row.valid) {
        keep_faster(cases.best_gpu, row);
        cases.gpus.push_back(&row);
      }
    }
  }
  return sizes;
}

/// The device's clock can read a little more than the host's.
double compute_ms_of(const SummaryRow& gpu) {
  return std::clamp(*gpu.phases.compute_ms, 0.0, gpu.time.median);
}

/// Keeps the smallest k of any variant with overhead + k * compute < k * cpu. The variant that is
/// fastest for one use need not have the fastest kernels.
void add_break_even(VerdictRow& row, const SummaryRow& gpu, double cpu_ms) {
  if (!gpu.phases.compute_ms || compute_ms_of(gpu) >= cpu_ms) {
    return;
  }
  const double compute_ms = compute_ms_of(gpu);
  const double uses = std::floor((gpu.time.median - compute_ms) / (cpu_ms - compute_ms)) + 1;
  if (uses < 1e18 &&
      (!row.break_even_reuse || static_cast<std::int64_t>(uses) < row.break_even_reuse)) {
    row.break_even_reuse = static_cast<std::int64_t>(uses);
    row.reuse_variant = gpu.variant;
  }
}

/// The smallest k with prepare + k * time lower for the winner than for any of its rivals. The
/// fastest of those need not be the last that it overtakes.
std::optional<std::int64_t> calls_to_repay(const SummaryRow& winner,
                                           const std::vector<const SummaryRow*>& rivals) {
  std::optional<std::int64_t> most;
  for (const SummaryRow* rival : rivals) {
    const double gain_ms = rival->time.median - winner.time.median;
    if (winner.phases.prepare_ms && gain_ms > 0) {
      const double extra_ms = *winner.phases.prepare_ms - rival->phases.prepare_ms.value_or(0);
      const double calls = std::clamp(std::floor(extra_ms / gain_ms) + 1, 1.0, 1e18);
      most = std::max(most.value_or(0), static_cast<std::int64_t>(calls));
    }
  }
  return most;
}

void pick_winner(VerdictRow& row, const SummaryRow& cpu, const SummaryRow& gpu) {
  const Lead lead = lead_of(cpu, gpu);
  row.speedup = cpu.time.median / gpu.time.median;
  row.speedup_low = lead.speedup.low;
  row.speedup_high = lead.speedup.high;
  row.winner = lead.winner;
  row.has_few_runs = lead.has_few_runs;
  row.differ_in_precision = cpu.problem.precision && gpu.problem.precision &&
                            cpu.problem.precision != gpu.problem.precision;
}

void decide(VerdictRow& row, const SizeCases& cases) {
  const SummaryRow* cpu = cases.best_cpu;
  const SummaryRow* gpu = cases.best_gpu;
  row.sequential_ms = valid_median(cases.sequential);
  if (cpu != nullptr) {
    row.cpu_variant = cpu->variant;
    row.cpu_family = cpu->facts.family;
    row.cpu_ms = cpu->time.median;
    row.cpu_prepare_ms = cpu->phases.prepare_ms;
    row.items = cpu->problem.items;
  }
  if (gpu == nullptr) {
    if (cpu != nullptr) {
      // Its other thread counts prepare alike, and differ from it by noise.
      std::vector<const SummaryRow*> others = cases.cpus;
      std::erase_if(others,
                    [](const SummaryRow* one) { return one->phases.prepare_ms.has_value(); });
      const bool is_clear = std::ranges::none_of(others, [cpu](const SummaryRow* other) {
        return lead_of(*other, *cpu).winner == Winner::Tie;
      });
      row.repaid_after = is_clear ? calls_to_repay(*cpu, others) : std::nullopt;
    }
    return;
  }
  row.items = row.items ? row.items : gpu->problem.items;
  row.gpu_variant = gpu->variant;
  row.gpu_ms = gpu->time.median;
  row.gpu_device = gpu->device;
  row.gpu_phases = gpu->phases;
  row.gpu_cold_ms = gpu->cold_ms;
  row.gpu_context_ms = gpu->context_ms;
  if (cpu != nullptr) {
    pick_winner(row, *cpu, *gpu);
    if (row.winner != Winner::Tie) {
      row.repaid_after = row.winner == Winner::Gpu ? calls_to_repay(*gpu, cases.cpus)
                                                   : calls_to_repay(*cpu, cases.gpus);
    }
  }
  if (gpu->phases.compute_ms) {
    row.overhead_percent = 100 * (gpu->time.median - compute_ms_of(*gpu)) / gpu->time.median;
  }
  // A winner with no phases pays at once, which no other variant's figure may contradict.
  if (cpu != nullptr && (gpu->phases.compute_ms || row.speedup <= 1)) {
    add_break_even(row, *gpu, cpu->time.median);
    for (const SummaryRow* other : cases.gpus) {
      add_break_even(row, *other, cpu->time.median);
    }
  }
}

/// Takes the next larger size that has both sides.
void advance(CrossoverRow& row, const SummaryRow& baseline, const SummaryRow& gpu) {
  if (gpu.time.median >= baseline.time.median) {
    row.last_cpu_win_size = gpu.size;
    row.crossover_size.reset();
  } else if (!row.crossover_size) {
    row.crossover_size = gpu.size;
  }
  const double speedup = baseline.time.median / gpu.time.median;
  if (row.max_speedup_size == 0 || speedup > row.max_speedup) {
    row.max_speedup = speedup;
    row.max_speedup_size = gpu.size;
  }
}

void add_crossovers(Verdict& verdict, const VerdictRow& names,
                    const std::map<std::int64_t, SizeCases>& sizes, std::string_view baseline_name,
                    const SummaryRow* SizeCases::* side) {
  CrossoverRow best;
  std::map<std::string_view, CrossoverRow> by_variant;
  for (const auto& [size, cases] : sizes) {
    if (cases.*side != nullptr && cases.best_gpu != nullptr) {
      advance(best, *(cases.*side), *cases.best_gpu);
      for (const SummaryRow* gpu : cases.gpus) {
        advance(by_variant[gpu->variant], *(cases.*side), *gpu);
      }
    }
  }
  const auto add = [&](CrossoverRow row, std::string_view variant) {
    row.machine = names.machine;
    row.gpu_machine = names.gpu_machine;
    row.task = names.task;
    row.baseline = baseline_name;
    row.gpu_variant = variant;
    verdict.crossovers.push_back(std::move(row));
  };
  for (const auto& [variant, row] : by_variant) {
    add(row, variant);
  }
  if (!by_variant.empty()) {
    add(best, best_gpu);
  }
}

void judge_task(Verdict& verdict, Rows cpu_task, Rows gpu_task, const Sides& sides) {
  const VerdictRow names{.machine = cpu_task.front().machine,
                         .gpu_machine = gpu_task.front().imported ? gpu_task.front().machine : "",
                         .task = cpu_task.front().task};
  const auto sizes = gather(cpu_task, gpu_task, sides);
  for (const auto& [size, cases] : sizes) {
    VerdictRow& row = verdict.sizes.emplace_back(names);
    row.size = size;
    decide(row, cases);
  }
  add_crossovers(verdict, names, sizes, sequential_variant, &SizeCases::sequential);
  add_crossovers(verdict, names, sizes, best_cpu, &SizeCases::best_cpu);
}

/// Calls `visit(cpu_task, gpu_task)` for each pair of machines that a task's verdicts are about.
void for_each_pair(Rows cases, const std::function<void(Rows, Rows)>& visit) {
  const std::vector<Rows> tasks = by_task(cases);
  std::map<std::string_view, std::vector<Rows>> imported_by_task;
  for (const Rows task : tasks) {
    if (task.front().imported) {
      imported_by_task[task.front().task].push_back(task);
    }
  }
  for (const Rows task : tasks) {
    if (task.front().imported) {
      continue;
    }
    const auto others = imported_by_task.find(task.front().task);
    const bool has_gpu = std::ranges::any_of(task, is_gpu);
    if (others == imported_by_task.end() || has_gpu) {
      visit(task, task);
    }
    if (others == imported_by_task.end()) {
      continue;
    }
    for (const Rows other : others->second) {
      if (other.front().machine != task.front().machine || !has_gpu) {
        visit(task, other);
      }
    }
  }
}

}  // namespace

bool competes(const SummaryRow& row, DeviceType side) {
  return row.device_type == side && !on_repeated_device(row) && !spans_ranks(row);
}

Lead lead_of(const SideTimes& cpu, const SideTimes& gpu) {
  const double speedup = cpu.time.median / gpu.time.median;
  Interval interval{cpu.time.median_low / gpu.time.median_high,
                    cpu.time.median_high / gpu.time.median_low};
  if (auto ratios = ratios_within_rounds(cpu.rounds, gpu.rounds);
      ratios.size() >= fewest_trusted_runs) {
    // Under drift the two medians can come from different rounds, and lie off their ratios.
    const Interval paired = paired_ratio(std::move(ratios)).interval;
    interval = {std::min(paired.low, speedup), std::max(paired.high, speedup)};
  }
  const bool has_few_runs =
      std::cmp_less(std::min(cpu.time.runs, gpu.time.runs), fewest_trusted_runs);
  const Winner faster = speedup > 1 ? Winner::Gpu : Winner::Cpu;
  return {interval, is_level_with(1, speedup, interval, has_few_runs) ? Winner::Tie : faster,
          has_few_runs};
}

bool is_level_with(double target, double speedup, Interval interval, bool has_few_runs) {
  return (interval.low <= target && interval.high >= target) ||
         (has_few_runs && speedup >= 0.8 * target && speedup <= 1.25 * target);
}

Lead lead_of(const SummaryRow& cpu, const SummaryRow& gpu) {
  return lead_of(SideTimes{cpu.time, cpu.rounds}, SideTimes{gpu.time, gpu.rounds});
}

Verdict judge(Rows cases, GpuChoice choice) {
  Verdict verdict;
  for_each_pair(cases, [&](Rows cpu_task, Rows gpu_task) {
    if (choice == GpuChoice::Any) {
      judge_task(verdict, cpu_task, gpu_task, {is_gpu});
    } else if (std::ranges::any_of(gpu_task, is_several_gpus)) {
      judge_task(verdict, cpu_task, gpu_task,
                 {choice == GpuChoice::One ? is_one_gpu : is_several_gpus});
    }
  });
  return verdict;
}

std::map<std::string, Verdict> judge_each_model(Rows cases) {
  std::map<std::string, Verdict> verdicts;
  for_each_pair(cases, [&](Rows cpu_task, Rows gpu_task) {
    const std::set<std::string> models = models_in(gpu_task);
    if (models.size() < 2) {
      return;
    }
    for (const std::string& model : models) {
      judge_task(verdicts[model], cpu_task, gpu_task, {[&model](const SummaryRow& row) {
                   return is_one_gpu(row) && model_of(row) == model;
                 }});
    }
  });
  return verdicts;
}

std::map<Precision, Verdict> judge_at_equal_precision(Rows cases) {
  std::map<Precision, Verdict> verdicts;
  for_each_pair(cases, [&](Rows cpu_task, Rows gpu_task) {
    const std::set<Precision> on_cpu = precisions_in(cpu_task, DeviceType::Cpu);
    const std::set<Precision> on_gpu = precisions_in(gpu_task, DeviceType::Gpu);
    const auto shared = std::ranges::find_first_of(on_cpu, on_gpu);
    if (shared == on_cpu.end() || on_cpu.size() + on_gpu.size() == 2) {
      return;
    }
    const auto on_side = [precision = *shared](DeviceType side) {
      return [=](const SummaryRow& row) {
        return competes(row, side) && row.problem.precision == precision;
      };
    };
    judge_task(verdicts[*shared], cpu_task, gpu_task,
               {on_side(DeviceType::Gpu), on_side(DeviceType::Cpu)});
  });
  return verdicts;
}

}  // namespace gpubench::scaling
