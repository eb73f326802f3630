#pragma once

// Is the GPU worth it, and from what size?

#include "scaling/groups.hpp"

namespace gpubench::scaling {

enum class GpuChoice { Any, One, Several };

/// Judges each machine's CPU against its own GPUs, and against each machine in `imported`.
/// `One` and `Several` cover only the tasks that have a variant on several devices.
[[nodiscard]] Verdict judge(Rows own, Rows imported, GpuChoice choice);

}  // namespace gpubench::scaling
