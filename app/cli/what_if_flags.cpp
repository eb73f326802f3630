#include "app/cli/what_if_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/process/status.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/records/card_file.hpp"
#include "reporting/store/what_if_files.hpp"
#include "reporting/text/text.hpp"
#include "scaling/payoff.hpp"

namespace gpubench::app {
namespace {

using scaling::Card;
using scaling::Price;

std::vector<std::string_view> built_in_ids() {
  std::vector<std::string_view> ids;
  for (const Card& card : scaling::built_in_cards()) {
    ids.emplace_back(card.id);
  }
  return ids;
}

std::vector<Card> cards_named(const std::string& item) {
  if (const Card* const card = scaling::find_card(scaling::built_in_cards(), item)) {
    return {*card};
  }
  if (!reporting::is_present(item)) {
    throw UsageError(fmt::format("'{}' is neither a file of cards nor one of {}", item,
                                 fmt::join(built_in_ids(), ", ")));
  }
  return reporting::read_cards(item);
}

void choose_cards(Options& options, const Values& items) {
  std::vector<Card>& cards = options.destination.what_if.cards;
  for (const std::string& item : items) {
    for (const Card& card : cards_named(item)) {
      const Card* const earlier = scaling::find_card(cards, card.id);
      if (earlier == nullptr) {
        cards.push_back(card);
      } else if (*earlier != card) {
        throw UsageError(fmt::format("two different cards are named {}; rename one", card.id));
      }
    }
  }
}

Price parse_price(std::string_view item) {
  const std::size_t equals = item.find('=');
  Price price{std::string(reporting::trimmed(item.substr(0, equals)))};
  try {
    price.per_hour = parse_positive(item.substr(equals + 1));
  } catch (const UsageError&) {
    throw UsageError(
        fmt::format("in '{}', the price must be a number above 0, with no currency", item));
  }
  return price;
}

void set_prices(Options& options, const Values& items) {
  // First, since a decimal comma also leaves the item before it with a wrong price.
  for (const std::string& item : items) {
    if (item.find('=') == std::string::npos) {
      throw UsageError(fmt::format(
          "'{}' is not NAME=PRICE; write cpu=0.40,h100=2.50, with decimal points", item));
    }
  }
  scaling::WhatIf& what_if = options.destination.what_if;
  for (const std::string& item : items) {
    Price price = parse_price(item);
    if (scaling::price_of(what_if.prices, price.of)) {
      throw UsageError(fmt::format("{} has two prices", price.of));
    }
    what_if.prices.push_back(std::move(price));
  }
  // A folder that is recalculated may keep cards of its own.
  const bool knows_all_cards = options.mode != Mode::recalc || !what_if.cards.empty();
  if (const Price* unknown = reporting::unknown_price(what_if); unknown && knows_all_cards) {
    throw UsageError(fmt::format("'{}' is not cpu, gpu, a card of --what-if or one of {}",
                                 unknown->of, fmt::join(built_in_ids(), ", ")));
  }
  if (!scaling::price_of(what_if.prices, scaling::priced_cpu) || what_if.prices.size() < 2) {
    throw UsageError("it needs the price of cpu, and that of a card or of gpu: cpu=0.40,h100=2.50");
  }
}

}  // namespace

FlagGroup what_if_flags() {
  using enum Mode;
  constexpr ModeSet judging{gpu_results, crossover, recalc, merge, import_timings};
  return {
      "Cards that you do not have, and prices",
      {list_flag("--what-if",
                 "Estimate what each card would gain over this CPU; an item may be a file of "
                 "cards",
                 judging | ModeSet{strong}, choose_cards)
           .selecting(what_if)
           .offering(built_in_ids()),
       list_flag("--price", "Prices for an hour, as in cpu=0.40,h100=2.50; gpu is a measured GPU",
                 judging | ModeSet{strong, what_if}, set_prices),
       switch_flag("--list-cards", "Show the built-in cards and their figures", {})
           .selecting(list_cards)}};
}

}  // namespace gpubench::app
