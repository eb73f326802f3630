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

/// The rows that the folder has stored, or those that it gains.
template <typename Fields>
std::string rows_in(const RecordList<Fields>& list, std::size_t stored, bool is_stored) {
  const auto& records = list.records();
  const auto middle = records.begin() + static_cast<std::ptrdiff_t>(stored);
  return is_stored ? rows_of(Fields{}, {records.begin(), middle})
                   : rows_of(Fields{}, {middle, records.end()});
}

std::string header_for(Dataset dataset) {
  if (dataset == Study::Batch) {
    return header_of(JobFields{});
  }
  return dataset == Study::Limits ? header_of(LimitFields{})
                                  : header_of(SampleFields{scaling::is_weak(dataset.study)});
}

}  // namespace

void Intake::write_rows(const RowGroups& groups, Dataset dataset, RawFileDraft& draft) {
  const auto rows = groups.source.rows.find(dataset);
  if (rows == groups.source.rows.end()) {
    return;
  }
  const bool is_stored = &groups == &inputs_.front();
  scaling::Sample written;
  std::string csv;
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
    csv.clear();
    append_row(csv, SampleFields{scaling::is_weak(dataset.study)}, written);
    draft.add(csv);
  });
}

bool Intake::write_raw_file(Dataset dataset, FolderChange& change) {
  const auto stored = stored_files_.find(dataset);
  RawFileDraft draft(change, std::string(raw_file(dataset)), header_for(dataset),
                     stored != stored_files_.end());
  const auto add_rows = [&](bool is_stored) {
    const Source& own = inputs_.front().source;
    if (dataset == Study::Batch) {
      draft.add(rows_in(jobs_, own.jobs.size(), is_stored));
    } else if (dataset == Study::Limits) {
      draft.add(rows_in(limits_, own.limits.size(), is_stored));
    }
    for (const RowGroups& input : inputs_) {
      if ((&input == &inputs_.front()) == is_stored) {
        write_rows(input, dataset, draft);
      }
    }
  };
  if (stored != stored_files_.end()) {
    const fs::path file = folder_ / raw_file(dataset);
    const FileState& state = stored->second;
    state.add_notes(file, notes_);
    if (!state.appendable || cases_.loses_rows(dataset)) {
      add_rows(true);
    } else if (state.has_rows) {
      draft.begin_with_stored(state.cut ? state.cut->offset : max_file_bytes);
    }
    if (!state.appendable && state.has_rows) {
      notes_.push_back(located(file, 0, "rewritten with gpubench's columns"));
    }
  }
  add_rows(false);
  return draft.finish();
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
    if (write_raw_file(dataset, change)) {
      to_history.insert(dataset);
    }
  }
  if (sides_ != read_sides(folder_)) {
    change.write(sides_file, sides_csv(sides_));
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
