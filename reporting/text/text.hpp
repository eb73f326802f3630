#pragma once

#include <charconv>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace gpubench::reporting {

struct Character {
  std::optional<char32_t> code;  ///< Nothing for a byte that is not UTF-8.
  std::size_t bytes = 1;
};

/// `text` is not empty.
[[nodiscard]] Character first_character(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);

/// With U+FFFD in place of each byte that is not UTF-8.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// Safe for a terminal, and on one line: control codes, direction overrides and bytes that are
/// not UTF-8 become visible escapes such as `\x1b`.
[[nodiscard]] std::string printable(std::string_view text);

/// These fold ASCII letters only, so the locale plays no part.
[[nodiscard]] std::string lower_case(std::string text);
[[nodiscard]] bool equal_ignoring_case(std::string_view first, std::string_view second);

/// With at least four decimals and six significant digits; "N/A" if it is not finite.
[[nodiscard]] std::string format_number(double value);

inline constexpr std::string_view no_value = "N/A";

/// Without spaces and tabs at either end.
[[nodiscard]] inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) {
    text.remove_prefix(1);
  }
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) {
    text.remove_suffix(1);
  }
  return text;
}

/// Nothing unless all of the text is one number.
template <typename Number>
[[nodiscard]] std::optional<Number> number_in(std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, value);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace gpubench::reporting
