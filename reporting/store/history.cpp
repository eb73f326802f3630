#include "reporting/store/history.hpp"

#include <algorithm>
#include <array>

#include "reporting/store/layout.hpp"
#include "reporting/store/records/derived_versions.hpp"
#include "reporting/store/records/list_files.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/store/system_info.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Dataset;
using scaling::RunRecord;
using scaling::Skip;
using scaling::Study;

/// The runs of those datasets, or of the others, with their skips.
SharedRecords part_of(const SharedRecords& records, const std::set<Dataset>& datasets,
                      bool within) {
  SharedRecords part;
  std::set<std::string_view> ids;
  for (const RunRecord& run : records.runs) {
    if (datasets.contains(run.dataset())) {
      ids.insert(run.id);
    }
    if (datasets.contains(run.dataset()) == within) {
      part.runs.push_back(run);
    }
  }
  std::ranges::copy_if(records.skips, std::back_inserter(part.skips), [&](const Skip& skip) {
    const bool is_imported = skip.kind == scaling::SkipKind::NoTime;
    return within == (is_imported ? datasets.contains(Study::Strong) : ids.contains(skip.run_id));
  });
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
    if (has_rows && is_present(file) && (name == sides_file || is_as_written(file))) {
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
  ListFile<Skip> skips = read_skips(folder / skips_file);
  SharedRecords records{read_runs(folder), std::move(skips.records)};
  if (is_present(folder / run_file) && read_bytes(folder / run_file) != runs_json(records.runs)) {
    records.edited_files.push_back(run_file);
  }
  if (is_present(folder / skips_file) && !skips.state.appendable) {
    records.edited_files.push_back(skips_file);
  }
  return records;
}

SharedRecords without(const SharedRecords& records, const std::set<Dataset>& datasets) {
  return part_of(records, datasets, false);
}

void write_shared_records(FolderChange& change, const SharedRecords& records,
                          const std::optional<std::string>& present_run) {
  change.write(run_file, runs_json(records.runs));
  change.write(skips_file, skips_csv(records.skips));
  for (const std::string_view name : records.edited_files) {
    change.keep_edited(name);
  }
  const auto described =
      std::find_if(records.runs.rbegin(), records.runs.rend(), [&](const RunRecord& run) {
        return present_run ? run.id == present_run : run.origin != scaling::Origin::GpuResults;
      });
  if (described == records.runs.rend()) {
    change.remove(system_info_file);
  } else {
    change.write(system_info_file, system_info(*described));
  }
}

void move_to_history(FolderChange& change, const std::set<Dataset>& datasets,
                     const SharedRecords& records) {
  const SharedRecords part = part_of(records, datasets, true);
  if (!part.runs.empty() || !part.skips.empty()) {
    change.write_to_history(skips_file, skips_csv(part.skips));
  }
  if (!part.runs.empty()) {
    change.write_to_history(run_file, runs_json(part.runs));
    // One that a person wrote or changed goes there too, and keeps the name.
    if (const auto info = change.folder() / system_info_file;
        !is_present(info) || is_as_written(info)) {
      change.write_to_history(system_info_file, system_info(part.runs.back()));
    }
  }
  move_files(change, datasets);
}

}  // namespace gpubench::reporting
