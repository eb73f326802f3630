#pragma once

// Reasons to doubt a verdict, as data. reporting/prose/caveats.cpp puts them into words.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scaling/analysis.hpp"

namespace gpubench::scaling {

namespace caveat {

/// No tuned or library variant ran on the CPU.
struct TextbookCpu {
  std::int64_t size = 0;
};

/// A tuned CPU variant met only textbook GPU kernels.
struct TextbookGpu {
  std::int64_t size = 0;
};

/// Nobody said whether the best CPU variant is tuned.
struct UnknownEffort {
  std::string variant;
  bool foreign = false;
};

/// The job could use only some of the machine's CPUs.
struct PartOfMachine {
  int usable_cpus = 0;
  int logical_cpus = 0;
  bool by_quota = false;
};

/// No case that could be the CPU's best ran on all cores.
struct IdleCores {
  int threads = 0;  ///< The most that one had.
  int cores = 0;
  bool optimised = false;    ///< Only tuned and library variants are counted.
  std::optional<Skip> skip;  ///< The case that would have. If there is none, none was asked for.
};

/// A library allows fewer threads than there are cores.
struct LibraryLimit {
  std::string family;
  int threads = 0;
  int cores = 0;
};

/// gpubench could not set the thread count of the BLAS.
struct UnknownBlas {
  std::string library;
};

/// The best CPU variant of a person's own workload gains nothing from more cores.
struct SerialCpu {
  std::string family;
  std::int64_t size = 0;
  int threads = 0;
  double time_ms = 0;
  double one_thread_ms = 0;
};

/// The best CPU variant at `best_at` has no result at the next size, where the GPU wins.
struct MissingCpuVariant {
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

/// A foreign GPU time is too short to have moved the data.
struct NoTransfers {
  std::string variant;
  std::int64_t size = 0;
  double gigabytes_per_second = 0;  ///< One way, for each device.
};

struct UnlikePrecision {
  Precision cpu = Precision::Fp32;
  Precision gpu = Precision::Fp32;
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
};

/// The GPU rounds to TF32 and the CPU does not.
struct Tf32 {
  std::int64_t size = 0;
  std::optional<double> cpu_error;
  std::optional<double> gpu_error;
};

/// A float64 task ran on a card that is built for float32.
struct SlowFp64 {
  std::string device;
  double ratio = 0;  ///< Its float64 speed over its float32 speed.
};

/// Nobody checked the output of these variants.
struct NotValidated {
  std::vector<std::string> variants;
};

/// A workload's reference can validate nothing, at least at this size.
struct FaultyReference {
  ReferenceFault fault = ReferenceFault::Unrepeatable;
  std::int64_t size = 0;
};

/// These were declared a GPU's, but nothing showed that they used one.
struct UnseenGpu {
  std::vector<std::string> variants;
};

/// Variants of a workload that are not in the verdict, and that were or may be a side's fastest.
struct LeftOut {
  struct Variant {
    std::string name;
    DeviceType side = DeviceType::Cpu;
    std::int64_t size = 0;              ///< The first at which it counts.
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

}  // namespace caveat

using Caveat = std::variant<
    caveat::TextbookCpu, caveat::TextbookGpu, caveat::UnknownEffort, caveat::PartOfMachine,
    caveat::IdleCores, caveat::LibraryLimit, caveat::UnknownBlas, caveat::SerialCpu,
    caveat::MissingCpuVariant, caveat::FallingTime, caveat::NoTransfers, caveat::UnlikePrecision,
    caveat::UnlikeInput, caveat::NoCommonSize, caveat::Tf32, caveat::SlowFp64, caveat::NotValidated,
    caveat::FaultyReference, caveat::UnseenGpu, caveat::LeftOut, caveat::FasterThanMemory>;

/// What a GPU's link is taken not to pass, one way: 16 lanes of PCIe 5.
inline constexpr double fastest_link_gigabytes_per_second = 64;

/// Of one task on `machine`, against its own GPUs or those of `gpu_machine`. Doubts about the
/// timings come first, then those about fairness. With no GPU, the CPU's side is still checked.
[[nodiscard]] std::vector<Caveat> find_caveats(const Results& results, const Analysis& analysis,
                                               std::string_view task, std::string_view machine,
                                               std::string_view gpu_machine);

}  // namespace gpubench::scaling
