#pragma once

// What run.json holds: what each run was asked to do, and on what machine and build.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scaling/records.hpp"

namespace gpubench::scaling {

/// What changes one task's problem, beyond its size: "seed", "steps", "nrhs", "matrix".
using Settings = std::map<std::string, std::string>;
using SettingsByTask = std::map<std::string, Settings>;

struct CpuRecord {
  std::string model;
  int logical_cpus = 1;
  int physical_cores = 1;
  int usable_cpus = 1;
  int usable_cores = 1;  ///< Of every kind; of the fastest alone if there is no `fast_cores`.
  int packages = 1;
  std::uint64_t l1d_bytes = 0;
  std::uint64_t l2_bytes = 0;
  std::uint64_t l3_bytes = 0;
  std::optional<int>
      fast_cores;  ///< Usable ones of the fastest kind: Amdahl's F. Not in release 1.
  std::optional<double> quota_cpus;  ///< A cgroup's quota, if that is what limits `usable_cpus`.

  bool operator==(const CpuRecord&) const = default;
};

struct DeviceRecord {
  int index = 0;
  std::string runtime;  ///< "CUDA" or "OpenCL".
  std::string name;
  DeviceType type = DeviceType::Gpu;
  std::uint64_t memory_bytes = 0;
  std::string uuid;
  std::string driver;
  std::optional<double> context_ms;  ///< Creating its context and compiling its kernels, once.
  std::optional<double> fp64_ratio;  ///< Its float64 speed over its float32 speed, such as 1/64.

  bool operator==(const DeviceRecord&) const = default;
};

struct MachineRecord {
  std::string name{unknown_machine};
  CpuRecord cpu;
  std::uint64_t memory_bytes = 0;
  std::string os;
  std::string kernel;
  std::string governor;
  std::optional<double> load_average;
  bool wsl = false;
  std::vector<DeviceRecord> devices;
  std::optional<double> busy_cpus;  ///< How many CPUs other processes were using at the start.

  bool operator==(const MachineRecord&) const = default;
};

struct BuildRecord {
  std::string version;
  std::string commit;
  std::string compiler;
  std::string flags;
  std::string build_type;
  std::vector<std::string> back_ends;
  std::string blas_library;
  std::string blas_kernel;
  std::optional<int> blas_max_threads;  ///< The most that the library runs, if it has a limit.
  bool blas_recognised = true;          ///< If not, gpubench could not set its thread count.

  /// Unoptimised, or with a sanitizer.
  [[nodiscard]] bool is_debug() const;
  bool operator==(const BuildRecord&) const = default;
};

struct PlannedCase {
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::optional<std::int64_t> workers;  ///< Weak studies: the P that `size` was scaled for.

  bool operator==(const PlannedCase&) const = default;
};

/// One card while a case ran.
struct ClockRecord {
  std::string uuid;
  std::optional<unsigned> lowest_sm_mhz;
  std::optional<unsigned> highest_sm_mhz;
  std::optional<unsigned> lowest_memory_mhz;
  std::optional<unsigned> highest_celsius;
  std::vector<std::string> throttle_reasons;

  bool operator==(const ClockRecord&) const = default;
};

/// Why a workload's reference can validate nothing.
enum class ReferenceFault : std::uint8_t { Unrepeatable, AllNan };

/// The tolerances that would admit a result that is invalid, but close. One that is not needed is
/// 0.
struct NearMiss {
  double tolerance = 0;
  double absolute_tolerance = 0;

  bool operator==(const NearMiss&) const = default;
};

/// What is known of a case as a whole.
struct CaseNote {
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::optional<double> cold_ms;  ///< The first run, before any warm-up.
  std::vector<ClockRecord> clocks;
  std::string runtime;  ///< `DeviceRecord::runtime` of its devices; empty if it used none.
  /// Of a CPU variant that was given every core and starts its own threads: its time on one.
  std::optional<double> one_thread_ms;
  /// It was declared a GPU's, but nothing showed that it used one, so its rows are a CPU's.
  bool is_gpu_unseen = false;
  std::optional<ReferenceFault> reference_fault;
  std::optional<NearMiss> near_miss;
  bool compiles_each_call = false;  ///< Its timed calls include compiling its code.
  /// The control kernel's median between its runs, which shows the machine's speed then.
  std::optional<double> control_ms;
  std::optional<Precision> input_precision;  ///< These two are of a person's own problem.
  std::optional<OperationCounts> counts;

  bool operator==(const CaseNote&) const = default;
};

struct RunRecord {
  std::string id;
  std::string time;  ///< The start, in UTC: "2026-12-25T20:30:15Z".
  Study study = Study::Strong;
  Origin origin = Origin::Sweep;
  std::vector<std::string> command_line;
  std::map<std::string, std::string> options;  ///< Whatever else resuming the run needs.
  SettingsByTask settings;
  std::vector<PlannedCase> plan;
  MachineRecord machine;
  BuildRecord build;
  std::map<std::string, std::string> environment;
  std::optional<int> physical_cores;  ///< `--physical-cores`, kept so that a recalc agrees.
  std::vector<CaseNote> case_notes;
  std::vector<std::string> notes;
  bool finished = false;
  FactsByTask tasks;
  std::vector<std::string> searched_tasks;  ///< Those whose sizes gpubench chose.
  /// Those of them whose search the budget ended before the answer had settled.
  std::vector<std::string> unsettled_tasks;
  /// Those whose sizes the budget kept from growing, whether or not the answer had settled.
  std::vector<std::string> cut_short_tasks;
  bool cold_cache = false;  ///< The input was evicted from the caches before each run.

  [[nodiscard]] Dataset dataset() const { return {study, origin}; }
  /// Empty unless the task is a person's own workload.
  [[nodiscard]] std::string_view fingerprint_of(const std::string& task) const;
  [[nodiscard]] bool is_own(const std::string& task) const { return !fingerprint_of(task).empty(); }
  bool operator==(const RunRecord&) const = default;
};

/// Where `RunRecord::options` keeps the fingerprint of a task that is a person's own workload.
[[nodiscard]] inline std::string fingerprint_key(const std::string& task) {
  return "the code of " + task;
}

/// These name the first difference, as in "CPU: A, against B", or give nothing if there is none.
/// Hardware is the same when the CPU and GPU models and counts are.
[[nodiscard]] std::optional<std::string> hardware_difference(const MachineRecord& first,
                                                             const MachineRecord& second);
/// The same, or a different share of the CPU: then T threads mean something else.
[[nodiscard]] std::optional<std::string> allotment_difference(const MachineRecord& first,
                                                              const MachineRecord& second);
[[nodiscard]] std::optional<std::string> build_difference(const BuildRecord& first,
                                                          const BuildRecord& second);
/// Only the length of an input that both state can differ.
[[nodiscard]] std::optional<std::string> input_difference(const ProblemFacts& first,
                                                          const ProblemFacts& second);
/// Only a setting that both have can differ.
[[nodiscard]] std::optional<std::string> settings_difference(const Settings& first,
                                                             const Settings& second);

}  // namespace gpubench::scaling
