#include "reporting/store/records/card_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/file_error.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Card;

void check_id(const std::string& id, const std::vector<Card>& earlier, const CsvReader& row) {
  if (id.empty()) {
    row.fail("Card is empty; it is the short name, such as rtx4090");
  }
  if (id.find_first_of(",=") != std::string::npos || scaling::is_same_id(id, scaling::priced_cpu) ||
      scaling::is_same_id(id, scaling::priced_gpu)) {
    row.fail(0, "which --price could not name: it may not be cpu or gpu, or have a comma or =");
  }
  if (scaling::find_card(earlier, id) != nullptr) {
    row.fail(0, "which an earlier row has too");
  }
}

/// A figure that is too low would give a firm no that is wrong, so a likely slip in units stops.
void check_figures(const Card& card, const CsvReader& row) {
  CardFields{}(card, [&](const char* name, const auto& value, auto... kind) {
    if constexpr (sizeof...(kind) > 0) {
      if (value && *value < 1e-6 && &value != &card.cache_mb) {
        row.fail(fmt::format("{} is {}; write N/A for a figure that is not known", name, *value));
      }
    }
  });
  if (!card.link_gbps && !card.fp32_tflops && !card.fp64_tflops && !card.tf32_tflops) {
    row.fail("the card has neither LinkGBps nor any peak, so nothing would bound it");
  }
  if (card.measured == true) {
    return;  // A device that is a CPU may copy as fast as it reads.
  }
  if (card.product_share > scaling::headroom) {
    row.fail(
        fmt::format("ProductShare is {}; it is a fraction, such as 0.75", *card.product_share));
  }
  if (card.link_gbps && std::max(card.upload_gbps, card.download_gbps) > card.link_gbps) {
    row.fail(fmt::format("UploadGBps or DownloadGBps is above LinkGBps, {}; all are in GB/s",
                         *card.link_gbps));
  }
  if (card.fp16_tflops && card.fp16_tflops < card.fp32_tflops) {
    row.fail(fmt::format("Fp16Tflops is {}, under Fp32Tflops, {}; both are in TFLOP/s",
                         *card.fp16_tflops, *card.fp32_tflops));
  }
  if (card.memory_gbps && card.memory_gbps < card.link_gbps) {
    row.fail(
        fmt::format("MemoryGBps is {}, less than LinkGBps, {}; both are in GB/s, with no "
                    "thousands separator",
                    *card.memory_gbps, *card.link_gbps));
  }
  if (card.fp32_tflops && card.fp64_tflops > 2 * *card.fp32_tflops) {
    row.fail(fmt::format("Fp64Tflops is {}, far above Fp32Tflops, {}; both are in TFLOP/s",
                         *card.fp64_tflops, *card.fp32_tflops));
  }
}

/// A folder that version 1.1 wrote keeps its built-in cards with only the required columns.
Card with_built_in_figures(const Card& card) {
  const Card* const built_in = scaling::find_card(scaling::built_in_cards(), card.id);
  if (built_in == nullptr) {
    return card;
  }
  const Card& known = *built_in;
  const Card stored{known.id,          known.name,        known.fp32_tflops,
                    known.fp64_tflops, known.tf32_tflops, known.memory_gbps,
                    known.memory_gb,   known.cache_mb,    known.link_gbps};
  return card == stored ? known : card;
}

}  // namespace

std::vector<Card> read_cards(const std::filesystem::path& file) {
  std::vector<Card> cards;
  RecordReader<CardFields> reader(file);
  while (const Card* row = reader.next()) {
    Card card = *row;
    card.id = trimmed(row->id);
    card.name = trimmed(row->name);
    check_id(card.id, cards, reader.csv());
    check_figures(card, reader.csv());
    cards.push_back(with_built_in_figures(card));
  }
  if (const auto torn = reader.csv().torn_line()) {
    throw FileError(file, torn->line,
                    "the last row is cut short; write N/A for a figure that is not known");
  }
  if (cards.empty()) {
    throw FileError(file, "the file has a header but no cards");
  }
  return cards;
}

std::string cards_csv(const std::vector<Card>& cards) {
  return header_of(CardFields{}) + rows_of(CardFields{}, cards);
}

}  // namespace gpubench::reporting
