#include "reporting/import/timings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/import/explanation.hpp"
#include "reporting/import/sides.hpp"
#include "reporting/import/table_rows.hpp"
#include "reporting/import/task_names.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

/// The first of its notes says why, where it has one.
void require_times(const TimingFile& file) {
  const auto is_filled = [](const RoleColumn& column) { return !column.contents.is_empty(); };
  const bool is_empty =
      std::ranges::none_of(file.roles.columns, is_filled) ||
      (!file.roles.times.empty() &&
       std::ranges::count(file.series, "", &TimingSeries::first_time) == std::ssize(file.series));
  if (is_empty) {
    const TimingTable& table = file.table;
    throw FileError(table.file, table.notes.empty() ? "it has no times"
                                                    : "it has no usable times: " +
                                                          table.notes.front().substr(
                                                              located(table.file, 0, "").size()));
  }
}

void require_stated_columns(const std::vector<TimingFile>& files, const ImportRequest& request) {
  for (std::size_t place = 0; place < request.columns.size(); ++place) {
    if (std::ranges::any_of(files, [place](const TimingFile& file) {
          return file.roles.used_statements.contains(place);
        })) {
      continue;
    }
    std::vector<std::string> headings;
    for (const RoleColumn& column : files.front().roles.columns) {
      headings.push_back(name_text(column.heading));
    }
    const StatedColumn& stated = request.columns[place];
    throw FileError(
        files.front().table.file,
        fmt::format("--columns names \"{}\" as the {}, but it has no such column{}; it has {}",
                    stated.heading, name_of(stated.role),
                    stated.role == Role::Time ? " of numbers" : "", listed(headings, 20)));
  }
}

}  // namespace

std::vector<Source> read_timings(const std::vector<fs::path>& files, const ImportRequest& request) {
  std::vector<std::string> notes;
  std::vector<TimingFile> read;
  for (const fs::path& file : without_repeats(files, notes)) {
    require_times(read.emplace_back(file, request));
  }
  require_stated_columns(read, request);
  choose_sides(read, request.sides);
  name_tasks(read, request);
  check_rivals(read, request);
  if (std::ranges::any_of(read,
                          [](const TimingFile& file) { return !file.roles.open_points.empty(); })) {
    throw NeedsAnswer(question_about(read, request));
  }
  std::vector<Source> sources;
  for (TimingFile& file : read) {
    if (std::ranges::any_of(file.series, &TimingSeries::competes)) {
      note_reading(file, request);
      sources.push_back(source_of(std::make_shared<const TimingFile>(std::move(file))));
    } else {
      notes.push_back(
          located(file.table.file, 0, "left out, since neither list names any of its times"));
    }
  }
  if (sources.empty()) {
    throw FileError(files.front(), "the lists name nothing that has a time");
  }
  std::ranges::move(notes, std::back_inserter(sources.front().notes));
  return sources;
}

std::vector<fs::path> without_repeats(const std::vector<fs::path>& files,
                                      std::vector<std::string>& notes) {
  std::vector<fs::path> distinct;
  for (const fs::path& file : files) {
    std::error_code missing;  // Reading it says so.
    if (std::ranges::any_of(distinct, [&](const fs::path& other) {
          return fs::equivalent(file, other, missing);
        })) {
      notes.push_back(located(file, 0, "it is given twice, and counts once"));
    } else {
      distinct.push_back(file);
    }
  }
  return distinct;
}

}  // namespace gpubench::reporting
