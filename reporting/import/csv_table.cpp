// Tables in text: a person's own, and raw files of any name, which need only three columns.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reporting/import/timing_table.hpp"
#include "reporting/store/csv/formula_guard.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/dataset_of_file.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/file_state.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Sample;

/// A person marks a case that was not run with a dash.
bool is_blank(std::string_view cell) {
  return is_missing(cell) || cell == "-" || cell == "--" || cell == "–" || cell == "—" ||
         cell == "#N/A";
}

/// As in "4,194,304".
bool has_thousands_commas(std::string_view cell) {
  for (std::size_t from_end = 1; from_end <= cell.size(); ++from_end) {
    if ((cell[cell.size() - from_end] == ',') != (from_end % 4 == 0)) {
      return false;
    }
  }
  return cell.size() > 4 && cell.front() != ',' && cell.front() != '0';
}

/// A remark may say that the times leave something out, and a second header may begin other work.
std::vector<std::string> notes_on_rest(const CsvReader& reader) {
  std::vector<std::string> notes;
  for (const std::string& remark : reader.remarks()) {
    notes.push_back(
        fmt::format("took this line for a remark: {}", shortened(as_utf8(remark), 200)));
  }
  if (const std::optional<std::size_t> line = reader.repeated_header_line()) {
    notes.push_back(fmt::format(
        "the header is repeated on line {}, and rows of one size count as runs of one case",
        *line));
  }
  return notes;
}

class CsvTimingRow final : public TimingRow {
 public:
  /// `places` are the reader's columns that are the table's.
  CsvTimingRow(const CsvReader& reader, std::vector<std::size_t> places)
      : reader_(&reader), values_(reader), places_(std::move(places)) {
    cells.resize(places_.size());
  }

  void load() {
    line = reader_->place().line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::string_view cell = trimmed(reader_->field(places_[column]));
      while (cell.size() > 2 && cell.front() == cell.back() &&
             (cell.front() == '*' || cell.front() == '`')) {
        cell = cell.substr(1, cell.size() - 2);  // Markdown's bold and code.
      }
      cells[column] = is_blank(cell) ? "" : without_guard(cell);
    }
  }

  double number(std::size_t column, std::string_view digits) override {
    return values_.number(places_[column], digits).value_or(0);
  }
  [[nodiscard]] std::int64_t integer(std::size_t column) const override {
    std::string digits(cells[column]);
    // Between semicolons and tabs, a comma may be a decimal one.
    if (reader_->separator() != ';' && reader_->separator() != '\t' &&
        has_thousands_commas(digits)) {
      std::erase(digits, ',');
    }
    return values_.integer(places_[column], digits).value_or(0);
  }
  [[noreturn]] void fail(std::size_t column, std::string_view complaint) const override {
    reader_->fail(places_[column], complaint);
  }
  void finish(const std::filesystem::path& file) const { values_.require_clear_marks(file); }

 private:
  const CsvReader* reader_;
  CsvValues values_;
  std::vector<std::size_t> places_;
};

/// The columns of `SampleFields`, with those that are read as cells first.
struct RawFields {
  using Record = Sample;
  static constexpr std::size_t required = 3;

  void operator()(auto& sample, auto&& visit) const {
    visit("Variant", sample.variant, AsVariant{});
    for (const char* name : {"InputSize", "TimeMs", "IsValid"}) {
      visit(name);
    }
    visit("TaskName", sample.task);
    visit("RunNumber");
    std::size_t column = 0;
    SampleFields{.weak = true}(sample, [&](const char* name, auto&&... member) {
      if (column++ >= SampleFields::required) {
        visit(name, member...);
      }
    });
  }
};

/// `own_headings` are those that gpubench's files do not have.
void for_each_raw_row(const std::filesystem::path& file,
                      const std::vector<std::string>& own_headings, const TimingTable::Visit& visit,
                      std::vector<std::string>* notes = nullptr) {
  Schema schema = schema_of(RawFields{});
  std::vector<std::size_t> places{0, 1, 2, 3, 4, 5};
  for (const std::string& heading : own_headings) {
    places.push_back(schema.names.size());
    schema.names.push_back(heading);
  }
  CsvReader reader(file, schema);
  FieldReader fields(reader, schema);
  CsvTimingRow row(reader, places);
  const StatedSides sides = read_sides(file.parent_path());
  Sample read;
  while (reader.next()) {
    fields.start_row();
    RawFields{}(read, fields);
    SampleFields::complete(read);
    row.load();
    Sample& facts = row.facts = read;
    facts.task = std::string(trimmed(facts.task));
    if (facts.facts.family.empty()) {
      respell_task(facts.task);
    }
    apply_stated_side(sides, facts);
    row.cells[0] = facts.variant;
    row.cells[4] = facts.task;
    if (const auto stated = sides.find(facts.variant); stated == sides.end() || stated->second) {
      visit(row);
    }
  }
  row.finish(file);
  if (const auto torn = reader.torn_line(); torn && notes != nullptr) {
    notes->push_back(located(file, torn->line, std::string(torn_line_remark)));
  }
}

/// A verdict compares cases of one size and one kind of work, which other studies do not have.
[[noreturn]] void refuse_other_study(const std::filesystem::path& file) {
  throw FileError(file, "its rows are not of strong scaling; --merge takes those of any study");
}

}  // namespace

void read_plain_table(TimingTable& table) {
  const CsvReader header(table.file);
  std::vector<std::size_t> places;
  for (std::string_view heading : header.names()) {
    if (!is_utf8(heading)) {
      header.fail(
          fmt::format("the heading {} is not UTF-8; save the file as \"CSV UTF-8\"", heading));
    }
    // NumPy and gnuplot make the header a comment.
    heading = trimmed(heading.substr(places.empty() && heading.starts_with('#') ? 1 : 0));
    table.columns.push_back({std::string(without_guard(heading))});
    places.push_back(places.size());
  }
  const auto is_unit_or_blank = [](const TimingColumn& column) {
    return is_blank(column.heading) || milliseconds_in(column.heading);
  };
  if (std::ranges::all_of(table.columns, is_unit_or_blank)) {
    header.fail("this row has only units; the header must be one row, such as n,cpu_ms,gpu_ms");
  }
  table.for_each = [file = table.file, places,
                    notes = table.notes_of_reading](const TimingTable::Visit& visit) {
    CsvReader reader(file);
    CsvTimingRow row(reader, places);
    row.facts.foreign = true;
    while (reader.next()) {
      row.load();
      visit(row);
    }
    if (const auto torn = reader.torn_line()) {
      throw FileError(file, torn->line, "a quote opens here and is never closed");
    }
    row.finish(file);
    *notes = notes_on_rest(reader);
  };
}

void read_raw_table(TimingTable& table) {
  using enum Role;
  table.kind = TimingTable::Kind::Raw;
  table.columns = {{"Variant", Variant}, {"InputSize", Size}, {"TimeMs", Time, 1.0},
                   {"IsValid", Valid},   {"TaskName", Task},  {"RunNumber", Run}};
  const std::vector<std::string> own =
      CsvReader(table.file, schema_of(RawFields{})).other_headings();
  for (const std::string& heading : own) {
    table.columns.push_back({as_utf8(heading)});
  }
  table.for_each = [file = table.file, own](const TimingTable::Visit& visit) {
    for_each_raw_row(file, own, visit);
  };
  std::set<std::string> run_ids;
  bool is_granularity = false;
  const auto survey = [&](const TimingRow& row) {
    if (row.facts.base_size) {
      refuse_other_study(table.file);
    }
    is_granularity =
        (run_ids.empty() || is_granularity) &&
        (row.facts.facts.elements_per_thread || split_name(row.facts.variant).elements_per_thread);
    run_ids.insert(row.facts.run_id);
  };
  for_each_raw_row(table.file, own, survey, &table.notes);
  if (dataset_of_name(table.file.filename()).study != scaling::Study::Strong ||
      (is_granularity && table.file.filename() != raw_file(scaling::Study::Strong))) {
    refuse_other_study(table.file);
  }
  run_ids.erase("");
  if (!run_ids.empty()) {
    table.runs = read_runs(table.file.parent_path());
    std::erase_if(table.runs,
                  [&](const scaling::RunRecord& run) { return !run_ids.contains(run.id); });
  }
}

}  // namespace gpubench::reporting
