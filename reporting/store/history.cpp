#include "reporting/store/history.hpp"

#include <algorithm>
#include <array>

#include "reporting/store/layout.hpp"
#include "reporting/store/own_files.hpp"
#include "reporting/store/records/derived_versions.hpp"
#include "reporting/store/records/list_files.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/store/records/stated_sides.hpp"
#include "reporting/store/system_info.hpp"
#include "reporting/store/what_if_files.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Dataset;
using scaling::RunRecord;
using scaling::Skip;
using scaling::Study;

SharedRecords records_of(const std::set<Dataset>& datasets, const SharedRecords& records) {
  SharedRecords part;
  std::set<std::string_view> ids;
  for (const RunRecord& run : records.runs) {
    if (datasets.contains(run.dataset())) {
      part.runs.push_back(run);
      ids.insert(run.id);
    }
  }
  std::copy_if(records.skips.begin(), records.skips.end(), std::back_inserter(part.skips),
               [&](const Skip& skip) { return ids.contains(skip.run_id); });
  return part;
}

void move_files(FolderChange& change, const std::set<Dataset>& datasets) {
  const auto is_there = [&](Dataset dataset) {
    return is_present(change.folder() / raw_file(dataset));
  };
  const auto leaves = [&](Dataset dataset) { return datasets.contains(dataset); };
  const auto stays = [&](Dataset dataset) { return !leaves(dataset) && is_there(dataset); };
  const bool has_rows = std::ranges::any_of(datasets, is_there);
  for (const DerivedFile& file : derived_files()) {
    if (!is_present(change.folder() / file.name) || std::ranges::none_of(file.sources, leaves)) {
      continue;
    }
    if (std::ranges::none_of(file.sources, stays)) {
      change.move_to_history(file.name);
    } else if (has_rows) {
      change.remove(file.name);  // It also draws on a study that stays, so it fits neither side.
    }
  }
  for (const Dataset dataset : datasets) {
    if (is_there(dataset)) {
      change.move_to_history(raw_file(dataset));
    }
  }
  if (has_rows) {
    change.move_to_history(report_file);
  }
  for (const std::string_view name : {sides_file, versions_file}) {
    const auto file = change.folder() / name;
    // A person's own file of that name goes there when it is replaced.
    if (has_rows && is_present(file) && (name == sides_file || is_own_output(file))) {
      change.write_to_history(name, read_bytes(file));
    }
  }
  // Cards and prices were asked of the rows that a verdict draws on, and leave with the last.
  constexpr std::array<Dataset, 2> judged{Study::Strong, scaling::search_dataset};
  for (const std::string_view name : {cards_file, prices_file}) {
    if (!has_rows || !is_present(change.folder() / name) || std::ranges::none_of(judged, leaves)) {
      continue;
    }
    if (std::ranges::any_of(judged, stays)) {
      change.write_to_history(name, read_bytes(change.folder() / name));
    } else {
      change.move_to_history(name);
    }
  }
}

}  // namespace

SharedRecords read_shared_records(const std::filesystem::path& folder) {
  return {read_runs(folder), read_skips(folder / skips_file).records};
}

void write_shared_records(FolderChange& change, const SharedRecords& records) {
  change.write(run_file, runs_json(records.runs));
  change.write(skips_file, list_csv(records.skips));
  if (records.runs.empty()) {
    change.remove(system_info_file);
  } else {
    change.write(system_info_file, system_info(records.runs.back()));
  }
}

void move_to_history(FolderChange& change, const std::set<Dataset>& datasets,
                     const SharedRecords& records) {
  if (const SharedRecords part = records_of(datasets, records); !part.runs.empty()) {
    change.write_to_history(run_file, runs_json(part.runs));
    change.write_to_history(skips_file, list_csv(part.skips));
    // A person's own file of that name goes there too, and keeps the name.
    if (const auto info = change.folder() / system_info_file;
        !is_present(info) || is_own_output(info)) {
      change.write_to_history(system_info_file, system_info(part.runs.back()));
    }
  }
  move_files(change, datasets);
}

void retire(FolderChange& change, std::set<Dataset> datasets, SharedRecords& records) {
  if (datasets.contains(Study::Strong)) {
    datasets.insert(scaling::gpu_results_dataset);
  }
  move_to_history(change, datasets, records);
  std::set<std::string> ids;
  for (const RunRecord& run : records.runs) {
    if (datasets.contains(run.dataset())) {
      ids.insert(run.id);
    }
  }
  std::erase_if(records.runs,
                [&](const RunRecord& run) { return datasets.contains(run.dataset()); });
  std::erase_if(records.skips, [&](const Skip& skip) { return ids.contains(skip.run_id); });
}

}  // namespace gpubench::reporting
