#pragma once

// What a mode asks of the planner. Nothing here names a mode, a preset or a flag.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/model/case.hpp"
#include "app/plan/memory_budget.hpp"
#include "cpu/isa.hpp"
#include "kernels/pool/policy.hpp"
#include "scaling/records.hpp"

namespace gpubench::app {

struct Plan;

struct TaskRequest {
  const Workload* workload = nullptr;
  std::set<std::size_t> sizes;
  Settings settings;
  double run_limit_seconds = 0;  ///< A case predicted to take longer is skipped; 0 for no limit.
  bool is_searched = false;  ///< A search chooses its sizes, and starts from the one in `sizes`.
};

struct VariantRequest {
  const Family* family = nullptr;
  std::optional<int> workers;
  bool by_name = false;  ///< Not merely a member of a group.
};

struct WantedVariants {
  std::vector<VariantRequest> requests;  ///< With none, every family.
  std::vector<int> threads;              ///< With none, the default counts.
  std::vector<cpu::Isa> isas;
  std::vector<bool> peer_access{true};
  std::vector<bool> pinned{false};
  bool cold_cache = false;

  /// Whether `family` was asked for by its own name.
  [[nodiscard]] bool names(const Family& family) const;
};

struct WantedDevices {
  std::optional<int> gpu;
  std::vector<int> gpus;
  std::vector<pool::Policy> policies;
  MemoryBudget budget;
  bool required = false;
};

/// Sizes grow with the workers, in place of each task's own.
struct WeakScaling {
  std::size_t base = 0;
  bool sequential_at_every_size = false;
};

enum class Scheduling : std::uint8_t {
  exclusive,  ///< Each case has the machine to itself.
  pooled,     ///< Each is one job among many, which goes to whichever device has room.
};

/// Drops or skips some of a plan's cases, as the last step of making it.
using PlanFilter = std::function<void(Plan&, const Hardware&)>;

struct Request {
  scaling::Study study = scaling::Study::Strong;  ///< With the origin, it names the raw file.
  scaling::Origin origin = scaling::Origin::Sweep;
  std::vector<TaskRequest> tasks;
  WantedVariants variants;
  WantedDevices devices;

  /// The default counts of textbook and tuned families. Libraries get `thread_ladder`.
  std::vector<int> default_threads{1};
  std::vector<int> elements_per_thread;
  std::optional<WeakScaling> weak;
  /// Other families take no part, even if asked for by name.
  std::function<bool(const Family&)> admits = [](const Family& /*any*/) { return true; };

  Scheduling scheduling = Scheduling::exclusive;
  /// For the cases that can be spared. A typed thread count never can.
  Rivals rivals = Rivals::none;
  std::vector<PlanFilter> filters;

  /// Those whose sizes were typed, for a note on any that end up with no case.
  std::vector<const Workload*> given_sizes;
  std::vector<std::string> notes;
  /// What else must be the same, besides the cases, for an interrupted run to go on.
  std::map<std::string, std::string> resume_conditions;
};

}  // namespace gpubench::app
