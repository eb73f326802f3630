#pragma once

// Whether a card could pay, and whether a measured GPU does: in time, or at a person's prices.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "scaling/ceilings.hpp"

namespace gpubench::scaling {

[[nodiscard]] std::optional<double> price_of(const std::vector<Price>& prices, std::string_view of);
/// The speedup at which a job costs the same there as on the CPU. Nothing without both prices.
[[nodiscard]] std::optional<double> break_even_speedup(const std::vector<Price>& prices,
                                                       std::string_view of);

/// Nothing unless both are known, and there are items.
[[nodiscard]] std::optional<double> items_per_second(std::optional<double> items,
                                                     std::optional<double> ms);
[[nodiscard]] std::optional<double> cost_of_million(std::optional<double> items_per_second,
                                                    std::optional<double> price_per_hour);

enum class Outlook : std::uint8_t {
  CouldPay,      ///< At the largest size.
  OnlySmall,     ///< It cannot pay from some size up, but could below.
  NotYet,        ///< At no size measured, but a larger one may differ.
  CannotPay,     ///< At no size measured, and the ceiling has levelled off.
  NothingKnown,  ///< Neither the bytes nor the operations, so only the launch bounds it.
};

/// One card on one task.
struct CardOutlook {
  Outlook outlook = Outlook::NothingKnown;
  const CeilingRow* highest = nullptr;
  const CeilingRow* largest = nullptr;
  std::int64_t cannot_pay_from = 0;  ///< For `OnlySmall`.
};

/// `sizes` rise, and there is one at least. A card must exceed the speedup `needed` to pay.
[[nodiscard]] CardOutlook outlook_of(std::span<const CeilingRow* const> sizes, double needed);

/// A measured GPU on one task.
struct GpuCost {
  /// Where the speedup's whole interval is above break-even.
  std::vector<std::int64_t> cheaper_sizes;
  std::optional<std::int64_t> cheaper_from;  ///< That holds here and at every larger size.
  const VerdictRow* largest = nullptr;       ///< Of the sizes that have both sides.
  bool level = false;                        ///< There, the interval includes break-even.
};

/// `sizes` rise. Nothing if none has both sides.
[[nodiscard]] std::optional<GpuCost> gpu_cost_of(std::span<const VerdictRow* const> sizes,
                                                 double needed);

}  // namespace gpubench::scaling
