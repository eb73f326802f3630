#pragma once

// The rows of the derived files. A value that is missing is written as N/A.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/records.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::scaling {

/// One case of any study. Only a valid case has speedups or a throughput.
struct SummaryRow {
  std::string machine;
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::optional<std::int64_t> base_size;  ///< Weak studies.
  std::optional<std::int64_t> workers;    ///< Weak studies: the P that `size` was scaled for.
  Origin origin = Origin::Sweep;          ///< Sweep, for a case that a search measured too.
  DeviceType device_type = DeviceType::Cpu;
  std::string device;
  bool valid = true;
  bool imported = false;   ///< A GPU row that is set against other machines' CPUs.
  bool throttled = false;  ///< A card slowed down while it ran.
  bool validated = true;
  bool foreign = false;  ///< Timed by something other than gpubench.
  bool side_known = true;
  Statistics time;  ///< In milliseconds.
  std::vector<RoundTime> rounds;
  Phases phases;  ///< Medians.
  std::optional<double> cold_ms;
  std::optional<double> speedup_vs_sequential;  ///< At the same size.
  std::optional<double> speedup_vs_parallel1;
  std::optional<double> speedup_vs_base;  ///< Weak scaling.
  std::optional<double> throughput;
  std::string throughput_unit;
  VariantFacts facts;
  ProblemFacts problem;
  std::optional<double> max_error;
  std::optional<double> one_thread_ms;  ///< As in `CaseNote`.
  std::optional<double> context_ms;     ///< Starting its device, once.
  std::optional<std::uint32_t> run;     ///< That of its last row, in `Results::runs`.
  std::optional<std::uint32_t> note;    ///< In that run's `case_notes`.
};

struct Parallel1Row {
  std::string machine;
  std::string task;
  std::int64_t size = 0;
  std::string variant;
  double median_ms = 0;
  std::optional<double> speedup;
  std::optional<double> overhead_percent;
  bool valid = true;
};

struct AmdahlRow {
  std::string machine;
  std::string task;
  std::int64_t size = 0;
  double parallel_fraction = 0;
  std::int64_t threads = 0;
  double theoretical_speedup = 0;
  std::optional<double> actual_speedup;
  std::optional<double> deviation_percent;
  bool hyperthreading = false;
  double unclamped_fraction = 0;  ///< Outside 0 to 1 where Amdahl's law does not hold.
};

struct ScalingRow {
  std::string machine;
  std::string task;
  std::int64_t size = 0;
  std::string family;
  DeviceType device_type = DeviceType::Cpu;
  std::int64_t workers = 0;
  double median_ms = 0;
  std::optional<double> speedup;
  std::optional<double> efficiency;
  std::optional<double> karp_flatt;
  std::optional<double> comm_ms;
  WorkerKind worker_kind = WorkerKind::Thread;
};

struct GustafsonRow {
  std::string machine;
  std::string task;
  std::optional<std::int64_t> base_size;
  std::int64_t threads = 0;
  std::int64_t scaled_size = 0;
  double parallel_ms = 0;
  std::optional<double> base_sequential_ms;
  std::optional<double> approximate_speedup;
  std::optional<double> approximate_alpha;
  std::optional<double> scaled_sequential_ms;
  std::optional<double> strict_speedup;
  std::optional<double> strict_alpha;
  bool valid = true;
};

struct WeakScalingRow {
  std::string machine;
  std::string task;
  std::optional<std::int64_t> base_size;
  std::string family;
  DeviceType device_type = DeviceType::Cpu;
  std::int64_t workers = 0;
  std::int64_t scaled_size = 0;
  double median_ms = 0;
  std::optional<double> efficiency;
  std::optional<double> comm_ms;
  WorkerKind worker_kind = WorkerKind::Thread;
};

/// Serves both of a granularity study's files.
struct GranularityRow {
  std::string machine;
  std::string task;
  std::int64_t size = 0;
  std::optional<std::int64_t> base_size;  ///< Weak studies.
  std::optional<std::int64_t> workers;    ///< Weak studies.
  std::string family;
  std::int64_t ept = 0;
  std::optional<std::int64_t> logical_threads;
  Statistics time;
  bool valid = true;
  std::optional<std::int64_t> baseline_ept;  ///< The largest that is valid.
  std::optional<double> baseline_ms;
  std::optional<double> speedup;
  std::string variant;
};

enum class Winner { Cpu, Gpu, Tie };

struct VerdictRow {
  std::string machine;
  std::string gpu_machine;  ///< Empty unless the GPU's rows were imported.
  std::string task;
  std::int64_t size = 0;
  std::string cpu_variant;  ///< Empty, like the GPU's, where that side has no valid case.
  std::optional<double> cpu_ms;
  std::string gpu_variant;
  std::optional<double> gpu_ms;
  std::optional<double> speedup;
  std::optional<double> speedup_low;
  std::optional<double> speedup_high;
  std::optional<Winner> winner;
  std::optional<double> overhead_percent;
  std::optional<std::int64_t> break_even_reuse;
  std::optional<double> cpu_prepare_ms;
  /// The calls after which the winner has made up for its `prepare`, if it has one.
  std::optional<std::int64_t> repaid_after;
  std::optional<double> items;
  // For the verdict in words; not in verdict.csv.
  bool has_few_runs = false;
  bool differ_in_precision = false;
  std::optional<double> sequential_ms;
  std::string gpu_device;
  Phases gpu_phases;
  std::optional<double> gpu_cold_ms;
  std::optional<double> gpu_context_ms;
  std::string cpu_family;
  std::string reuse_variant;  ///< The GPU variant that `break_even_reuse` is for.
};

inline constexpr std::string_view best_cpu = "BestCpu";
inline constexpr std::string_view best_gpu = "BestGpu";

struct CrossoverRow {
  std::string machine;
  std::string gpu_machine;
  std::string task;
  std::string baseline;     ///< "Sequential" or `best_cpu`.
  std::string gpu_variant;  ///< A variant, or `best_gpu`.
  std::optional<std::int64_t> last_cpu_win_size;
  std::optional<std::int64_t> crossover_size;
  double max_speedup = 0;
  std::int64_t max_speedup_size = 0;
};

/// The CPU against one choice of GPU variants.
struct Verdict {
  std::vector<VerdictRow> sizes;  ///< By machine, task, GPU machine and size.
  std::vector<CrossoverRow> crossovers;
};

/// A valid strong-scaling case against the measured peak that bounds it.
struct LimitShareRow {
  std::string machine;
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  double throughput = 0;
  std::string unit;
  std::string quantity;
  double limit = 0;  ///< Of the whole CPU, or of all the devices used.
  double percent = 0;
  std::string family;
};

struct BatchDeviceShare {
  std::optional<std::int64_t> index;
  std::string device;
  std::int64_t jobs = 0;
  double percent = 0;  ///< Of the batch's completed jobs.
  std::optional<std::int64_t> peak_reserved_bytes;
};

/// Rates and latencies count the completed jobs: those that ran to their end and were valid.
struct BatchRow {
  std::string machine;
  std::string run_id;
  std::string variant;
  std::string policy;
  std::int64_t jobs_per_gpu = 1;
  std::int64_t jobs = 0;
  std::int64_t completed = 0;
  bool valid = true;  ///< No job that ran to its end was wrong.
  std::optional<double> elapsed_ms;
  std::optional<double> jobs_per_second;
  std::optional<double> median_latency_ms;  ///< Waiting and running.
  std::optional<double> p99_latency_ms;
  std::vector<BatchDeviceShare> devices;
};

}  // namespace gpubench::scaling
