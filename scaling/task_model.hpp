#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "scaling/run_record.hpp"

namespace gpubench::scaling {

/// What the analyses need to know of a workload. A task with no model has no throughput.
struct TaskModel {
  std::string name;
  std::string throughput_unit;  ///< 10^9 units of work a second: "GFLOP/s", "Gcell/s", "GB/s".
  /// FLOPs, cell updates or bytes of one run. A setting may be absent: then its default holds.
  std::function<double(std::int64_t size, const Settings& settings)> work;
  /// What a granularity sweep spreads over threads: n², or n for a reduction.
  std::function<std::int64_t(std::int64_t size)> elements;
  std::string limit;            ///< The `Limit::quantity` that bounds it; empty if none does.
  bool exact_checksum = false;  ///< Otherwise checksums agree to a relative 1e-5.
};

using TaskModels = std::span<const TaskModel>;

/// Null for a task that has none.
[[nodiscard]] const TaskModel* find_model(TaskModels models, std::string_view task);

}  // namespace gpubench::scaling
