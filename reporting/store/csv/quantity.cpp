#include "reporting/store/csv/quantity.hpp"

#include <array>

#include "reporting/store/csv/header.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

std::optional<Quantity> plain_quantity_in(std::string_view cell) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t first = cell.find_first_not_of("+-.,");
  if (first > 1 || digits.find(cell[first]) == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view number = cell.substr(0, cell.find_last_of(digits) + 1);
  const std::string_view rest = trimmed(cell.substr(number.size()));
  const std::size_t dash = number.find('-', 1);
  const bool is_date = dash != std::string_view::npos && (number[dash - 1] | ' ') != 'e';
  if (is_date || number.find_first_not_of("0123456789+-.,eE^xX× '") != std::string_view::npos) {
    return std::nullopt;
  }
  if (rest.empty() || rest == "." || is_among(rest, "k m g ki mi gi")) {
    return Quantity{cell};
  }
  // After a number, these two cannot be a height or a minimum.
  const std::optional<double> unit_ms = rest == "h"     ? ms_in_hour
                                        : rest == "min" ? ms_in_minute
                                                        : milliseconds_in(rest);
  return unit_ms ? std::optional(Quantity{number, unit_ms}) : std::nullopt;
}

}  // namespace

std::optional<double> milliseconds_in(std::string_view unit) {
  // The micro sign and the Greek letter look the same.
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"hr hrs hour hours", ms_in_hour},
       {"mins minute minutes", ms_in_minute},
       {"s sec secs second seconds", 1e3},
       {"ms msec msecs millis millisecond milliseconds", 1},
       {"us \u00b5s \u03bcs usec usecs \u00b5sec \u03bcsec micros microsecond microseconds", 1e-3},
       {"ns nsec nsecs nanos nanosecond nanoseconds", 1e-6}});
  for (const auto& [spellings, ms] : units) {
    if (is_among(unit, spellings)) {
      return ms;
    }
  }
  return std::nullopt;
}

std::optional<Quantity> quantity_in(std::string_view cell) {
  for (const std::string_view sign : {"±", "+/-"}) {
    if (const std::size_t place = cell.find(sign); place != std::string_view::npos) {
      std::optional<Quantity> value = plain_quantity_in(trimmed(cell.substr(0, place)));
      const auto spread = plain_quantity_in(trimmed(cell.substr(place + sign.size())));
      if (value && spread && !value->unit_ms) {
        value->unit_ms = spread->unit_ms;
      }
      return value;
    }
  }
  return plain_quantity_in(cell);
}

}  // namespace gpubench::reporting
