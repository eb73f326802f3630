#pragma once

// Every reason to doubt an answer, as data. reporting/content/caveats.cpp puts them into words.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "scaling/analysis.hpp"
#include "scaling/stragglers.hpp"
#include "scaling/suspect_cases.hpp"
#include "scaling/unfinished_runs.hpp"

namespace gpubench::scaling {

namespace caveat {

// About one task's verdict. A kind with `==` is listed once for all the tasks where it is equal.

/// No tuned or library variant ran on the CPU, at the size of the top speedup.
struct TextbookCpu {
  bool operator==(const TextbookCpu&) const = default;
};

/// At the size of the top speedup, a tuned CPU variant met only textbook GPU kernels.
struct TextbookGpu {
  bool operator==(const TextbookGpu&) const = default;
};

/// At the size of the top speedup, the GPU's best was CLBlast, which is written for no one maker.
struct PortableGpuLibrary {
  bool operator==(const PortableGpuLibrary&) const = default;
};

/// Nobody said whether the best CPU variant is tuned.
struct UnknownEffort {
  std::string variant;
  bool foreign = false;
  bool operator==(const UnknownEffort&) const = default;
};

/// The job could use only some of the machine's CPUs.
struct PartOfMachine {
  int usable_cpus = 0;
  int logical_cpus = 0;
  bool by_quota = false;
  bool operator==(const PartOfMachine&) const = default;
};

/// No case that could be the CPU's best ran on all cores.
struct IdleCores {
  int threads = 0;  ///< The most that one had.
  int cores = 0;
  bool optimised = false;    ///< Only tuned and library variants are counted.
  std::optional<Skip> skip;  ///< The case that would have. If there is none, none was asked for.
  bool operator==(const IdleCores&) const = default;
};

/// A library allows fewer threads than there are cores.
struct LibraryLimit {
  std::string family;
  int threads = 0;
  int cores = 0;
  bool operator==(const LibraryLimit&) const = default;
};

/// gpubench could not set the thread count of the BLAS.
struct UnknownBlas {
  std::string library;
  bool operator==(const UnknownBlas&) const = default;
};

/// The best CPU variant of a person's own workload gains nothing from more cores.
struct SerialCpu {
  std::string family;
  std::int64_t size = 0;
  int threads = 0;
  double time_ms = 0;
  double one_thread_ms = 0;
};

/// A side's best variant at `best_at` has no result at the next size, where the other side wins.
struct MissingVariant {
  DeviceType side = DeviceType::Cpu;
  std::string variant;
  std::int64_t best_at = 0;
  std::int64_t size = 0;
};

/// A side's best time falls by over half where the size at least doubles.
struct FallingTime {
  DeviceType side = DeviceType::Cpu;
  std::int64_t from_size = 0;
  double from_ms = 0;
  std::int64_t size = 0;
  double time_ms = 0;
};

/// A foreign GPU time hardly grows between two sizes, while the CPU's grows a hundredfold.
struct FlatGpuTime {
  std::string variant;
  std::int64_t from_size = 0;
  std::int64_t size = 0;
  double cpu_growth = 0;
};

/// A foreign GPU time is too short to have moved the data.
struct NoTransfers {
  std::string variant;
  std::int64_t size = 0;
  double gigabytes_per_second = 0;  ///< One way, for each device.
  double link_gigabytes_per_second = 0;
};

struct UnlikePrecision {
  Precision cpu = Precision::Fp32;
  Precision gpu = Precision::Fp32;
  std::int64_t size = 0;  ///< These three are empty unless both errors are known.
  std::optional<double> cpu_error;
  std::optional<double> gpu_error;
  bool operator==(const UnlikePrecision&) const = default;
};

/// The sides have inputs of different lengths at one size.
struct UnlikeInput {
  std::int64_t size = 0;
  double cpu_bytes = 0;
  double gpu_bytes = 0;
};

struct NoCommonSize {
  std::vector<std::int64_t> cpu_sizes;
  std::vector<std::int64_t> gpu_sizes;
  bool operator==(const NoCommonSize&) const = default;
};

/// A float64 task ran on a card that is built for float32.
struct SlowFp64 {
  std::string device;
  double ratio = 0;  ///< Its float64 speed over its float32 speed.
  bool operator==(const SlowFp64&) const = default;
};

/// Nobody checked the output of these variants.
struct NotValidated {
  std::vector<std::string> variants;  ///< Empty if it holds for all.
  bool operator==(const NotValidated&) const = default;
};

/// A workload's reference can validate nothing, at least at this size.
struct FaultyReference {
  ReferenceFault fault = ReferenceFault::Unrepeatable;
  std::int64_t size = 0;
};

/// These were declared a GPU's, but nothing showed that they used one.
struct UnseenGpu {
  std::vector<std::string> variants;
  bool operator==(const UnseenGpu&) const = default;
};

/// A person's variants that are not in the verdict, and that were or may be a side's fastest.
struct LeftOut {
  struct Variant {
    std::string name;  ///< That of its family, if several of its thread counts are left out.
    std::string family;
    DeviceType side = DeviceType::Cpu;
    std::int64_t size = 0;              ///< The first at which it counts; 0 if it has no size.
    bool is_invalid = false;            ///< Otherwise it was skipped, or failed.
    std::optional<NearMiss> near_miss;  ///< What admits it at every size so far.
  };
  std::vector<Variant> variants;
};

/// A workload's best variant cannot have read its input and written its result.
struct FasterThanMemory {
  std::string variant;
  std::int64_t size = 0;
  double time_ms = 0;
  double bytes = 0;
};

/// The timed calls of these variants include compiling their code.
struct CompilesEachCall {
  std::vector<std::string> variants;
};

/// The best GPU variant has resident data but no `prepare`, so it may upload that in every call.
struct UnpreparedGpu {
  std::string variant;
  bool operator==(const UnpreparedGpu&) const = default;
};

/// The budget ended the search for sizes before the answer had settled.
struct UnsettledSearch {
  bool operator==(const UnsettledSearch&) const = default;
};

/// Another machine's GPU ran another version of the workload.
struct OtherGpuCode {
  bool operator==(const OtherGpuCode&) const = default;
};

/// The GPU wins at the largest size that it ran, and the CPU has larger ones.
struct WinEndsEarly {
  std::int64_t size = 0;
  bool operator==(const WinEndsEarly&) const = default;
};

/// A ceiling leaves out a term that the results do not give.
struct LooseCeiling {
  bool counts_link = false;
  bool counts_arithmetic = false;
  bool operator==(const LooseCeiling&) const = default;
};

/// A ceiling rests on CPU code that is not known to be tuned.
struct UntunedCeiling {
  bool operator==(const UntunedCeiling&) const = default;
};

/// Only a ceiling is given. `ExceedsCardMemory` has one more reason.
struct NoEstimate {
  WhyNoEstimate reason = WhyNoEstimate::NotCounted;
  bool is_own = false;
  double modelled_share = 0;
  std::string function;            ///< As `OperationCounts::unmodelled_function`.
  std::vector<std::string> cards;  ///< Those that lack a figure.
  bool operator==(const NoEstimate&) const = default;
};

/// An estimate rests on a workload's declared counts, and those leave out a term.
struct PartlyDeclared {
  bool lacks_flops = false;
  bool lacks_traffic = false;
  bool operator==(const PartlyDeclared&) const = default;
};

struct ExceedsCardMemory {
  std::vector<std::pair<std::string, std::int64_t>> cards;  ///< With the first size too large.
};

// About the results as a whole.

struct Unfinished {
  UnfinishedRun latest;
  std::size_t earlier = 0;  ///< How many more are.
};

struct NoGpuRan {
  std::vector<std::string> reasons;  ///< Why the latest run skipped its GPU cases, if it did.
  bool foreign = false;              ///< Some rows were timed by other programs.
};

/// Cards were named, but no CPU time is there to set them against.
struct NoCeilings {};

struct FailedCases {
  Skip first;
  Study study = Study::Strong;
  std::size_t count = 0;
  bool can_resume = false;
};

/// No tuned or library variant ran a batch on a device.
struct TextbookBatch {};

struct InvalidBatch {
  std::string variant;
};

/// The cases of one study that have one trouble.
struct SuspectCases {
  SuspectCase worst;
  std::size_t count = 0;
  std::set<std::string> throttle_reasons;
};

struct SlowNodes {
  Straggler slowest;
  std::size_t count = 0;  ///< Of pairs of device and task.
};

/// A debug or sanitizer build measured these machines.
struct DebugBuild {
  std::vector<std::string> machines;
};

/// Other programs were running when a run began.
struct BusyMachine {
  std::vector<std::string> machines;
  MachineRecord latest;
};

struct SlowGovernor {
  std::vector<std::string> machines;
  std::string governor;
};

/// WSL makes up its CPU topology.
struct Wsl {
  std::vector<std::string> machines;
};

/// Amdahl's fit assumes the core count of these machines, since no run records it.
struct AssumedCores {
  std::vector<std::string> machines;
  int cores = 0;
};

/// Cases of a granularity sweep that have no count of elements per thread.
struct NoGranularity {
  std::size_t cases = 0;
};

/// The results have more pairs of machine and task than a document shows.
struct TasksNotShown {
  std::size_t shown = 0;
  std::size_t all = 0;
};

/// What reading the files, or comparing two folders, left out or found odd.
struct Remark {
  std::string text;
};

}  // namespace caveat

using Caveat = std::variant<
    caveat::TextbookCpu, caveat::TextbookGpu, caveat::PortableGpuLibrary, caveat::UnknownEffort,
    caveat::PartOfMachine, caveat::IdleCores, caveat::LibraryLimit, caveat::UnknownBlas,
    caveat::SerialCpu, caveat::MissingVariant, caveat::FallingTime, caveat::FlatGpuTime,
    caveat::NoTransfers, caveat::UnlikePrecision, caveat::UnlikeInput, caveat::NoCommonSize,
    caveat::UnpreparedGpu, caveat::SlowFp64, caveat::NotValidated, caveat::FaultyReference,
    caveat::UnseenGpu, caveat::LeftOut, caveat::FasterThanMemory, caveat::CompilesEachCall,
    caveat::UnsettledSearch, caveat::OtherGpuCode, caveat::WinEndsEarly, caveat::LooseCeiling,
    caveat::UntunedCeiling, caveat::NoEstimate, caveat::PartlyDeclared, caveat::ExceedsCardMemory,
    caveat::Unfinished, caveat::NoGpuRan, caveat::NoCeilings, ExcludedRows, WithheldTask,
    caveat::FailedCases, caveat::InvalidBatch, caveat::TextbookBatch, caveat::SuspectCases,
    caveat::SlowNodes, caveat::DebugBuild, caveat::BusyMachine, caveat::SlowGovernor, caveat::Wsl,
    caveat::AssumedCores, caveat::NoGranularity, caveat::TasksNotShown, caveat::Remark>;

/// What one verdict is about: a task on a machine's CPU, against its own GPUs or another's.
struct VerdictKey {
  std::string task;
  std::string machine;
  std::string gpu_machine;  ///< Empty for its own.

  template <typename Row>
  [[nodiscard]] bool covers(const Row& row) const {
    return row.task == task && row.machine == machine && row.gpu_machine == gpu_machine;
  }
};

/// A caveat, and what it is about.
struct ScopedCaveat {
  Caveat caveat;
  std::set<Study> studies;            ///< Empty if it is about all of them.
  std::vector<std::size_t> verdicts;  ///< Places in the list of verdicts; empty if about none.
  /// Other combinations of the same workload, for which it holds with other figures.
  std::size_t likewise = 0;
};

/// In this order: a person's own code, the timings, fairness, and how far the sizes reach. With no
/// GPU, the CPU's side is still checked.
[[nodiscard]] std::vector<Caveat> verdict_caveats(const Results& results, const Analysis& analysis,
                                                  const VerdictKey& verdict);

/// Those that need no analysis: unfinished runs, and the remarks on reading the files.
[[nodiscard]] std::vector<Caveat> record_caveats(const Results& results);

/// The one list: of the verdicts given, and of the results as a whole. The gravest come first.
[[nodiscard]] std::vector<ScopedCaveat> all_caveats(const Results& results,
                                                    const Analysis& analysis,
                                                    const std::vector<VerdictKey>& verdicts);

}  // namespace gpubench::scaling
