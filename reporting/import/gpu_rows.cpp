#include "reporting/import/gpu_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reporting/import/file_timings.hpp"
#include "reporting/import/name_words.hpp"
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

void state_sides(std::vector<Sample>& rows, const std::vector<std::string>& gpu_variants) {
  for (Sample& row : rows) {
    if (!row.device_type && !gpu_variants.empty()) {
      const bool named = std::ranges::any_of(gpu_variants, [&](const std::string& name) {
        return equal_ignoring_case(name, row.variant);
      });
      row.device_type = named ? DeviceType::Gpu : DeviceType::Cpu;
    }
  }
}

Timings gpu_rows_of_file(const fs::path& file, const ImportRequest& request) {
  Timings timings =
      std::move(read_timings({file}, {.task = request.task, .unit_ms = request.unit_ms}).front());
  state_sides(timings.samples, request.gpu_variants);
  std::set<CaseOnMachine> invalid;
  std::set<std::string> variants;
  for (const Sample& row : timings.samples) {
    variants.insert(row.variant);
    if (!row.valid) {
      invalid.insert(case_of(row));
    }
  }
  std::erase_if(timings.samples, [&](const Sample& row) {
    return row.device_type.value_or(side_of(row.variant)) != DeviceType::Gpu || row.facts.ranks ||
           row.device.ends_with(scaling::repeated_device_suffix) || invalid.contains(case_of(row));
  });
  if (timings.samples.empty()) {
    throw FileError(file, fmt::format("it has no valid rows of a GPU; its variants are {}, and "
                                      "--gpu-variants names those that ran on one",
                                      listed({variants.begin(), variants.end()}, 12)));
  }
  // Rows that the folder would refuse must be refused before a run replaces anything in it.
  static_cast<void>(RowGroups(source_of(timings)));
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
  std::map<std::string, int> copies;  // By label.
  for (const fs::path& source : distinct) {
    const std::string label = numbered(label_of(source), ++copies[label_of(source)]);
    std::error_code unreadable;  // Reading it says why.
    Timings rows = fs::is_directory(source, unreadable)
                       ? load_gpu_rows(source, request.gpu_variants)
                       : gpu_rows_of_file(source, request);
    const bool is_telling_name =
        !fs::is_directory(source, unreadable) && !is_raw_file_name(source.filename().string());
    for (Sample& row : rows.samples) {
      if (row.machine == scaling::unknown_machine && (is_telling_name || distinct.size() > 1)) {
        row.machine = label;
      }
    }
    require_distinct(rows, all, source);
    join_settings(all.settings, rows.settings, source);
    std::ranges::move(rows.samples, std::back_inserter(all.samples));
    std::ranges::move(rows.runs, std::back_inserter(all.runs));
    std::ranges::move(rows.notes, std::back_inserter(all.notes));
  }
  return all;
}

}  // namespace gpubench::reporting
