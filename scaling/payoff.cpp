#include "scaling/payoff.hpp"

#include <algorithm>

namespace gpubench::scaling {
namespace {

/// A ceiling that rose by this much to the last size has not levelled off.
constexpr double still_rising = 1.25;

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

CardOutlook outlook_of(std::span<const CeilingRow* const> sizes, double needed) {
  CardOutlook found{.highest = *std::ranges::max_element(sizes, {}, &CeilingRow::max_speedup),
                    .largest = sizes.back()};
  std::size_t first_no = sizes.size();
  while (first_no > 0 && sizes[first_no - 1]->max_speedup() <= needed) {
    --first_no;
  }
  const LeastTime& last = found.largest->least;
  if (first_no == sizes.size()) {
    const bool bounded = last.counts_link || last.counts_arithmetic;
    found.outlook = bounded ? Outlook::CouldPay : Outlook::NothingKnown;
  } else if (first_no > 0) {
    found.outlook = Outlook::OnlySmall;
    found.cannot_pay_from = sizes[first_no]->size;
  } else {
    const bool may_rise =
        sizes.size() == 1 || last.bound == Bound::Launch ||
        found.largest->max_speedup() > still_rising * sizes[sizes.size() - 2]->max_speedup();
    found.outlook = may_rise ? Outlook::NotYet : Outlook::CannotPay;
  }
  return found;
}

std::optional<GpuCost> gpu_cost_of(std::span<const VerdictRow* const> sizes, double needed) {
  GpuCost cost;
  for (const VerdictRow* row : sizes) {
    if (!row->speedup) {
      continue;
    }
    const bool cheaper = row->speedup_low > needed;
    cost.largest = row;
    cost.level = !cheaper && row->speedup_high >= needed;
    if (cheaper) {
      cost.cheaper_sizes.push_back(row->size);
      cost.cheaper_from = cost.cheaper_from.value_or(row->size);
    } else {
      cost.cheaper_from.reset();
    }
  }
  return cost.largest == nullptr ? std::nullopt : std::optional(cost);
}

}  // namespace gpubench::scaling
