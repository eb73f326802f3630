#pragma once

// The thread counts that find a CPU's best. Each list rises, and stays within the usable CPUs.

#include <vector>

#include "cpu/host/topology.hpp"

namespace gpubench::app {

/// `counts`, and those at which this CPU's behaviour changes: the fast cores, one socket's cores,
/// all cores and all CPUs.
[[nodiscard]] std::vector<int> with_topology_counts(const std::vector<int>& counts,
                                                    const host::Topology& cpu);

/// 1, 2, 4, 6, 8, 12, 16, 32 and so on, with the topology's counts.
[[nodiscard]] std::vector<int> thread_sweep(const host::Topology& cpu);

/// The powers of two, with the topology's counts.
[[nodiscard]] std::vector<int> thread_doubling(const host::Topology& cpu);

/// The powers of four below all cores, with the topology's counts.
[[nodiscard]] std::vector<int> thread_ladder(const host::Topology& cpu);

/// 1, factor, factor², ... below `limit`.
[[nodiscard]] std::vector<int> powers_below(int factor, int limit);

}  // namespace gpubench::app
