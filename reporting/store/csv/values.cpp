#include "reporting/store/csv/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reporting/store/csv/formula_guard.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) {
    text.remove_prefix(1);
  }
  return number_in<Number>(text);
}

/// As in "1.234" and "12,000".
bool could_group_thousands(std::string_view field, std::size_t mark) {
  return mark >= 1 && mark <= 3 && field.front() != '0' && field.size() == mark + 4 &&
         field.find_first_of("eE") == nowhere;
}

/// Whether `field`, which is `value` with an exponent, is likely to have lost digits. R writes
/// 1.25e+08 only where that is exact and shorter than plain digits. A spreadsheet (2.68E+08) and
/// printf (1.04858e+06) round.
bool may_be_rounded(std::string_view field, std::int64_t value) {
  const std::string plain = std::to_string(value);
  const std::size_t exponent = field.find_first_of("eE");
  const std::string_view mantissa = field.substr(0, exponent);
  const auto shown = std::ranges::count_if(mantissa, [](char c) { return c >= '0' && c <= '9'; });
  const bool every_digit_shown = shown >= std::ssize(plain);
  const bool round_number = plain.find_first_not_of('0', 2) == nowhere;
  const bool as_r_writes = field[exponent] == 'e' && field.size() <= plain.size();
  return !every_digit_shown && !round_number && !as_r_writes;
}

/// Nothing if it is not a whole number that a double holds exactly.
std::optional<std::int64_t> parse_with_exponent(std::string field) {
  std::ranges::replace(field, ',', '.');
  const std::optional<double> value = parse_whole<double>(field);
  if (!value || std::abs(*value) > 0x1p53 || *value != std::floor(*value)) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*value);
}

}  // namespace

bool is_missing(std::string_view field) {
  if (field.empty() || field == no_value) {
    return true;
  }
  return (field.front() == 'N' || field.front() == 'n') &&
         (equal_ignoring_case(field, no_value) || equal_ignoring_case(field, "NA") ||
          equal_ignoring_case(field, "NaN"));
}

void CsvValues::text(std::size_t column, std::string& text) const {
  const std::string_view field = reader_.field(column);
  const std::string_view value = field == no_value ? "" : without_guard(field);
  if (value != text) {
    if (!is_utf8(value)) {
      reader_.fail(column, "which is not UTF-8; save the file as \"CSV UTF-8\"");
    }
    text = value;
  }
}

std::optional<std::int64_t> CsvValues::integer(std::size_t column, std::string_view field) const {
  if (is_missing(field)) {
    return std::nullopt;
  }
  if (const auto value = parse_whole<std::int64_t>(field)) {
    return value;
  }
  if (field.find_first_of("eE") != nowhere) {
    if (const auto value = parse_with_exponent(std::string(field))) {
      if (may_be_rounded(field, *value)) {
        reader_.fail(column, "which may have been rounded; write it in plain digits");
      }
      return value;
    }
  }
  // A spreadsheet or a data frame may have made 64 into 64.0.
  const std::size_t mark = field.find_first_of(".,");
  if (mark != nowhere && could_group_thousands(field, mark)) {
    reader_.fail(column, "which is ambiguous; write it with no thousands separator or decimals");
  }
  const auto value = parse_whole<std::int64_t>(field.substr(0, mark));
  if (!value || field.find_first_not_of('0', mark + 1) != nowhere) {
    reader_.fail(column, "which is not a whole number in plain digits, within 64 bits");
  }
  return value;
}

std::optional<double> CsvValues::number(std::size_t column, std::string_view field) {
  if (is_missing(field)) {
    return std::nullopt;
  }
  std::optional<double> value;
  const std::size_t mark = reader_.separator() == ',' ? nowhere : field.find_first_of(".,");
  if (mark != nowhere && field[mark] == ',') {
    value = parse_whole<double>(std::string(field).replace(mark, 1, "."));
  } else {
    value = parse_whole<double>(field);
  }
  if (!value && field.find(',') != nowhere) {
    reader_.fail(column,
                 "which is not a number: write no thousands separators, and decimal commas only "
                 "with semicolons or tabs between fields");
  }
  if (!value || !std::isfinite(*value)) {
    reader_.fail(column, "which is not a finite number");
  }
  if (mark != nowhere) {
    note_mark(field, mark);
  } else {
    has_whole_number_ = true;
  }
  return value;
}

std::optional<bool> CsvValues::flag(std::size_t column) const {
  const std::string_view field = trimmed(reader_.field(column));
  if (is_missing(field)) {
    return std::nullopt;
  }
  const bool value = equal_ignoring_case(field, "True") || field == "1" || field == "1.0";
  if (!value && !equal_ignoring_case(field, "False") && field != "0" && field != "0.0") {
    reader_.fail(column, "which is neither True nor False");
  }
  return value;
}

void CsvValues::require_clear_marks(const std::filesystem::path& file) const {
  const Mark& decimal = reader_.separator() == ';' ? comma_ : point_;
  for (const Mark* mark : {&point_, &comma_}) {
    if (mark->used && !mark->is_decimal && has_whole_number_ &&
        (mark != &decimal || mark->pads_with_zero)) {
      throw FileError(file, mark->ambiguous_line,
                      fmt::format("\"{}\" stands among whole numbers, so its mark may separate "
                                  "thousands or decimals; write no thousands separators, or give "
                                  "every time its decimals",
                                  mark->ambiguous));
    }
  }
}

/// Where both marks are in use, "1.234" may be a thousand times what it seems.
void CsvValues::note_mark(std::string_view field, std::size_t place) {
  Mark& mark = field[place] == '.' ? point_ : comma_;
  mark.used = true;
  mark.pads_with_zero = mark.pads_with_zero || field.ends_with('0');
  mark.is_decimal = mark.is_decimal || !could_group_thousands(field, place);
  if (mark.ambiguous.empty() && could_group_thousands(field, place)) {
    mark.ambiguous = field;
    mark.ambiguous_line = reader_.place().line;
  }
  const Mark& doubted = point_.ambiguous.empty() ? comma_ : point_;
  if (point_.used && comma_.used && !doubted.ambiguous.empty()) {
    reader_.fail(
        fmt::format("the file has both decimal points and decimal commas, so \"{}\" on "
                    "line {} is ambiguous; use one mark, and no thousands separators",
                    doubted.ambiguous, doubted.ambiguous_line));
  }
}

}  // namespace gpubench::reporting
