#pragma once

// Is the GPU worth it, and from what size?

#include <map>
#include <string>

#include "scaling/groups.hpp"

namespace gpubench::scaling {

/// With fewer runs, or fewer rounds that have both sides, an interval is not trusted.
inline constexpr std::size_t fewest_trusted_runs = 5;

/// One side of a verdict.
struct SideTimes {
  Statistics time;
  std::vector<RoundTime> rounds;
};

struct Lead {
  Interval speedup;  ///< It always holds the ratio of the medians.
  Winner winner = Winner::Tie;
  bool has_few_runs = false;
};

/// Whether a speedup cannot be told from `target`, by the rule of `lead_of`.
[[nodiscard]] bool is_level_with(double target, double speedup, Interval interval,
                                 bool has_few_runs);

/// The program's one tie rule: it is a tie if the speedup's interval holds 1. That comes from the
/// ratios within rounds, or with too few of those from the medians' intervals. If a side has too
/// few runs, medians within a factor of 1.25 are a tie too.
[[nodiscard]] Lead lead_of(const SideTimes& cpu, const SideTimes& gpu);
[[nodiscard]] Lead lead_of(const SummaryRow& cpu, const SummaryRow& gpu);

/// Whether a case is on that side of a verdict. MPI cases start with their data already spread
/// over the ranks, so they answer another question.
[[nodiscard]] bool competes(const SummaryRow& row, DeviceType side);

enum class GpuChoice { Any, One, Several };

/// Judges each machine's CPU against its own GPUs, and against each machine whose rows are
/// `imported`.
/// `One` and `Several` cover only the tasks that have a variant on several devices.
[[nodiscard]] Verdict judge(Rows cases, GpuChoice choice);

/// The same for each GPU model by itself, where a task met several: see `Analysis::by_gpu_model`.
[[nodiscard]] std::map<std::string, Verdict> judge_each_model(Rows cases);

/// The same in the finest precision that both sides have, where a task also ran in another.
[[nodiscard]] std::map<Precision, Verdict> judge_at_equal_precision(Rows cases);

}  // namespace gpubench::scaling
