#include "scaling/variant_name.hpp"

#include <charconv>

namespace gpubench::scaling {
namespace {

std::optional<std::int64_t> parse_count(std::string_view digits) {
  std::int64_t count = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size() || count < 1 ||
      digits.front() == '0') {
    return std::nullopt;
  }
  return count;
}

}  // namespace

VariantName parse_variant(std::string_view name) {
  constexpr std::string_view ept_prefix = "Ept";
  const std::size_t split = name.rfind('_');
  if (split == std::string_view::npos || split == 0) {
    return {.family = name};
  }
  const std::string_view family = name.substr(0, split);
  const std::string_view suffix = name.substr(split + 1);
  if (const auto workers = parse_count(suffix)) {
    return {.family = family, .workers = workers};
  }
  if (suffix.starts_with(ept_prefix)) {
    if (const auto ept = parse_count(suffix.substr(ept_prefix.size()))) {
      return {.family = family, .ept = ept};
    }
  }
  return {.family = name};
}

}  // namespace gpubench::scaling
