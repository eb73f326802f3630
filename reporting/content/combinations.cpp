#include "reporting/content/combinations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

/// `format` is of a parameter's name and its value.
std::string each_parameter(const scaling::Combination& parameters, std::string_view format,
                           std::string_view separator) {
  std::string text;
  for (const auto& [name, value] : parameters) {
    text += &name == &parameters.front().first ? "" : separator;
    text += fmt::format(fmt::runtime(format), name_text(name), name_text(value));
  }
  return text;
}

std::pair<double, std::string_view> order_of(const std::pair<std::string, std::string>& parameter) {
  const std::string& value = parameter.second;
  double number = HUGE_VAL;
  std::from_chars(value.data(), value.data() + value.size(), number);
  return {std::isnan(number) ? HUGE_VAL : number, value};
}

}  // namespace

std::string parameter_names(const scaling::Combination& parameters) {
  return each_parameter(parameters, "{0}", ", ");
}

std::string parameter_values(const scaling::Combination& parameters) {
  return each_parameter(parameters, "{1}", ", ");
}

std::string settings_text(const scaling::Combination& parameters) {
  return each_parameter(parameters, "{0}={1}", ",");
}

bool is_before(const scaling::Combination& first, const scaling::Combination& second) {
  return std::ranges::lexicographical_compare(first, second, {}, order_of, order_of);
}

}  // namespace gpubench::reporting
