#pragma once

// Is the GPU worth it, and from what size?

#include <map>
#include <string>

#include "scaling/groups.hpp"

namespace gpubench::scaling {

/// The program's one tie rule. It is a tie if the medians' intervals overlap, or if a side has
/// under five runs, too few to trust its interval, and the medians are within a factor of 1.25.
[[nodiscard]] Winner winner_of(const Statistics& cpu, const Statistics& gpu);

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

}  // namespace gpubench::scaling
