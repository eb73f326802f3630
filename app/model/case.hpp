#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "app/model/variant.hpp"
#include "app/model/workload.hpp"
#include "scaling/records.hpp"

namespace gpubench::app {

/// The cases of the same problem that a case is skipped for, if it is far behind one of them.
enum class Rivals : std::uint8_t {
  none,
  thread_counts,  ///< Its own code on other numbers of threads.
  side,           ///< All on its side, the CPU or the GPU.
};

/// One task, size and variant.
struct Case {
  const Workload* workload = nullptr;
  const Implementation* implementation = nullptr;
  Settings settings;
  Variant variant;
  std::string skip_reason;  ///< Why it cannot run on this machine; empty if it can.
  std::size_t size = 0;
  scaling::SkipKind skip_kind = scaling::SkipKind::Unavailable;
  Rivals rivals = Rivals::none;
  double run_limit_seconds = 0;          ///< 0 for none.
  std::optional<std::size_t> weak_base;  ///< Weak studies: the size for one worker,
  std::optional<int> scaled_for;         ///< and the workers that `size` was scaled for.
  /// A job that is over every device's budget stays in its batch, where the pool refuses it.
  bool refused_by_pool = false;

  [[nodiscard]] scaling::CaseKey key() const;
  /// "MatrixMultiply 256 Simd_2"
  [[nodiscard]] std::string label() const;
  [[nodiscard]] bool can_run() const { return skip_reason.empty(); }
  [[nodiscard]] bool is_submitted() const { return can_run() || refused_by_pool; }
  [[nodiscard]] bool same_problem(const Case& other) const;
  /// For predictions. The size stands in where the workload does not count its work.
  [[nodiscard]] double work() const;
  /// Throws UsageError for a size whose byte count overflows.
  [[nodiscard]] Footprint footprint() const;
  /// On each of so many devices; 0 on the CPU, or where it is not known.
  [[nodiscard]] std::uint64_t device_bytes(std::size_t devices) const;
  [[nodiscard]] Case at(std::size_t other_size) const;

  /// Does nothing if `shortage` is empty, or the case is skipped already.
  void skip_for_memory(std::string shortage);
};

}  // namespace gpubench::app
