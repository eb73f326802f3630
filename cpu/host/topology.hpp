#pragma once

#include <cstddef>
#include <string>

namespace gpubench::host {

struct Topology {
  std::string model;
  int logical_cpus = 1;    ///< Present in the machine.
  int physical_cores = 1;  ///< Present in the machine.
  int usable_cpus = 1;     ///< Inside the affinity mask and the cgroup quota.
  int usable_cores = 1;    ///< The physical cores, of every kind, that those CPUs fill.
  int fast_cores = 1;      ///< The usable cores of the fastest kind; threads take these first.
  int socket_cores = 1;    ///< The usable cores of the socket that threads fill first.
  /// A cgroup's quota pays for fewer CPUs than the mask holds. Threads are then not pinned.
  bool limited_by_quota = false;
  int packages = 1;
  int memory_nodes = 1;        ///< The NUMA nodes that the allowed CPUs lie on.
  int thread_limit = 1 << 30;  ///< OMP_THREAD_LIMIT; huge when it is unset.
  /// One cache of each level, as the fastest usable core sees it; 0 when absent or unknown.
  std::size_t l1d_bytes = 0;
  std::size_t l2_bytes = 0;
  std::size_t l3_bytes = 0;
  std::size_t usable_cache_bytes = 0;  ///< All of the L2 and L3 caches that the allowed CPUs have.
};

/// This machine, read once.
[[nodiscard]] const Topology& topology();

}  // namespace gpubench::host
