#include "scaling/payoff.hpp"

#include <algorithm>
#include <cmath>

#include "scaling/verdict.hpp"

namespace gpubench::scaling {
namespace {

/// A speedup that rose by this much to the last size has not levelled off.
constexpr double still_rising = 1.25;

using Sizes = std::span<const EstimateRow* const>;

/// Null if there is no estimate.
const EstimatedTime* time_of(const EstimateRow& row, DataPlace place) {
  const Estimate* const estimate = row.estimate();
  if (estimate == nullptr) {
    return nullptr;
  }
  return place == DataPlace::Host ? &estimate->travelling : &estimate->resident;
}

std::optional<double> ceiling_of(const EstimateRow& row, DataPlace place) {
  return place == DataPlace::Host ? row.max_speedup() : row.resident_max_speedup();
}

/// The likely one, or else the ceiling.
double speedup_of(const EstimateRow& row, DataPlace place) {
  const EstimatedTime* const time = time_of(row, place);
  return time == nullptr ? ceiling_of(row, place).value_or(0) : row.cpu_ms / time->ms.likely;
}

bool may_rise(const EstimateRow& before, const EstimateRow& last, Bound bound, DataPlace place) {
  const auto operations = [](const EstimateRow& row) {
    return row.problem.counts ? row.problem.counts->operations : 0;
  };
  const bool has_fixed_overhead = bound == Bound::Launch && operations(last) <= operations(before);
  return has_fixed_overhead || speedup_of(last, place) > still_rising * speedup_of(before, place);
}

/// Counting may have stopped before the measuring did.
Sizes up_to_last_estimate(Sizes sizes) {
  Sizes counted = sizes;
  while (!counted.empty() && counted.back()->lacks_one_since(WhyNoEstimate::NotCounted)) {
    counted = counted.first(counted.size() - 1);
  }
  return !counted.empty() && counted.back()->estimate() != nullptr ? counted : sizes;
}

double to_one_digit(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)));
  return std::round(value / unit) * unit;
}

void add_crossover(CardAnswer& found, Sizes sizes, double needed, DataPlace place) {
  const auto pays = [&](const EstimateRow* row) {
    return row->estimate() != nullptr && speedup_of(*row, place) > needed;
  };
  const auto below = std::find_if_not(sizes.rbegin(), sizes.rend(), pays);
  if (below == sizes.rbegin() || sizes.size() == 1) {
    return;
  }
  const EstimateRow& first = **(below - 1);
  auto size = static_cast<double>(first.size);
  found.pays_at_every_size = below == sizes.rend();
  if (!found.pays_at_every_size && (*below)->estimate() != nullptr) {
    const double speedup = speedup_of(first, place);
    const double way_back =
        std::log(speedup / needed) / std::log(speedup / speedup_of(**below, place));
    size *= std::pow(static_cast<double>((*below)->size) / size, way_back);
  }
  found.pays_from = std::min(to_one_digit(size), static_cast<double>(sizes.back()->size));
}

}  // namespace

std::optional<double> price_of(const std::vector<Price>& prices, std::string_view of) {
  const auto found =
      std::ranges::find_if(prices, [of](const Price& price) { return is_same_id(price.of, of); });
  return found == prices.end() ? std::nullopt : std::optional(found->per_hour);
}

std::optional<double> break_even_speedup(const std::vector<Price>& prices, std::string_view of) {
  const std::optional<double> cpu = price_of(prices, priced_cpu);
  const std::optional<double> other = price_of(prices, of);
  return cpu && other ? std::optional(*other / *cpu) : std::nullopt;
}

std::optional<double> items_per_second(std::optional<double> items, std::optional<double> ms) {
  return items > 0 && ms ? std::optional(1000 * *items / *ms) : std::nullopt;
}

std::optional<double> cost_of_million(std::optional<double> items_per_second,
                                      std::optional<double> price_per_hour) {
  return items_per_second && price_per_hour
             ? std::optional(1e6 / *items_per_second / 3600 * *price_per_hour)
             : std::nullopt;
}

std::string_view name_of(Answer answer) {
  switch (answer) {
    case Answer::LikelyPays:
      return "likely pays";
    case Answer::MeasureIt:
      return "measure it";
    case Answer::NoEstimate:
      return "no estimate";
    case Answer::UnlikelyToPay:
      return "unlikely to pay";
    case Answer::CannotPay:
      return "cannot pay";
  }
  return {};
}

CardAnswer answer_of(Sizes sizes, double needed, DataPlace place) {
  const std::optional<double> last_ceiling = ceiling_of(*sizes.back(), place);
  if (!last_ceiling || *last_ceiling > needed) {
    sizes = up_to_last_estimate(sizes);
  }
  const EstimateRow& row = *sizes.back();
  CardAnswer found{.row = &row, .max_speedup = ceiling_of(row, place), .bound = row.least.bound};
  if (const EstimatedTime* const time = time_of(row, place)) {
    found.speedup = time->speedup_over(row.cpu_ms);
    found.bound = time->bound;
    const double best_case_ms =
        row.ports_slower_code() && place == DataPlace::Host ? time->copies_ms : time->best_case_ms;
    found.answer = row.cpu_ms / best_case_ms < needed ? Answer::UnlikelyToPay : Answer::MeasureIt;
    found.answer = found.speedup->low > needed ? Answer::LikelyPays : found.answer;
    add_crossover(found, sizes, needed, place);
  }
  if (found.max_speedup && *found.max_speedup <= needed) {
    found.answer = Answer::CannotPay;
  } else if (!row.least.counts_link && !row.least.counts_arithmetic) {
    found.max_speedup.reset();
  }
  found.may_rise = sizes.size() == 1 || may_rise(*sizes[sizes.size() - 2], row, found.bound, place);
  return found;
}

std::optional<GpuCost> gpu_cost_of(std::span<const VerdictRow* const> sizes, double needed) {
  GpuCost cost;
  for (const VerdictRow* row : sizes) {
    if (!row->speedup) {
      continue;
    }
    cost.largest = row;
    cost.level = is_level_with(needed, *row->speedup, {*row->speedup_low, *row->speedup_high},
                               row->has_few_runs);
    if (!cost.level && row->speedup > needed) {
      cost.cheaper_sizes.push_back(row->size);
      cost.cheaper_from = cost.cheaper_from.value_or(row->size);
    } else {
      cost.cheaper_from.reset();
    }
  }
  return cost.largest == nullptr ? std::nullopt : std::optional(cost);
}

}  // namespace gpubench::scaling
