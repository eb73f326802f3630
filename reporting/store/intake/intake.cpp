#include "reporting/store/intake/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "reporting/store/layout.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Dataset;
using scaling::RunRecord;
using scaling::Study;

scaling::SettingsByTask planned_settings(const RunRecord& run) {
  scaling::SettingsByTask settings = run.settings;
  std::erase_if(settings, [&run](const auto& entry) {
    return !run.plan.empty() &&
           std::ranges::count(run.plan, entry.first, &scaling::PlannedCase::task) == 0;
  });
  return settings;
}

/// How many inputs have rows of each task that came with no machine's name.
std::map<std::string, int> files_by_task(const std::deque<RowGroups>& inputs) {
  std::map<std::string, int> counts;
  for (const RowGroups& input : inputs) {
    std::set<std::string> tasks;
    for (const RowGroup& group : input.groups) {
      for (const auto& entry : group.cases) {
        if (group.names_no_machine() || (&input == &inputs.front() && !group.source_file.empty())) {
          tasks.insert(entry.first.task);
        }
      }
    }
    for (const std::string& task : tasks) {
      ++counts[task];
    }
  }
  return counts;
}

bool has_own_tasks(const RowGroups& input, std::map<std::string, int>& files_by_task) {
  return std::ranges::all_of(input.groups, [&](const RowGroup& group) {
    return !group.names_no_machine() || std::ranges::all_of(group.cases, [&](const auto& entry) {
      return files_by_task[entry.first.task] == 1;
    });
  });
}

/// The reader refuses a file in which a machine's variant has two devices.
void require_one_device_each(const std::deque<RowGroups>& inputs) {
  std::map<Dataset, DeviceRegister> devices;
  for (const RowGroups& input : inputs) {
    for (const RowGroup& group : input.groups) {
      for (const auto& [key, held] : group.cases) {
        if (const auto clash =
                devices[group.dataset].add(group.machine, key.variant, held.rows.device)) {
          throw FileError(group.file, held.line, *clash);
        }
      }
    }
  }
}

void identify_by_contents(RowGroup& group) {
  group.run_id = fmt::format("{}{:016x}", merged_id_prefix, group.contents);
  if (group.source_file.empty() && !group.file.empty()) {
    group.source_file = source_file_id(group.file);
    group.is_from_source_file = true;
  }
}

bool is_further_on(const RunRecord& run, const RunRecord& other) {
  return std::pair(run.finished, run.case_notes.size()) >
         std::pair(other.finished, other.case_notes.size());
}

}  // namespace

scaling::CaseKey batch_key(const scaling::BatchJob& job) {
  return {job.policy, job.variant, job.jobs_per_gpu};
}

std::optional<std::string> task_of_other_code(const RunRecord& run, const RunRecord& earlier) {
  if (run.origin == scaling::Origin::GpuResults || earlier.origin == scaling::Origin::GpuResults ||
      run.machine.name != earlier.machine.name) {
    return std::nullopt;
  }
  for (const auto& [task, facts] : run.tasks) {
    const std::string_view code = run.fingerprint_of(task);
    const std::string_view earlier_code = earlier.fingerprint_of(task);
    if (!code.empty() && !earlier_code.empty() && code != earlier_code) {
      return task;
    }
  }
  return std::nullopt;
}

Intake::Intake(fs::path folder, std::set<Dataset> leaving)
    : folder_(std::move(folder)),
      leaving_(std::move(leaving)),
      before_(read_shared_records(folder_)),
      sides_(read_sides(folder_)) {
  if (leaving_.contains(Study::Strong)) {
    leaving_.insert(scaling::gpu_results_dataset);
  }
  SharedRecords staying = without(before_, leaving_);
  runs_ = std::move(staying.runs);
  skips_.add(staying.skips);
  for (const RunRecord& run : runs_) {
    machines_.add(run);
  }
  std::map<Dataset, fs::path> files = find_raw_files(folder_);
  std::erase_if(files, [this](const auto& file) { return leaving_.contains(file.first); });
  Saved saved = read_raw_files(files, runs_);
  for (const auto& [dataset, path] : files) {
    stored_files_[dataset] = saved.state_of(dataset);
  }
  RowGroups& stored = inputs_.emplace_back(source_of(folder_, std::move(saved)));
  settings_ = stored.source.settings;
  jobs_.add(stored.source.jobs);
  limits_.add(stored.source.limits);
  for (RowGroup& group : stored.groups) {
    cases_.add_stored(group);
    machines_.add(group);
  }
}

Progress Intake::begin(const RunRecord& run) {
  const fs::path file = folder_ / raw_file(run.dataset());
  for (const RunRecord& other : runs_) {
    const bool is_pooled = other.dataset() == run.dataset() &&
                           other.machine.name == run.machine.name &&
                           stored_files_.contains(run.dataset());
    if (const auto difference =
            is_pooled ? scaling::allotment_difference(run.machine, other.machine) : std::nullopt) {
      throw FileError(file, fmt::format("this hardware is not that of the saved rows of machine "
                                        "\"{}\" ({}); choose another --machine or --results-dir",
                                        run.machine.name, *difference));
    }
  }
  if (const auto stored = std::ranges::find(runs_, run.id, &RunRecord::id); stored != runs_.end()) {
    *stored = run;
  } else {
    add_run(run, folder_);
  }
  add_settings(run.dataset(), planned_settings(run), file);
  begun_ = run.id;

  Progress progress;
  for (const RowGroup& group : inputs_.front().groups) {
    for (const auto& [key, stored] : group.cases) {
      if (group.dataset != run.dataset() || group.machine != run.machine.name) {
        break;
      }
      static_cast<void>(progress.devices.add(group.machine, key.variant, stored.rows.device));
      std::int64_t& last = progress.last_run_numbers[key];
      last = std::max(last, stored.rows.last_run_number);
      if (stored.rows.problem.precision) {
        progress.precisions[key] = *stored.rows.problem.precision;
      }
      if (run.is_own(key.task)) {
        progress.earlier_inputs[{key.task, key.size}].complete_from(stored.rows.problem);
      }
      if (group.run_id == run.id) {
        progress.finished.insert(key);
      }
    }
  }
  for (const scaling::BatchJob& job : jobs_.records()) {
    if (job.run_id == run.id) {
      progress.finished.insert(batch_key(job));
    }
  }
  for (const scaling::Skip& skip : skips_.records()) {
    if (skip.run_id == run.id && !skip.failed()) {
      progress.finished.insert({skip.task, skip.variant, skip.size});
    }
  }
  return progress;
}

void Intake::add(std::vector<Source> sources, const Unnamed& unnamed) {
  const std::size_t first = inputs_.size();
  for (Source& source : sources) {
    inputs_.emplace_back(std::move(source));
  }
  std::map<std::string, int> files = files_by_task(inputs_);
  for (std::size_t index = first; index < inputs_.size(); ++index) {
    add(inputs_[index], unnamed, has_own_tasks(inputs_[index], files));
  }
  require_one_device_each(inputs_);
}

void Intake::add(RowGroups& input, const Unnamed& unnamed, bool is_alone) {
  Source& source = input.source;
  std::ranges::copy(source.notes, std::back_inserter(notes_));
  for (const auto& [dataset, settings] : source.settings) {
    add_settings(dataset, settings,
                 source.path.empty() ? folder_ / raw_file(dataset) : source.path);
  }
  for (RowGroup& group : input.groups) {
    extended_.insert(group.dataset);
    if (group.is_known_by_contents) {
      identify_by_contents(group);
    }
  }
  std::optional<std::string> machine = unnamed.machine;
  if (!machine && std::ranges::any_of(input.groups, &RowGroup::names_no_machine)) {
    machine = machines_.known_for(input);
    if (!machine && !(is_alone && unnamed.stay_unknown_if_alone)) {
      machine = machines_.new_for(source);
    }
  }
  const Renamed renamed = add_runs(source);
  const auto with_machines = [&](auto& records) -> auto& {
    for (auto& record : records) {
      if (const auto name = renamed.find({record.run_id, record.machine}); name != renamed.end()) {
        record.machine = name->second;
      } else if (machine && record.machine == scaling::unknown_machine) {
        record.machine = *machine;
      }
    }
    return records;
  };
  std::int64_t repeats =
      jobs_.add(with_machines(source.jobs)) + limits_.add(with_machines(source.limits));
  if (with_machines(input.groups).size() == 1) {
    remove_under_other_flags(input.groups.front());
  }
  with_machines(source.skips);
  for (RowGroup& group : input.groups) {
    const std::string stated_machine = group.machine;
    if (group.is_from_source_file && !unnamed.machine) {
      keep_apart_from_other_files(group);
    }
    for (scaling::Skip& skip : source.skips) {
      if (skip.kind == scaling::SkipKind::NoTime && skip.run_id.empty() &&
          skip.machine == stated_machine) {
        skip.run_id = group.run_id;
        skip.machine = group.machine;
      }
    }
    repeats += add_group(group);
  }
  repeats += skips_.add(source.skips);
  add_sides(input);
  if (repeats > 0) {
    repeats_ += repeats;
    repeating_sources_.push_back(source.path);
  }
}

Intake::Renamed Intake::add_runs(Source& source) {
  Renamed renamed;
  for (RunRecord& run : source.runs) {
    const auto known = std::ranges::find(runs_, run.id, &RunRecord::id);
    const std::string name = known == runs_.end() ? machines_.for_run(run) : known->machine.name;
    renamed[{run.id, run.machine.name}] = name;
    run.machine.name = name;
    if (known == runs_.end()) {
      add_run(run, source.path);
    } else if (is_further_on(run, *known)) {
      *known = run;
    }
  }
  if (!source.runs.empty()) {
    // The folder's own latest run stays the last.
    std::ranges::stable_sort(runs_, {}, [](const RunRecord& run) {
      return std::pair(run.origin != scaling::Origin::GpuResults, std::string_view(run.time));
    });
  }
  return renamed;
}

void Intake::add_run(const RunRecord& run, const fs::path& file) {
  for (const RunRecord& earlier : runs_) {
    if (const auto task = task_of_other_code(run, earlier)) {
      throw FileError(file, fmt::format("the code of {} has changed since the saved run on machine "
                                        "\"{}\"; keep each version in a folder of its own",
                                        *task, run.machine.name));
    }
  }
  machines_.add(run);
  runs_.push_back(run);
}

/// Two files that name one host may be two builds, or two days. They are not runs of one case.
void Intake::keep_apart_from_other_files(RowGroup& group) {
  const std::string stated = group.machine;
  for (int copy = 2; cases_.shares_case_with_other_file(group); ++copy) {
    group.machine = numbered(stated, copy);
  }
  if (group.machine != stated) {
    notes_.push_back(
        located(group.file, 0,
                fmt::format(R"(another file has some of its cases on machine "{0}", so )"
                            R"(its rows are of "{1}"; --machine pools files)",
                            stated, group.machine)));
  }
}

/// What the folder remembers of a variant would override the side of the rows that come in.
void Intake::add_sides(const RowGroups& input) {
  const auto is_stored = [this](const std::string& variant) {
    return std::ranges::any_of(inputs_.front().groups, [&](const RowGroup& group) {
      return std::ranges::any_of(group.cases, [&](const auto& entry) {
        return entry.first.variant == variant && takes_stated_side(entry.second.rows);
      });
    });
  };
  for (const RowGroup& group : input.groups) {
    for (const auto& [key, held] : group.cases) {
      const auto stated = sides_.find(key.variant);
      if (stated == sides_.end() || group.source_file.empty() || !held.rows.side_stated ||
          stated->second == held.rows.device_type || input.source.left_out.contains(key.variant)) {
        continue;
      }
      if (is_stored(key.variant)) {
        throw FileError(group.file,
                        fmt::format("it has {0} on the {1}, and the folder's {2} does not; correct "
                                    "that with --recalc {3}, or use another --results-dir",
                                    key.variant, name_of(held.rows.device_type), sides_file,
                                    flag_of(held.rows.device_type)));
      }
      sides_.erase(stated);
    }
  }
  for (const std::string& variant : input.source.left_out) {
    sides_[variant] = std::nullopt;
  }
}

/// A file that is read again with another --task or --machine still counts once.
void Intake::remove_under_other_flags(const RowGroup& group) {
  bool was_there = false;
  for (RowGroup& stored : inputs_.front().groups) {
    if (group.is_from_source_file && stored.source_file == group.source_file &&
        stored.times == group.times &&
        (stored.machine != group.machine || stored.contents != group.contents)) {
      remove_group(stored);
      was_there = true;
    }
  }
  if (was_there) {
    notes_.push_back(
        located(group.file, 0,
                "its rows were there under other names, and now have those of this command"));
  }
}

std::int64_t Intake::add_group(RowGroup& group) {
  bool has_changed = false;
  for (RowGroup* earlier : cases_.earlier_versions_of(group)) {
    if (earlier->all_columns == group.all_columns) {
      continue;
    }
    if (!group.is_from_source_file) {
      // It may be an old copy of the folder, which must not undo a correction.
      throw FileError(group.file,
                      fmt::format("it has another version of the rows of {}, and nothing says "
                                  "which is right; merge that file itself, or into a new folder",
                                  group.source_file.substr(0, group.source_file.rfind('#'))));
    }
    remove_group(*earlier);
    has_changed = true;
  }
  if (has_changed) {
    notes_.push_back(located(group.file, 0,
                             "it has changed, so its rows take the place of those that it had; to "
                             "keep both versions, give each a file name of its own"));
  }
  if (group.is_known_by_contents && machines_.has_copy_of(group)) {
    std::int64_t repeats = 0;
    for (const auto& entry : std::exchange(group.cases, {})) {
      repeats += std::ssize(entry.second.rows.times_ms);
    }
    return repeats;
  }
  machines_.add(group);
  return cases_.add(group);
}

void Intake::remove_group(RowGroup& group) {
  cases_.remove(group);
  machines_.remove(group);
  if (!group.source_file.empty() || group.dataset == scaling::gpu_results_dataset) {
    skips_.erase_if([&group](const scaling::Skip& skip) {
      return skip.run_id == group.run_id && skip.machine == group.machine;
    });
  }
}

void Intake::replace(Dataset dataset, const std::set<std::string>& machines) {
  for (RowGroup& group : inputs_.front().groups) {
    if (group.dataset == dataset && machines.contains(group.machine)) {
      remove_group(group);
    }
  }
}

void Intake::add_settings(Dataset dataset, const scaling::SettingsByTask& settings,
                          const fs::path& file) {
  join_settings(settings_[dataset], settings, file);
  extended_.insert(dataset);
}

}  // namespace gpubench::reporting
