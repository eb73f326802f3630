#include "reporting/store/records/saved.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/dataset_of_file.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/folder_change.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/infer_facts.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/store/what_if_files.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::Study;

/// --merge before 2.0 pooled such runs.
void remark_on_mixed_code(RawFile& file, const std::vector<scaling::RunRecord>& runs) {
  for (const auto& [task, ids] : file.run_ids) {
    std::map<std::string_view, std::set<std::string_view>> codes;  // By machine.
    for (const scaling::RunRecord& run : runs) {
      if (ids.contains(run.id) && run.is_own(task)) {
        codes[run.machine.name].insert(run.fingerprint_of(task));
      }
    }
    for (const auto& [machine, versions] : codes) {
      if (versions.size() > 1) {
        file.state.remarks.push_back(
            {0, fmt::format("the rows of {} on machine \"{}\" are of {} versions of its code; "
                            "measure it again",
                            task, machine, versions.size())});
      }
    }
  }
}

/// Rows with a RunId could have had any settings, unlike the thesis suite's.
void note_assumptions(Saved& saved, const RawFile& file) {
  std::set<std::string_view> recorded{""};
  for (const scaling::RunRecord& run : saved.runs) {
    recorded.insert(run.id);
  }
  for (const auto& [task, ids] : file.run_ids) {
    const auto lost = std::find_if(ids.begin(), ids.end(), [&](const std::string& id) {
      return !recorded.contains(id) && !id.starts_with(merged_id_prefix);
    });
    for (const auto& [name, value] : assumed_settings(task)) {
      if (lost != ids.end()) {
        saved.notes.push_back(located(file.path, 0,
                                      fmt::format("no {} describes run {}, so {} is taken to have "
                                                  "had {} = {}",
                                                  run_file, *lost, task, name, value)));
      }
    }
  }
}

/// A file with no CaseRuns shows a lost or mistyped row only by its run numbers.
void note_gaps(Saved& saved, const RawFile& file) {
  const auto gap =
      std::find_if(file.cases.begin(), file.cases.end(), [](const scaling::CaseSamples& rows) {
        return rows.run_id.empty() && rows.last_run_number > std::ssize(rows.times_ms);
      });
  if (gap != file.cases.end()) {
    saved.notes.push_back(located(file.path, 0,
                                  fmt::format("{} {} at size {} has {} of runs 1 to {}; is a row "
                                              "missing or mistyped? --verify lists all such gaps",
                                              gap->task, gap->variant, gap->size,
                                              gap->times_ms.size(), gap->last_run_number)));
  }
}

void keep_runs_with_rows(Saved& saved) {
  std::set<std::string> ids;
  for (const RawFile& file : saved.raw_files) {
    for (const auto& [task, task_ids] : file.run_ids) {
      ids.insert(task_ids.begin(), task_ids.end());
    }
  }
  for (const scaling::BatchJob& job : saved.jobs.records) {
    ids.insert(job.run_id);
  }
  for (const scaling::Limit& limit : saved.limits.records) {
    ids.insert(limit.run_id);
  }
  std::erase_if(saved.runs, [&](const scaling::RunRecord& run) { return !ids.contains(run.id); });
}

/// The variants whose side a person can state; with `false`, those whose rows fix it.
std::set<std::string> variants_where(const Saved& saved, bool takes_statement) {
  std::set<std::string> variants;
  for (const RawFile& file : saved.raw_files) {
    for (const scaling::CaseSamples& measured : file.cases) {
      if (takes_stated_side(measured) == takes_statement) {
        variants.insert(measured.variant);
      }
    }
  }
  return variants;
}

void complete_facts(Saved& saved, const StatedSides& sides) {
  saved.sides = sides;
  for (scaling::RunRecord& run : saved.runs) {
    infer_facts(run);
  }
  Guesses guesses;
  for (RawFile& file : saved.raw_files) {
    file.sides = sides;
    file.tasks = infer_facts(file.cases, saved.settings[file.dataset], saved.runs, sides, guesses);
    note_assumptions(saved, file);
    note_gaps(saved, file);
  }
  if (std::string note = guesses.note(); !note.empty()) {
    saved.notes.push_back(std::move(note));
  }
}

}  // namespace

const FileState& Saved::state_of(Dataset dataset) const {
  const auto file = std::ranges::find(raw_files, dataset, &RawFile::dataset);
  if (file != raw_files.end()) {
    return file->state;
  }
  return dataset == Study::Batch ? jobs.state : limits.state;
}

Saved read_raw_files(const std::map<Dataset, fs::path>& files,
                     std::vector<scaling::RunRecord> runs) {
  Saved saved{.runs = std::move(runs)};
  for (const auto& [dataset, path] : files) {
    if (dataset == Study::Batch) {
      saved.jobs = read_jobs(path, saved.runs);
      saved.jobs.state.has_rows = !saved.jobs.records.empty();
      saved.settings[dataset] = batch_settings(saved.jobs.records, saved.runs, path);
    } else if (dataset == Study::Limits) {
      saved.limits = read_limits(path);
      saved.limits.state.has_rows = !saved.limits.records.empty();
      saved.settings.try_emplace(dataset);
    } else {
      RawFile& file = saved.raw_files.emplace_back(read_raw_file(path, dataset, saved.runs));
      saved.settings[dataset] = settings_of(file, saved.runs);
      remark_on_mixed_code(file, saved.runs);
    }
  }
  return saved;
}

Saved read_saved(const fs::path& source, const SideLists& lists) {
  if (!is_present(source)) {
    throw FileError(source, "no such file or folder");
  }
  const bool folder = fs::is_directory(source);
  finish_pending_change(folder ? source : fs::absolute(source).parent_path());
  const auto files = folder ? find_raw_files(source)
                            : std::map<Dataset, fs::path>{{dataset_of_file(source), source}};
  if (files.empty()) {
    throw FileError(source / raw_file(Study::Strong), "no such file, nor any other raw file");
  }
  Saved saved = read_raw_files(files, read_runs(folder ? source : source.parent_path()));
  bool any_rows = false;
  for (const auto& [dataset, path] : files) {
    const FileState& state = saved.state_of(dataset);
    state.require_rows(path);
    state.add_notes(path, saved.notes);
    any_rows = any_rows || state.has_rows;
  }
  if (!any_rows) {
    throw FileError(files.begin()->second, "it has no rows but those of one unfinished case");
  }
  complete_facts(saved, with_lists(read_sides(folder ? source : source.parent_path()), lists,
                                   variants_where(saved, true)));
  if (folder) {
    saved.skips = read_skips(source / skips_file);
    saved.skips.state.add_notes(source / skips_file, saved.notes);
    saved.what_if = read_what_if(source);
  } else {
    keep_runs_with_rows(saved);
  }
  return saved;
}

std::vector<std::string> remember_sides(const fs::path& folder, const SideLists& lists) {
  const Saved saved = read_saved(folder, lists);
  std::set<std::string> open = variants_where(saved, true);
  const std::set<std::string> fixed = variants_where(saved, false);
  std::vector<std::string> notes;
  for (const auto side : {scaling::DeviceType::Cpu, scaling::DeviceType::Gpu}) {
    for (const std::string& item : lists.of(side)) {
      const auto is_named = [&item](const std::string& name) { return is_named_by(item, name); };
      if (std::ranges::any_of(open, is_named)) {
        continue;
      }
      if (std::ranges::none_of(fixed, is_named)) {
        open.insert(fixed.begin(), fixed.end());
        throw FileError(folder,
                        fmt::format("{} names \"{}\", but the variants are {}", flag_of(side), item,
                                    listed({open.begin(), open.end()}, 12)));
      }
      notes.push_back(printable(fmt::format(
          "{} changes nothing for {}, whose rows have a DeviceType", flag_of(side), item)));
    }
  }
  FolderChange change(folder);
  change.write(sides_file, sides_csv(saved.sides));
  std::ranges::copy(change.commit(), std::back_inserter(notes));
  return notes;
}

scaling::Results to_results(Saved saved) {
  scaling::Results results{.batch_jobs = std::move(saved.jobs.records),
                           .limits = std::move(saved.limits.records),
                           .skips = std::move(saved.skips.records),
                           .runs = std::move(saved.runs),
                           .notes = std::move(saved.notes),
                           .what_if = std::move(saved.what_if)};
  for (RawFile& file : saved.raw_files) {
    if (!file.cases.empty()) {
      scaling::StudyResults& study = results.studies[file.dataset.study];
      study.settings[file.dataset.origin] = saved.settings[file.dataset];
      scaling::add_tasks(study.tasks, file.tasks);
      if (study.cases.empty()) {
        study.cases = std::move(file.cases);
      } else {  // The files come in the order of their origins.
        std::ranges::move(file.cases, std::back_inserter(study.cases));
      }
    }
  }
  return results;
}

}  // namespace gpubench::reporting
