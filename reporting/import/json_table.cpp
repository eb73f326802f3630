#include "reporting/import/json_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "reporting/store/csv/row_stream.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;

constexpr std::size_t max_nesting = 64;

std::string read_whole(const std::filesystem::path& file) {
  std::string text = read_bytes(file, size_within_limit(file));
  if (text.find('\0') != std::string::npos) {
    throw FileError(file, 1, "it is UTF-16 or binary; save it as UTF-8");
  }
  return text;
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

/// The place of the quote that ends the string that begins at `start`, or the end of the text.
std::size_t string_end(std::string_view text, std::size_t start) {
  std::size_t end = start + 1;
  while (end < text.size() && text[end] != '"') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return end;
}

/// Applies the limits before anything is built from the text. Also, Google Benchmark writes NaN and
/// Infinity, which JSON lacks; each becomes an empty array of the same length, so it is no time.
void prepare(const std::filesystem::path& file, std::string& text) {
  std::size_t depth = 0;
  for (std::size_t place = 0; place < text.size(); ++place) {
    const char mark = text[place];
    if (mark == '"') {
      const std::size_t end = string_end(text, place);
      if (end - place - 1 > max_field_bytes) {
        throw FileError(file, line_at(text, place), "a string is over the limit of 64 KiB");
      }
      place = end;
    } else if ((mark == '[' || mark == '{') && ++depth > max_nesting) {
      throw FileError(file, line_at(text, place),
                      fmt::format("its nesting is over the limit of {} levels", max_nesting));
    } else if ((mark == ']' || mark == '}') && depth > 0) {
      --depth;
    } else if (mark == 'N' || mark == 'I' || mark == '-') {
      for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
        if (text.compare(place, word.size(), word) == 0) {
          text.replace(place, word.size(), fmt::format("{:<{}}", "[]", word.size()));
          place += word.size() - 1;
          break;
        }
      }
    }
  }
}

/// Without the library's number for it, and without more than a little of the text.
std::string cause_of(const json::exception& error) {
  const std::string_view what = error.what();
  return std::string(what.substr(what.find("] ") + 2, 200));
}

json parse(const std::filesystem::path& file) {
  std::string text = read_whole(file);
  prepare(file, text);
  try {
    return json::parse(text);
  } catch (const json::parse_error& error) {
    throw FileError(
        file, line_at(text, error.byte - 1),
        fmt::format(
            "not valid JSON{}: {}. Records that are a line each can be imported as a CSV table",
            error.byte > text.size() ? ", as it ends too early" : "", cause_of(error)));
  }
}

class JsonTimingRow final : public TimingRow {
 public:
  JsonTimingRow(const std::filesystem::path& file, const std::vector<TimingColumn>& columns)
      : file_(&file), columns_(&columns) {}

  double number(std::size_t column, std::string_view digits) override {
    return parsed(column, digits);
  }
  [[nodiscard]] std::int64_t integer(std::size_t column) const override {
    const double value = parsed(column, cells[column]);
    if (std::abs(value) > 0x1p53 || value != std::floor(value)) {
      fail(column, "which is not a whole number");
    }
    return static_cast<std::int64_t>(value);
  }
  [[noreturn]] void fail(std::size_t column, std::string_view complaint) const override {
    throw FileError(*file_, fmt::format("{} of {} is \"{}\", {}", (*columns_)[column].heading,
                                        name_text(cells[0]), name_text(cells[column]), complaint));
  }

 private:
  [[nodiscard]] double parsed(std::size_t column, std::string_view digits) const {
    const std::optional<double> value = number_in<double>(digits);
    if (!value) {
      fail(column, "which is not a number");
    }
    return *value;
  }

  const std::filesystem::path* file_;
  const std::vector<TimingColumn>* columns_;
};

constexpr std::size_t time_column = 1;
constexpr std::size_t most_arguments = 100;

bool has_field(const json& document, const char* list, const char* field) {
  return document.contains(list) && document.at(list).is_array() &&
         (document.at(list).empty() || document.at(list).front().contains(field));
}

}  // namespace

void fill_table(TimingTable& table, std::vector<JsonCase> cases) {
  std::vector<TimingColumn>& columns = table.columns;
  columns.insert(columns.begin(),
                 {{"benchmark", Role::Variant}, {"its time (ms)", Role::Time, 1.0}});
  for (const JsonCase& one : cases) {
    for (const auto& [heading, cell] : one.cells) {
      if (std::ranges::count(std::span(columns).subspan(2), heading, &TimingColumn::heading) == 0) {
        columns.push_back({.heading = heading, .is_argument = true});
      }
      if (columns.size() > most_arguments) {
        throw FileError(table.file, "it is over the limit of 100 kinds of argument; split it");
      }
    }
  }
  const auto kept = std::make_shared<std::vector<JsonCase>>(std::move(cases));
  table.for_each = [kept, columns, file = table.file](const TimingTable::Visit& visit) {
    JsonTimingRow row(file, columns);
    for (const JsonCase& one : *kept) {
      row.facts = one.facts;
      row.cells = {one.name, ""};
      for (const TimingColumn& column : std::span(columns).subspan(2)) {
        const auto cell = one.cells.find(column.heading);
        row.cells.push_back(cell == one.cells.end() ? std::string_view() : cell->second);
      }
      if (one.times_ms.empty()) {
        visit(row);
      }
      for (const double ms : one.times_ms) {
        const std::string digits = fmt::to_string(ms);
        row.cells[time_column] = digits;
        visit(row);
      }
    }
  };
}

void note_left_out(TimingTable& table, const LeftOutNames& left_out) {
  for (const auto& [reason, names] : left_out) {
    std::vector<std::string> shown;
    std::ranges::transform(names, std::back_inserter(shown), name_text);
    table.note(fmt::format("left out {}, which {} {}", listed(shown),
                           shown.size() == 1 ? "has" : "have", reason));
  }
}

void read_json_table(TimingTable& table, const ImportRequest& request) {
  table.kind = TimingTable::Kind::Benchmarks;
  try {
    const json document = parse(table.file);
    if (has_field(document, "benchmarks", "stats") && document.contains("machine_info")) {
      read_pytest_benchmark(document, table);
    } else if (has_field(document, "benchmarks", "real_time") ||
               has_field(document, "benchmarks", "run_type") ||
               has_field(document, "benchmarks", "error_occurred")) {
      read_google_benchmark(document, request, table);
    } else if (has_field(document, "results", "command")) {
      read_hyperfine(document, request, table);
    } else {
      throw FileError(table.file,
                      "it is not the JSON of Google Benchmark, hyperfine or pytest-benchmark. Make "
                      "it a table with a row for each time, such as backend,n,time_s; in pandas, "
                      "json_normalize(records).to_csv(FILE) does that");
    }
  } catch (const json::exception& error) {
    throw FileError(table.file, "it is not as its tool writes it: " + cause_of(error));
  }
}

}  // namespace gpubench::reporting
