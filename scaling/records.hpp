#pragma once

// The rows that measuring produces. Every analysis is a function of these and of the run records.

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/facts.hpp"

namespace gpubench::scaling {

/// What a run varies, and so which analyses its rows get. The verdict judges the Strong ones.
enum class Study : std::uint8_t { Strong, Weak, Granularity, WeakGranularity, Batch, Limits };

[[nodiscard]] constexpr bool is_weak(Study study) {
  return study == Study::Weak || study == Study::WeakGranularity;
}

/// How rows came into a results folder.
enum class Origin : std::uint8_t {
  Sweep,       ///< At sizes that were given, or imported from a file.
  Search,      ///< At the sizes that --crossover chose.
  GpuResults,  ///< Another machine's GPU rows, copied in by --gpu-results.
  IlgpuSweep,  ///< By --ilgpu-scaling, which keeps the thesis suite's file names.
};

/// The rows of one raw file.
struct Dataset {
  Study study;
  Origin origin;

  // NOLINTNEXTLINE(google-explicit-constructor): a study by itself means its sweep.
  constexpr Dataset(Study of = Study::Strong, Origin from = Origin::Sweep)
      : study(of), origin(from) {}

  auto operator<=>(const Dataset&) const = default;
};

inline constexpr Dataset search_dataset{Study::Strong, Origin::Search};
inline constexpr Dataset gpu_results_dataset{Study::Strong, Origin::GpuResults};

[[nodiscard]] constexpr bool can_resume(Dataset dataset) { return dataset.study != Study::Limits; }

/// The machine of a row that names none.
inline constexpr std::string_view unknown_machine = "unknown";
/// The model of a CPU that the system does not name, as release 1 found on every Arm.
inline constexpr std::string_view unknown_cpu = "unknown CPU";

/// Ends the device of a row whose several devices were one card. It is in no verdict or scaling.
inline constexpr std::string_view repeated_device_suffix = " (repeated device)";
/// Begins the reason of a `SkipKind::Failed`, as the manual says. Old files have no other sign.
inline constexpr std::string_view failed_prefix = "failed: ";

[[nodiscard]] inline bool is_repeated_device(std::string_view device) {
  return device.ends_with(repeated_device_suffix);
}

struct CaseKey {
  std::string task;
  std::string variant;
  std::int64_t size = 0;

  bool operator==(const CaseKey&) const = default;
  std::strong_ordering operator<=>(const CaseKey&) const = default;
};

/// Where one run's time went. The first four are a GPU's; `comm` is MPI's.
template <typename Value>
struct PhasesOf {
  Value alloc_ms{};
  Value upload_ms{};
  Value compute_ms{};
  Value download_ms{};
  Value comm_ms{};
  Value prepare_ms{};  ///< Spent once on the resident data, and in no run's time.

  bool operator==(const PhasesOf&) const = default;
};
using Phases = PhasesOf<std::optional<double>>;

/// One raw row, as its file has it: a fact that the file does not state is empty.
struct Sample {
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::int64_t run_number = 0;  ///< From 1.
  double time_ms = 0;           ///< Per repetition; positive and finite.
  bool valid = false;
  std::optional<std::int64_t> iterations;
  Phases phases;
  std::optional<double> max_error;
  std::optional<double> checksum;
  std::optional<DeviceType> device_type;
  std::string device;  ///< The model, with no index: one variant never has two in a file.
  std::string run_id;
  std::optional<std::int64_t> base_size;  ///< Weak studies: `--weak-base`.
  std::optional<std::int64_t> workers;    ///< Weak studies: the P that `size` was scaled for.
  std::string machine;
  std::optional<std::int64_t> case_runs;  ///< How many rows were written with this one.
  VariantFacts facts;
  ProblemFacts problem;
  bool validated = true;  ///< False where nobody checked the output; `valid` is then true.
  /// Whether something other than gpubench timed it. Reading fills it in where a file lacks it.
  std::optional<bool> foreign;
  std::string source_file;  ///< The file of someone's timings that it was imported or merged from.
  /// A run's rows of one task, size and round were timed one after the other.
  std::optional<std::int64_t> round;

  bool operator==(const Sample&) const = default;
};

/// One of gpubench's own times, and when it was taken.
struct RoundTime {
  std::size_t run = 0;     ///< The `run_key` of its RunId.
  std::int64_t round = 0;  ///< 0 in a row that has none.
  double ms = 0;
};

[[nodiscard]] std::size_t run_key(std::string_view run_id);

/// Every row of one machine, task, variant and size in one raw file.
struct CaseSamples {
  std::string machine;
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::optional<std::int64_t> base_size;
  std::optional<std::int64_t> workers;
  Origin origin = Origin::Sweep;
  DeviceType device_type = DeviceType::Cpu;
  std::string device;
  std::string run_id;  ///< Of the last row.
  bool valid = true;   ///< False if any row is invalid.
  std::int64_t last_run_number = 0;
  std::vector<double> times_ms;          ///< In file order; never empty.
  std::vector<RoundTime> rounds;         ///< Those of them that gpubench took.
  PhasesOf<std::vector<double>> phases;  ///< The values that the rows have.
  VariantFacts facts;
  ProblemFacts problem;
  std::optional<double> max_error;  ///< The worst of the rows.
  bool validated = true;            ///< False if any row was not.
  bool foreign = false;             ///< Any row is.
  bool has_source_file = false;     ///< Any row has.
  bool side_stated = true;          ///< By a row. If not, reading gives it a `device_type`.
  bool side_known = true;           ///< If not, `device_type` is only a stand-in.
  bool is_left_out = false;         ///< Of the verdict, since the person put it on neither side.

  /// A case with the sample's names and no rows yet.
  [[nodiscard]] static CaseSamples named_after(const Sample& sample);
  void add(const Sample& sample);
  /// Pools later rows of the same case.
  void add(const CaseSamples& more);
  /// A column in which the other rows state something else, so that they are not the same case.
  /// Empty if there is none.
  [[nodiscard]] std::string_view conflict_with(const Sample& sample) const;
  [[nodiscard]] std::string_view conflict_with(const CaseSamples& more) const;
};

/// Why a case has no rows.
enum class SkipKind : std::uint8_t {
  Failed,       ///< It went wrong, or ended the process. A resumed run tries it again.
  Behind,       ///< Measured or predicted to be well behind another variant of its side.
  TooSlow,      ///< Predicted to pass a limit on time.
  Memory,       ///< It does not fit, on the host or on a device.
  ThreadLimit,  ///< A library, OpenMP or the system does not allow so many threads.
  Unavailable,  ///< Its device, library, package, instruction set or ranks are not there.
  NoTime,       ///< An imported file has the case, but no time for it, or no size.
};

/// As in skipped.csv: "failed", "too_slow".
[[nodiscard]] std::string_view name_of(SkipKind kind);

struct Skip {
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::string reason;
  std::string run_id;
  std::string machine;
  std::optional<SkipKind> kind;  ///< Reading fills in these three where a file lacks them.
  std::optional<DeviceType> device_type;
  VariantFacts facts;

  [[nodiscard]] bool failed() const { return kind == SkipKind::Failed; }
  bool operator==(const Skip&) const = default;
};

/// The quantities that bound a task. measured_cards.hpp has those of latency and transfers.
inline constexpr std::string_view fp32_limit = "Fp32";               ///< GFLOP/s
inline constexpr std::string_view fp64_limit = "Fp64";               ///< GFLOP/s
inline constexpr std::string_view memory_limit = "MemoryBandwidth";  ///< GB/s

/// A measured peak. Where a device has several of one quantity, the highest bounds its tasks.
struct Limit {
  DeviceType device_type = DeviceType::Cpu;
  std::string device;  ///< The model, as in `Sample::device`.
  std::string quantity;
  std::string detail;  ///< What sets it apart: "1 thread", "pinned", "device 0 to 1".
  double value = 0;
  std::string unit;
  std::string run_id;
  std::string machine;

  bool operator==(const Limit&) const = default;
};

/// The status of a job that ran to its end. Any other ("timeout", "failed: ...") is free text.
inline constexpr std::string_view job_done = "done";

/// One job. A batch is the jobs of one run, variant, policy and concurrency, over any tasks.
struct BatchJob {
  std::string task;
  std::string variant;
  std::int64_t size = 0;
  std::int64_t job = 0;
  std::string policy;
  std::int64_t jobs_per_gpu = 1;
  std::optional<std::int64_t> device_index;  ///< None on the CPU, or if it never had a device.
  std::optional<double> wait_ms;             ///< From submission to its start.
  std::optional<double> time_ms;             ///< From its start to its end.
  bool valid = false;
  std::string run_id;
  std::string machine;
  std::optional<double> start_ms;              ///< Its start, since the batch began.
  std::optional<std::int64_t> reserved_bytes;  ///< On its device, after its own reservation.
  std::string status{job_done};
  std::string device;
  std::optional<std::int64_t> batch_jobs;  ///< How many rows were written with this one.

  bool operator==(const BatchJob&) const = default;
};

}  // namespace gpubench::scaling
