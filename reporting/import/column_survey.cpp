#include "reporting/import/column_survey.hpp"

#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

void add_cell(ColumnContents& contents, std::string_view cell) {
  constexpr std::size_t most_values = 64;
  if (cell.empty()) {
    contents.has_blank = true;
    return;
  }
  if (contents.values.empty()) {
    contents.first = cell;
  }
  if (contents.values.size() < most_values || says_failed(cell) || says_passed(cell)) {
    contents.values.emplace(cell);
  }
  const std::optional<Quantity> quantity = quantity_in(cell);
  (quantity ? contents.has_number : contents.has_text) = true;
  if (quantity) {
    (quantity->unit_ms ? contents.has_unit : contents.lacks_unit) = true;
    const std::size_t mark = cell.find_first_of(".,eE");
    contents.has_fraction =
        contents.has_fraction || (mark != std::string_view::npos &&
                                  cell.find_first_not_of('0', mark + 1) != std::string_view::npos);
  }
}

bool is_digit_word(std::string_view cell, char digit) {
  return cell.starts_with(digit) &&
         (cell.size() == 1 || cell.substr(1) == ".0" || cell.substr(1) == ",0");
}

}  // namespace

std::vector<ColumnContents> survey_columns(const TimingTable& table) {
  std::vector<ColumnContents> contents(table.columns.size());
  table.for_each([&contents](const TimingRow& row) {
    for (std::size_t column = 0; column < contents.size(); ++column) {
      add_cell(contents[column], row.cells[column]);
    }
  });
  return contents;
}

bool says_passed(std::string_view cell) {
  return !cell.empty() &&
         (is_number_word(cell)
              ? is_digit_word(cell, '1')
              : is_among(cell, "true yes y ok pass passed success valid correct match ✓ ✔ ✅"));
}

bool says_failed(std::string_view cell) {
  return !cell.empty() &&
         (is_number_word(cell) ? is_digit_word(cell, '0')
                               : is_among(cell,
                                          "false no n fail failed failure error invalid incorrect "
                                          "wrong mismatch ✗ ✘ ❌"));
}

bool says_no_result(std::string_view cell) {
  return is_among(cell, "oom timeout dnf killed crash crashed fail failed error") ||
         equal_ignoring_case(cell, "out of memory") || equal_ignoring_case(cell, "timed out");
}

}  // namespace gpubench::reporting
