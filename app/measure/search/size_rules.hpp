#pragma once

// Which size a search tries next, and when its answer has settled. All of it takes plain numbers.

#include <cstddef>
#include <functional>
#include <map>
#include <optional>

namespace gpubench::app {

/// The median of each side's fastest valid variant at one size.
struct Reading {
  std::optional<double> cpu_ms;
  std::optional<double> gpu_ms;
  bool is_tie = false;               ///< By the verdict's rule.
  std::optional<double> slowest_ms;  ///< Of all valid variants.

  [[nodiscard]] bool has_both() const { return cpu_ms && gpu_ms; }
  [[nodiscard]] bool gpu_is_ahead() const { return has_both() && *gpu_ms < *cpu_ms; }
};

/// Every size that was tried, with or without a result.
using Readings = std::map<std::size_t, Reading>;

/// The nearest size that a workload allows.
using NearestSize = std::function<std::size_t(std::size_t size)>;

struct Bracket {
  std::optional<std::size_t> cpu_wins;  ///< The largest size at which the CPU is ahead.
  std::optional<std::size_t> gpu_wins;  ///< The next one that has both sides.

  /// Within 10%, or with no size between.
  [[nodiscard]] bool is_tight() const;
};

/// By the medians, as crossover_analysis.csv has it.
[[nodiscard]] Bracket crossover_in(const Readings& readings);
/// The same, widened to the nearest sizes that are no tie.
[[nodiscard]] Bracket clear_crossover_in(const Readings& readings);

/// Twice the largest size so far, or four times while every run has been trivial or all fixed cost;
/// more if the workload allows no size there.
[[nodiscard]] std::optional<std::size_t> larger_size(const Readings& readings,
                                                     const NearestSize& nearest);
/// For two versions, which have no crossover to find, and whose every size is dear: 4 to 32 times
/// the largest so far, the more the shorter its runs were.
[[nodiscard]] std::optional<std::size_t> much_larger_size(const Readings& readings,
                                                          const NearestSize& nearest);
/// Whether even the largest size shows little but a call's fixed cost.
[[nodiscard]] bool is_still_trivial(const Readings& readings);
/// The size that best pins down the crossover; nothing if there is none, or it is pinned down.
[[nodiscard]] std::optional<std::size_t> narrowing_size(const Readings& readings,
                                                        const NearestSize& nearest);
/// Whether narrowing is the more urgent: the GPU has clearly won the largest size.
[[nodiscard]] bool narrows_first(const Readings& readings);

/// Whether a larger size is unlikely to change the winner: the times have outgrown their fixed
/// costs, and the slower side is not catching up.
[[nodiscard]] bool has_levelled_off(const Readings& readings);
/// Whether it has levelled off, and a side's best run takes a second.
[[nodiscard]] bool is_large_enough(const Readings& readings);

}  // namespace gpubench::app
