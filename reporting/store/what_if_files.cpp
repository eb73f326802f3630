#include "reporting/store/what_if_files.hpp"

#include <fmt/format.h>

#include "reporting/store/file_error.hpp"
#include "reporting/store/folder_change.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/card_file.hpp"
#include "reporting/store/records/codec.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Card;
using scaling::Price;

struct PriceFields {
  using Record = std::pair<std::string, std::optional<double>>;
  static constexpr std::size_t required = 2;

  void operator()(auto& price, auto&& visit) const {
    visit("Card", price.first);
    visit("PricePerHour", price.second, AsAmount{});
  }
};

std::vector<Card> kept_cards(const fs::path& folder) {
  return is_present(folder / cards_file) ? read_cards(folder / cards_file) : std::vector<Card>();
}

std::vector<Price> kept_prices(const fs::path& folder) {
  std::vector<Price> prices;
  if (is_present(folder / prices_file)) {
    RecordReader<PriceFields> reader(folder / prices_file);
    while (const PriceFields::Record* price = reader.next()) {
      if (price->second <= 0) {
        reader.csv().fail(1, "which is not above 0");
      }
      prices.push_back({price->first, *price->second});
    }
  }
  return prices;
}

std::string prices_csv(const std::vector<Price>& prices) {
  std::string csv = header_of(PriceFields{});
  for (const Price& price : prices) {
    append_row(csv, PriceFields{}, {price.of, price.per_hour});
  }
  return csv;
}

}  // namespace

scaling::WhatIf read_what_if(const fs::path& folder) {
  return {kept_cards(folder), kept_prices(folder)};
}

const Price* unknown_price(const scaling::WhatIf& what_if) {
  for (const Price& price : what_if.prices) {
    if (!scaling::is_same_id(price.of, scaling::priced_cpu) &&
        !scaling::is_same_id(price.of, scaling::priced_gpu) &&
        scaling::find_card(what_if.cards, price.of) == nullptr &&
        scaling::find_card(scaling::built_in_cards(), price.of) == nullptr) {
      return &price;
    }
  }
  return nullptr;
}

std::vector<std::string> keep_what_if(const fs::path& folder, scaling::WhatIf given) {
  if (given.cards.empty() && given.prices.empty()) {
    return {};
  }
  if (given.cards.empty()) {
    given.cards = kept_cards(folder);
  }
  if (const Price* unknown = unknown_price(given)) {
    throw FileError(folder, fmt::format("--price names '{}', which is not cpu, gpu, a card kept "
                                        "here or one of --list-cards",
                                        unknown->of));
  }
  for (const Price& price : given.prices) {
    const Card* const built_in = scaling::find_card(scaling::built_in_cards(), price.of);
    if (built_in != nullptr && scaling::find_card(given.cards, price.of) == nullptr) {
      given.cards.push_back(*built_in);
    }
  }
  FolderChange change(folder);
  if (!given.cards.empty()) {
    change.write(cards_file, cards_csv(given.cards));
  }
  if (!given.prices.empty()) {
    change.write(prices_file, prices_csv(given.prices));
  }
  return change.commit();
}

}  // namespace gpubench::reporting
