#include "app/model/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <sstream>

#include "app/process/status.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

using reporting::trimmed;

template <typename Number>
std::errc read_number(std::string_view text, Number& value) {
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(std::to_address(text.begin()), end, value);
  return result.ptr == end ? result.ec : std::errc::invalid_argument;
}

std::errc read_power(std::string_view text, std::uint64_t& value) {
  const std::size_t caret = text.find('^');
  if (caret == std::string_view::npos) {
    return read_number(text, value);
  }
  std::uint64_t base = 0;
  std::uint8_t exponent = 0;
  for (const std::errc error :
       {read_number(text.substr(0, caret), base), read_number(text.substr(caret + 1), exponent)}) {
    if (error != std::errc{}) {
      return error;
    }
  }
  for (value = 1; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(value, base, &value)) {
      return std::errc::result_out_of_range;
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> split_list(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');) {
      if (!trimmed(item).empty()) {
        items.emplace_back(trimmed(item));
      }
    }
  }
  if (items.empty()) {
    throw UsageError("the list is empty");
  }
  return items;
}

std::string normalise_token(std::string_view token) {
  std::string normal;
  for (const char letter : token) {
    if (letter == '-' || letter == ':') {
      normal += '_';
    } else if (letter != ' ') {
      normal += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
  }
  return normal;
}

std::uint64_t parse_whole(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t value = 0;
  const std::errc error = read_power(trimmed(text), value);
  if (error == std::errc::result_out_of_range) {
    throw UsageError(fmt::format("{} overflows 64 bits", text));
  }
  if (error != std::errc{} || value < least) {
    throw UsageError(fmt::format("'{}' is not a whole number from {} up", text, least));
  }
  if (value > most) {
    throw UsageError(fmt::format("{} is over the limit of {}", text, most));
  }
  return value;
}

int parse_count(std::string_view text, int least, int most) {
  return static_cast<int>(parse_whole(text, least, most));
}

double parse_amount(std::string_view text) {
  double value = 0;
  if (read_number(trimmed(text), value) != std::errc{} || !std::isfinite(value) || value < 0) {
    throw UsageError(fmt::format("'{}' is not a number from 0 up, such as 2.5", text));
  }
  return value;
}

double parse_positive(std::string_view text) {
  const double value = parse_amount(text);
  if (value == 0) {
    throw UsageError("it must be above 0");
  }
  return value;
}

double parse_percent(std::string_view text) {
  return parse_amount(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
}

std::size_t find_choice(std::string_view token, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, normalise_token(token), normalise_token);
  if (found == names.end()) {
    throw UsageError(fmt::format("'{}' is not one of {}", token, fmt::join(names, ", ")));
  }
  return found - names.begin();
}

}  // namespace gpubench::app
