// What an Intake writes.

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/intake/intake.hpp"
#include "reporting/store/layout.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::Study;

/// The rows that a raw file has, and those that it gains, as gpubench spells them.
struct Spelling {
  std::string header;
  std::function<std::string()> stored_rows;
  std::function<std::string()> added_rows;
};

template <typename Fields>
Spelling spelling_of(const RecordList<Fields>& list, std::size_t stored) {
  const auto& records = list.records();
  const auto middle = records.begin() + static_cast<std::ptrdiff_t>(stored);
  return {header_of(Fields{}),
          [&records, middle] { return rows_of(Fields{}, {records.begin(), middle}); },
          [&records, middle] { return rows_of(Fields{}, {middle, records.end()}); }};
}

}  // namespace

std::string Intake::rows_from(const RowGroups& groups, Dataset dataset) {
  std::string csv;
  const auto rows = groups.source.rows.find(dataset);
  if (rows == groups.source.rows.end()) {
    return csv;
  }
  const bool is_stored = &groups == &inputs_.front();
  scaling::Sample written;
  rows->second.for_each([&](const scaling::Sample& row, std::size_t /*line*/) {
    const RowGroup& group = groups.of(dataset, row);
    if (!group.cases.contains({row.task, row.variant, row.size})) {
      return;
    }
    written = row;
    written.run_number = cases_.run_number_of(group, row);
    if (!is_stored) {
      written.machine = group.machine;
      written.run_id = group.run_id;
      written.source_file = group.source_file;
    }
    append_row(csv, SampleFields{scaling::is_weak(dataset.study)}, written);
  });
  return csv;
}

std::optional<std::string> Intake::new_contents(Dataset dataset) {
  Spelling spelling{header_of(SampleFields{scaling::is_weak(dataset.study)}),
                    [&] { return rows_from(inputs_.front(), dataset); },
                    [&] {
                      std::string csv;
                      for (std::size_t index = 1; index < inputs_.size(); ++index) {
                        csv += rows_from(inputs_[index], dataset);
                      }
                      return csv;
                    }};
  if (dataset == Study::Batch) {
    spelling = spelling_of(jobs_, inputs_.front().source.jobs.size());
  } else if (dataset == Study::Limits) {
    spelling = spelling_of(limits_, inputs_.front().source.limits.size());
  }
  const fs::path file = folder_ / raw_file(dataset);
  const auto stored = stored_files_.find(dataset);
  std::string csv = spelling.header;
  if (stored != stored_files_.end()) {
    const FileState& state = stored->second;
    state.add_notes(file, notes_);
    if (!state.appendable || cases_.loses_rows(dataset)) {
      csv += spelling.stored_rows();
    } else if (state.has_rows) {
      csv = read_bytes(file, state.cut ? state.cut->offset : std::string::npos);
      csv += csv.ends_with('\n') ? "" : "\n";
    }
    if (!state.appendable && state.has_rows) {
      notes_.push_back(located(file, 0, "rewritten with gpubench's columns"));
    }
  }
  csv += spelling.added_rows();
  if (csv.size() > max_file_bytes - max_field_bytes) {
    throw FileError(file, "more rows would take it over the limit of 1 GiB");
  }
  return csv == spelling.header ? std::nullopt : std::optional(std::move(csv));
}

std::vector<std::string> Intake::commit() {
  for (const auto& [dataset, state] : stored_files_) {
    if (!extended_.contains(dataset)) {  // Once the run has ended would be too late.
      state.require_rows(folder_ / raw_file(dataset));
    }
  }
  FolderChange change(folder_);
  std::set<Dataset> to_history = leaving_;
  for (const Dataset dataset : extended_) {
    const std::optional<std::string> contents = new_contents(dataset);
    const std::string before =
        stored_files_.contains(dataset) ? read_bytes(folder_ / raw_file(dataset)) : "";
    if (stored_files_.contains(dataset) && !(contents && contents->starts_with(before))) {
      to_history.insert(dataset);
    }
    if (contents && *contents != before) {
      change.write(raw_file(dataset), *contents);
    }
  }
  move_to_history(change, to_history, before_);

  SharedRecords records{runs_, skips_.records(), before_.edited_files};
  std::erase_if(records.skips, [this](const scaling::Skip& skip) {
    return skip.run_id == begun_ && skip.failed();
  });
  write_shared_records(change, records, begun_);

  if (repeats_ > 0) {
    const std::size_t others = repeating_sources_.size() - 1;
    notes_.push_back(
        located(repeating_sources_.front(), 0,
                fmt::format("{} rows{} were already there, and count once", repeats_,
                            others == 0 ? "" : fmt::format(" of it and {} more", others))));
  }
  std::ranges::copy(machines_.notes(), std::back_inserter(notes_));
  std::ranges::copy(change.commit(), std::back_inserter(notes_));
  return notes_;
}

}  // namespace gpubench::reporting
