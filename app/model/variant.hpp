#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/family.hpp"
#include "app/model/hardware.hpp"
#include "cpu/isa.hpp"
#include "kernels/solver.hpp"

namespace gpubench::app {

struct InstructionSet {
  cpu::Isa isa;
  std::string_view token;
  std::string_view in_names;
};

inline constexpr std::array<InstructionSet, 3> instruction_sets{{
    {cpu::Isa::portable, "portable", "Portable"},
    {cpu::Isa::avx2, "avx2", "Avx2"},
    {cpu::Isa::avx512, "avx512", "Avx512"},
}};

[[nodiscard]] const InstructionSet& instruction_set(cpu::Isa isa);

/// Tells a variant of --baseline's workload from its namesake, in messages and keys.
inline constexpr std::string_view old_version_mark = " (baseline)";

/// A family with every setting that changes how it runs. Each of those shows in the name, so
/// unlike runs never share a median.
struct Variant {
  const Family* family = nullptr;
  int workers = 1;
  std::optional<cpu::Isa> forced_isa;
  bool peer_access = true;
  bool pinned = false;
  bool cold_cache = false;
  bool of_old_version = false;  ///< It is --baseline's, and its rows go to a folder of their own.
  std::optional<int> elements_per_thread;
  std::string tuning;  ///< A workload's own setting, such as "Tile128".
  std::vector<int> devices;
  bool shares_cores = false;  ///< One job among many, so it starts and places no threads.
  bool count_in_name = true;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_old_version_of(const Variant& other) const;
  /// A person's CPU variant, on fewer threads than the usable CPUs that it gets by default.
  [[nodiscard]] bool has_fewer_threads() const {
    return family->all_cores_by_default && count_in_name;
  }
  /// What the results store of it.
  [[nodiscard]] scaling::VariantFacts facts() const;
  [[nodiscard]] bool repeats_a_device() const;
  [[nodiscard]] gpu::Placement placement() const {
    return {devices, peer_access, elements_per_thread.value_or(1)};
  }
  [[nodiscard]] cpu::Isa isa() const { return forced_isa.value_or(cpu::best_isa()); }
  [[nodiscard]] int threads() const { return family->counted == Counted::threads ? workers : 1; }
};

/// For the Device column: the model or models, with no index.
[[nodiscard]] std::string device_name(const Variant& variant, const Hardware& hardware);
[[nodiscard]] std::string device_name(const std::set<std::string>& models, bool repeated);

/// An OpenCL device that is a CPU is no GPU. A variant with no device yet counts as one.
[[nodiscard]] bool is_on_gpu(const Variant& variant, const Hardware& hardware);

}  // namespace gpubench::app
