#include "reporting/import/gpu_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reporting/store/file_error.hpp"
#include "reporting/store/intake/row_groups.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::DeviceType;
using scaling::Sample;
using CaseOnMachine = std::pair<std::string, scaling::CaseKey>;

CaseOnMachine case_of(const Sample& row) {
  return {row.machine, {row.task, row.variant, row.size}};
}

Timings gpu_rows_of_file(Source source) {
  const Source::Rows rows = source.rows.at({});
  Timings timings{.settings = source.settings.at({}), .runs = source.runs, .notes = source.notes};
  std::set<CaseOnMachine> invalid;
  std::set<std::string> variants;
  rows.for_each([&](const Sample& row, std::size_t /*line*/) {
    variants.insert(row.variant);
    if (!row.valid) {
      invalid.insert(case_of(row));
    }
    if (row.device_type == DeviceType::Gpu && !row.facts.ranks &&
        !scaling::is_repeated_device(row.device)) {
      timings.samples.push_back(row);
    }
  });
  for (const Sample& row : timings.samples) {
    if (!row.valid) {
      timings.add_missing(row.machine, case_of(row).second, std::string(wrong_result_reason),
                          row.run_id, row.facts);
    }
  }
  std::ranges::copy_if(
      source.skips, std::back_inserter(timings.skips),
      [](const scaling::Skip& skip) { return skip.device_type == DeviceType::Gpu; });
  std::erase_if(timings.samples, [&](const Sample& row) { return invalid.contains(case_of(row)); });
  if (timings.samples.empty()) {
    throw FileError(rows.file,
                    fmt::format("it has no valid rows of a GPU; its variants are {}, and "
                                "--gpu-variants names those that ran on one",
                                listed({variants.begin(), variants.end()}, 12)));
  }
  // Rows that the folder would refuse must be refused before a run replaces anything in it.
  static_cast<void>(RowGroups(std::move(source)));
  return timings;
}

/// Two sources' rows of one case would be pooled into a median that neither measured.
void require_distinct(const Timings& more, const Timings& earlier, const fs::path& source) {
  std::set<CaseOnMachine> cases;
  for (const Sample& row : earlier.samples) {
    cases.insert(case_of(row));
  }
  for (const Sample& row : more.samples) {
    if (cases.contains(case_of(row))) {
      throw FileError(source, fmt::format("{} {} at size {} on machine \"{}\" is in an earlier "
                                          "source too; pool the two with --merge or --import first",
                                          row.task, row.variant, row.size, row.machine));
    }
  }
}

}  // namespace

Timings read_gpu_rows(const std::vector<fs::path>& sources, const ImportRequest& request) {
  Timings all;
  const std::vector<fs::path> distinct = without_repeats(sources, all.notes);
  std::error_code unreadable;  // Reading it says why.
  const auto is_folder = [&](const fs::path& source) {
    return fs::is_directory(source, unreadable);
  };
  std::vector<fs::path> files;
  std::ranges::remove_copy_if(distinct, std::back_inserter(files), is_folder);
  // Together, since a list's item need only be in one of them.
  std::vector<Source> read = files.empty() ? std::vector<Source>() : read_timings(files, request);
  std::map<std::string, int> copies;  // By label.
  for (const fs::path& source : distinct) {
    const std::string label = numbered(label_of(source), ++copies[label_of(source)]);
    const auto file = std::ranges::find(read, source, &Source::path);
    if (!is_folder(source) && file == read.end()) {
      throw FileError(source, "neither list names any of its times");
    }
    Timings rows =
        is_folder(source) ? load_gpu_rows(source, request.sides) : gpu_rows_of_file(*file);
    const bool is_telling_name =
        !is_folder(source) && !is_raw_file_name(source.filename().string());
    const auto name_machine = [&](auto& row) {
      if (row.machine == scaling::unknown_machine && (is_telling_name || distinct.size() > 1)) {
        row.machine = label;
      }
    };
    std::ranges::for_each(rows.samples, name_machine);
    std::ranges::for_each(rows.skips, name_machine);
    require_distinct(rows, all, source);
    join_settings(all.settings, rows.settings, source);
    std::ranges::move(rows.samples, std::back_inserter(all.samples));
    std::ranges::move(rows.skips, std::back_inserter(all.skips));
    std::ranges::move(rows.runs, std::back_inserter(all.runs));
    std::ranges::move(rows.notes, std::back_inserter(all.notes));
  }
  return all;
}

}  // namespace gpubench::reporting
