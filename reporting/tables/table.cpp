#include "reporting/tables/table.hpp"

#include <algorithm>

#include "reporting/text/text.hpp"

namespace gpubench::reporting {

std::string cell_text(const Cell& cell) {
  struct Speller {
    std::string operator()(std::monostate /*missing*/) const { return std::string(no_value); }
    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(std::int64_t integer) const { return std::to_string(integer); }
    std::string operator()(double number) const { return format_number(number); }
    std::string operator()(bool flag) const { return flag ? "True" : "False"; }
    std::string operator()(const Formatted& shown) const { return shown.text; }
  };
  return std::visit(Speller{}, cell);
}

}  // namespace gpubench::reporting
