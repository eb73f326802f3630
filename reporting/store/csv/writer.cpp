#include "reporting/store/csv/writer.hpp"

#include <csv.h>

#include <algorithm>

#include "reporting/store/csv/formula_guard.hpp"
#include "reporting/store/csv/splitter.hpp"

namespace gpubench::reporting {
namespace {

bool is_plain(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) {
    // A spreadsheet may split at a semicolon or a tab, and start a formula there.
    return byte >= ' ' && byte <= '~' && byte != ',' && byte != '"' && byte != ';';
  });
}

void append_text(std::string& csv, const std::string& text) {
  constexpr std::size_t longest = max_field_bytes - 8;  // Room for a guard and a cut character.
  const bool guarded = needs_guard(text);
  if (!guarded && text.size() <= longest && is_plain(text) && !text.starts_with(' ') &&
      !text.ends_with(' ')) {
    csv += text;
    return;
  }
  std::string field = text;
  std::replace(field.begin(), field.end(), '\0', '\xff');
  field = (guarded ? "'" : "") + as_utf8(as_utf8(field).substr(0, longest));
  const std::size_t start = csv.size();
  csv.resize(start + csv_write(nullptr, 0, field.data(), field.size()));
  csv_write(&csv[start], csv.size() - start, field.data(), field.size());
}

}  // namespace

void append_field(std::string& csv, const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) {
    append_text(csv, *text);
  } else {
    csv += cell_text(cell);
  }
}

std::string to_csv(const Table& table) {
  const std::size_t columns = table.columns().size();
  std::string csv;
  for (std::size_t column = 0; column < columns; ++column) {
    append_text(csv, table.columns()[column]);
    csv += column + 1 < columns ? ',' : '\n';
  }
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      append_field(csv, table.cell(row, column));
      csv += column + 1 < columns ? ',' : '\n';
    }
  }
  return csv;
}

}  // namespace gpubench::reporting
