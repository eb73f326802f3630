#include "reporting/store/csv/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>

#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/csv/splitter.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

struct Line {
  std::string_view text;
  std::size_t offset;
};

std::vector<Line> split_lines(std::string_view head) {
  std::vector<Line> lines;
  for (std::size_t start = head.starts_with(utf8_bom) ? utf8_bom.size() : 0; start < head.size();) {
    const std::size_t end = std::min(head.find_first_of("\r\n", start), head.size());
    lines.push_back({head.substr(start, end - start), start});
    start = end + (head.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

/// Fields after a misplaced quote are left out, which suits a title.
CsvRow split(std::string_view line, char separator) {
  CsvRow row;
  CsvSplitter splitter(separator);
  splitter.begin(row);
  if (splitter.feed(line) == CsvSplitter::State::Unfinished) {
    static_cast<void>(splitter.finish());
  }
  return row;
}

/// Sorting a file's lines moves its header down among the data, which must not pass for titles.
void refuse_data_above(const std::filesystem::path& file, std::span<const Line> titles,
                       const CsvRow& header, char separator, const Schema& schema) {
  std::vector<std::size_t> places = schema.places_in(header);
  places.resize(schema.required);
  for (std::size_t index = 0; index < titles.size(); ++index) {
    const CsvRow row = split(titles[index].text, separator);
    const auto filled = [&row](std::size_t place) { return !row[place].empty(); };
    const auto number = [&row](std::size_t place) {
      return row[place].find_first_not_of("0123456789") == std::string_view::npos;
    };
    if (std::all_of(places.begin(), places.end(), filled) &&
        std::any_of(places.begin(), places.end(), number)) {
      throw FileError(
          file, index + 1,
          fmt::format("a row of data is above the header, which is on line {}", titles.size() + 1));
    }
  }
}

std::string missing_columns(const CsvRow& row, const Schema& schema) {
  const std::vector<std::size_t> places = schema.places_in(row);
  std::vector<std::string_view> missing;
  for (std::size_t column = 0; column < schema.required; ++column) {
    if (places[column] == Schema::absent) {
      missing.emplace_back(schema.names[column]);
    }
  }
  return fmt::to_string(fmt::join(missing, ", "));
}

/// Those that a `sep=` line declares come first.
std::string separators_of(const std::vector<Line>& lines) {
  const auto declared = std::ranges::find_if(lines, [](const Line& line) {
    return line.text.size() == 5 && equal_ignoring_case(line.text.substr(0, 4), "sep=");
  });
  return (declared == lines.end() ? "" : std::string(1, declared->text.back())) + ",;\t";
}

/// What a line has, under one separator.
struct LineShape {
  std::size_t index = 0;
  std::size_t width = 0;
  std::size_t filled = 0;
  std::size_t numbers = 0;
  bool begins_with_number = false;

  LineShape(std::size_t line, const CsvRow& row) : index(line), width(row.size()) {
    for (std::size_t field = 0; field < row.size(); ++field) {
      if (const std::string_view text = trimmed(row[field]); !is_rule(text)) {
        numbers += quantity_in(text) ? 1 : 0;
        begins_with_number = ++filled == 1 ? numbers == 1 : begins_with_number;
      }
    }
  }
};

/// Of the lines of words above the first row of numbers, the last one that is as wide as that row.
std::optional<HeaderPlace> table_header(const std::vector<Line>& lines, char separator) {
  std::vector<LineShape> above;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const LineShape line(index, split(lines[index].text, separator));
    const bool is_comment = lines[index].text.starts_with('#');
    const bool has_numbers = line.numbers > 1 || line.begins_with_number;
    if (line.width < 2 || line.filled == 0 || (has_numbers && is_comment)) {
      continue;
    }
    if (!has_numbers) {
      // One number and no more is a title's, or that of a row whose time is missing.
      if (line.numbers == 0 || above.empty() || above.back().width != line.width) {
        above.push_back(line);
      }
    } else if (!above.empty() && line.filled > 1) {
      const auto fits =
          std::ranges::find(above.rbegin(), above.rend(), line.width, &LineShape::width);
      const bool skips_comments =
          fits != above.rend() && lines[above.back().index].text.starts_with('#');
      const LineShape& header = skips_comments ? *fits : above.back();
      // With commas, one more field is more likely a decimal comma.
      const bool lacks_first = separator != ',' && header.width + 1 == line.width &&
                               line.begins_with_number && line.filled == line.width;
      return HeaderPlace{lines[header.index].offset, header.index + 1, separator, lacks_first};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::size_t> Schema::places_in(const CsvRow& row) const {
  std::vector<std::size_t> places(names.size(), absent);
  for (std::size_t field = 0; field < row.size(); ++field) {
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (equal_ignoring_case(trimmed(row[field]), names[column])) {
        places[column] = field;
      }
    }
  }
  return places;
}

std::size_t Schema::matches(const CsvRow& row) const {
  std::vector<std::size_t> places = places_in(row);
  places.resize(required);
  return required - static_cast<std::size_t>(std::count(places.begin(), places.end(), absent));
}

HeaderPlace find_header(const std::filesystem::path& file, std::string_view head,
                        const Schema& schema) {
  const std::vector<Line> lines = split_lines(head);
  const std::string separators = separators_of(lines);
  std::size_t best_matches = 0;
  std::size_t best_line = 1;
  std::string missing = missing_columns(CsvRow(), schema);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string_view text = lines[index].text;
    for (const char separator : separators) {
      const CsvRow row = split(text, separator);
      const std::size_t matches = schema.matches(row);
      if (matches == schema.required) {
        refuse_data_above(file, std::span(lines).first(index), row, separator, schema);
        return {lines[index].offset, index + 1, separator};
      }
      if (matches > best_matches) {
        best_matches = matches;
        best_line = index + 1;
        missing = missing_columns(row, schema);
      }
    }
  }
  if (best_matches > 0) {
    throw FileError(file, best_line, "the header has no column " + missing);
  }
  throw FileError(file, 1,
                  lines.empty() ? "the file is empty, with no header and no rows"
                                : "found no header with the columns " + missing +
                                      ", separated by commas, semicolons or tabs");
}

HeaderPlace find_table_header(const std::filesystem::path& file, std::string_view head) {
  const std::vector<Line> lines = split_lines(head);
  // A title may have commas of its own, so the separator that gives the lowest header is the
  // table's.
  std::optional<HeaderPlace> found;
  for (const char separator : separators_of(lines) + '|') {
    const auto header = table_header(lines, separator);
    found = header && (!found || header->line > found->line) ? header : found;
  }
  found = found ? found : table_header(lines, ' ');
  if (!found) {
    throw FileError(
        file, 1,
        lines.empty() ? "the file is empty, with no header and no rows"
                      : "found no table of times. One needs a line of headings, and below it rows "
                        "that each have a size and a time. From Google Benchmark, hyperfine and "
                        "pytest-benchmark, import the JSON");
  }
  for (const Line& title : std::span(lines).first(found->line - 1)) {
    found->titles.emplace_back(title.text);
  }
  return *found;
}

bool has_columns(std::string_view head, const Schema& schema) {
  const std::vector<Line> lines = split_lines(head);
  const std::string separators = separators_of(lines);
  return std::ranges::any_of(lines, [&](const Line& line) {
    return std::ranges::any_of(separators, [&](char separator) {
      return schema.matches(split(line.text, separator)) == schema.required;
    });
  });
}

}  // namespace gpubench::reporting
