#include "reporting/store/folder_change.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <thread>

#include "reporting/store/file_error.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_folder = ".gpubench-draft";
constexpr std::string_view committed_folder = ".gpubench-change";

// Each entry of those folders is named <action>.<file>. The first three hold new contents.
constexpr std::string_view write_action = "write";
constexpr std::string_view replace_action = "replace";  // The old file goes to the history.
constexpr std::string_view history_action = "history";  // The new file does.
constexpr std::string_view move_action = "move";
constexpr std::string_view remove_action = "remove";
constexpr std::string_view target_action = "target";  // Names the folder in history/.

struct Step {
  fs::path entry;
  std::string action;
  std::string name;
  bool keeps_old = false;  ///< Whether the folder's file of this name needs a copy in the history.
  bool is_edited = false;  ///< Whether that is because it is not what gpubench last wrote.
};

struct Steps {
  std::vector<Step> steps;
  fs::path history;

  [[nodiscard]] bool uses_history() const {
    return std::ranges::any_of(
        steps, [](const Step& step) { return step.keeps_old || step.action == history_action; });
  }
};

fs::path entry_in(const fs::path& staging, std::string_view action, std::string_view name) {
  return staging / fmt::format("{}.{}", action, name);
}

void add_marker(const fs::path& staging, std::string_view action, std::string_view name) {
  if (!std::ofstream(entry_in(staging, action, name))) {
    throw FileError(staging.parent_path(),
                    "cannot write in the folder: " + std::generic_category().message(errno));
  }
}

/// Sorted. An absent folder has none.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw FileError(folder, "cannot list the folder: " + error.message());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

void remove_staging(const fs::path& staging) {
  std::error_code error;
  fs::remove_all(staging, error);
  if (error) {
    throw FileError(staging, "cannot remove it: " + error.message());
  }
}

std::string unused_history_name(const fs::path& folder) {
  std::string time = utc_now();
  std::replace(time.begin(), time.end(), ':', '-');  // Windows allows no colon in a name.
  std::string name = time;
  for (int copy = 2; is_present(folder / history_folder / name); ++copy) {
    name = fmt::format("{}_{}", time, copy);
  }
  return name;
}

/// Empty if there is none.
fs::path last_history_of(const fs::path& folder) {
  fs::path last;
  std::error_code error;
  for (fs::directory_iterator entry(folder / history_folder, error), end; entry != end;
       entry.increment(error)) {
    last = std::max(last, entry->path());
  }
  return last;
}

/// This looks at the file as it is when the step is taken, since a person may have changed it
/// between an interruption and the next command.
void decide_on_old_file(Step& step, const fs::path& file) {
  if (step.action == history_action || !is_present(file)) {
    return;
  }
  if (step.action == replace_action || step.action == move_action) {
    step.keeps_old = true;
  } else if (is_raw_file_name(step.name)) {
    step.keeps_old = step.action == remove_action || !begins_with_file(step.entry, file);
  } else if (step.name != run_file && step.name != skips_file && !is_as_written(file)) {
    // A file that is written again with the same bytes loses nothing.
    step.keeps_old = step.is_edited =
        step.action != write_action || !mode_of(file) || read_bytes(step.entry) != read_bytes(file);
  }
}

Steps read_steps(const fs::path& folder, const fs::path& staging) {
  Steps found;
  for (const fs::path& entry : entries_of(staging)) {
    const std::string text = entry.filename();
    const std::size_t dot = text.find('.');
    Step step{entry, text.substr(0, dot), text.substr(dot + 1)};
    if (step.action == target_action && !step.name.starts_with('.')) {
      found.history = folder / history_folder / step.name;
    } else if (is_results_file_name(step.name) && !fs::is_symlink(entry)) {
      decide_on_old_file(step, folder / step.name);
      found.steps.push_back(std::move(step));
    }
  }
  // It tells what the other files were until they are replaced.
  std::stable_partition(found.steps.begin(), found.steps.end(),
                        [](const Step& step) { return step.name != versions_file; });
  if (found.history.empty()) {
    found.history = folder / history_folder / unused_history_name(folder);
  }
  return found;
}

/// The file stays where it is until its successor takes the name, so no reader finds it missing.
void keep_copy(const fs::path& file, fs::path copy) {
  if (!mode_of(file)) {
    rename_file(file, copy);  // Not a regular file, so there are no bytes to copy.
    return;
  }
  for (; is_present(copy); copy += "~") {
    if (fs::equivalent(file, copy) || begins_with_file(copy, file)) {
      return;
    }
  }
  // A symbolic link would point elsewhere from the history, and its target may change.
  std::error_code unlinked;
  if (!fs::is_symlink(file)) {
    fs::create_hard_link(file, copy, unlinked);
  }
  if (!is_present(copy)) {
    write_atomically(copy, read_bytes(file), mode_of(file));
  }
}

/// For a target that may be on another file system, where a rename cannot reach.
void move_by_copying(const fs::path& entry, const fs::path& target) {
  write_atomically(target, read_bytes(entry), mode_of(entry));
  remove_file(entry);
}

void fill_history(const fs::path& folder, const Steps& change) {
  create_folder(change.history);
  for (const Step& step : change.steps) {
    if (step.action == history_action) {
      move_by_copying(step.entry, change.history / step.name);
    }
  }
  for (const Step& step : change.steps) {
    if (step.keeps_old) {
      keep_copy(folder / step.name, change.history / step.name);
    }
  }
  sync_folder(change.history);
  sync_folder(change.history.parent_path());
  sync_folder(folder);
}

void take(const Step& step, const fs::path& folder) {
  const fs::path file = folder / step.name;
  if (step.action == move_action || step.action == remove_action) {
    remove_file(file);
  } else if (step.action == write_action && !step.keeps_old && is_present(file) &&
             fs::is_symlink(file)) {
    move_by_copying(step.entry, file);
  } else if (step.action == write_action || step.action == replace_action) {
    rename_file(step.entry, file);
  }
}

void carry_out(const fs::path& folder, const Steps& change) {
  if (change.uses_history()) {
    fill_history(folder, change);
  }
  for (const Step& step : change.steps) {
    take(step, folder);
  }
  sync_folder(folder);
  remove_staging(folder / committed_folder);
  sync_folder(folder);  // A marker that came back after a power cut would remove a newer file.
}

std::vector<std::string> notes_on(const Steps& change) {
  const std::string history = printable(change.history.string());
  std::vector<std::string> edited;
  bool moved_results = false;
  for (const Step& step : change.steps) {
    if (step.is_edited) {
      edited.push_back(step.name);
    } else {
      moved_results = moved_results || step.keeps_old || step.action == history_action;
    }
  }
  std::vector<std::string> notes;
  if (!edited.empty()) {
    notes.push_back(fmt::format("a person or another version wrote {}, which is now kept in {}",
                                fmt::join(edited, ", "), history));
  }
  if (moved_results) {
    notes.push_back("the earlier results moved to " + history);
  }
  return notes;
}

bool has_committed_change(const fs::path& folder) {
  std::error_code absent;
  return fs::is_directory(fs::symlink_status(folder / committed_folder, absent));
}

}  // namespace

FolderChange::FolderChange(fs::path folder)
    : folder_(std::move(folder)), draft_(folder_ / draft_folder) {
  require_writable(folder_);
  recover(folder_);
  create_folder(draft_);
}

FolderChange::~FolderChange() {
  std::error_code ignored;  // The next command removes what is left.
  fs::remove_all(draft_, ignored);
}

FileMode FolderChange::mode_for(std::string_view name) {
  if (const FileMode mode = mode_of(folder_ / name)) {
    return mode;
  }
  if (!last_history_) {
    last_history_ = last_history_of(folder_);
  }
  return last_history_->empty() ? std::nullopt : mode_of(*last_history_ / name);
}

void FolderChange::stage(std::string_view action, std::string_view name,
                         std::string_view contents) {
  if (!is_results_file_name(name)) {
    throw std::logic_error(fmt::format("{} is not in the layout of a results folder", name));
  }
  try {
    write_durably(entry_in(draft_, action, name), contents, mode_for(name));
  } catch (const FileError& error) {
    throw FileError(folder_ / name, error.cause());
  }
}

void FolderChange::write(std::string_view name, std::string_view contents) {
  std::error_code absent;
  if (fs::is_other(fs::status(folder_ / name, absent))) {
    write_atomically(folder_ / name, contents);  // Such as a link to /dev/null.
  } else {
    stage(write_action, name, contents);
    if (!is_raw_file_name(name) && name != run_file && name != skips_file) {
      written_.insert_or_assign(std::string(name), version_of(contents));
    }
  }
}

void FolderChange::append(std::string_view name, std::string_view contents) {
  try {
    append_durably(entry_in(draft_, write_action, name), contents);
  } catch (const FileError& error) {
    throw FileError(folder_ / name, error.cause());
  }
}

void FolderChange::move_to_history(std::string_view name) { to_history_.emplace(name); }

void FolderChange::write_to_history(std::string_view name, std::string_view contents) {
  stage(history_action, name, contents);
}

void FolderChange::remove(std::string_view name) { removed_.emplace(name); }

void FolderChange::keep_edited(std::string_view name) {
  move_to_history(name);
  edited_.emplace(name);
}

void FolderChange::update_versions() {
  if (written_.empty() && removed_.empty() && to_history_.empty()) {
    return;
  }
  const DerivedVersions before = read_derived_versions(folder_);
  DerivedVersions versions = written_;
  for (const auto& entry : before) {
    if (!removed_.contains(entry.first) && !to_history_.contains(entry.first)) {
      versions.insert(entry);
    }
  }
  if (versions != before) {
    stage(write_action, versions_file, derived_versions_csv(versions));
  }
}

std::vector<std::string> FolderChange::commit() {
  update_versions();
  for (const std::string& name : removed_) {
    if (!to_history_.contains(name) && !is_present(entry_in(draft_, write_action, name))) {
      add_marker(draft_, remove_action, name);
    }
  }
  for (const std::string& name : to_history_) {
    if (const fs::path written = entry_in(draft_, write_action, name); is_present(written)) {
      rename_file(written, entry_in(draft_, replace_action, name));
    } else {
      add_marker(draft_, move_action, name);
    }
  }
  Steps change = read_steps(folder_, draft_);
  if (change.steps.size() == 1 && !change.uses_history()) {
    take(change.steps.front(), folder_);  // One rename needs no commit before it.
    sync_folder(folder_);
    return {};
  }
  // What would stop the change must stop it here, while it can still be dropped.
  if (change.uses_history()) {
    create_folder(change.history.parent_path());
    require_writable(change.history.parent_path());
    add_marker(draft_, target_action, change.history.filename().string());
  }
  sync_folder(draft_);
  rename_file(draft_, folder_ / committed_folder);
  for (Step& step : change.steps) {
    step.entry = folder_ / committed_folder / step.entry.filename();
    step.is_edited = step.is_edited || (step.keeps_old && edited_.contains(step.name));
  }
  try {
    sync_folder(folder_);
    carry_out(folder_, change);
  } catch (const FileError& error) {
    throw FileError(folder_, fmt::format("nothing is lost, and the next command finishes the "
                                         "change that stopped at {}",
                                         error.what()));
  }
  return notes_on(change);
}

void recover(const fs::path& folder) {
  if (has_committed_change(folder)) {
    try {
      carry_out(folder, read_steps(folder, folder / committed_folder));
    } catch (const FileError& error) {
      throw FileError(folder, fmt::format("cannot finish the change that an interrupted command "
                                          "began: {}",
                                          error.what()));
    }
  }
  if (is_present(folder / draft_folder)) {
    remove_staging(folder / draft_folder);
  }
}

void finish_pending_change(const fs::path& folder) {
  constexpr int most_tries = 500;
  for (int tries = 1; has_committed_change(folder); ++tries) {
    std::optional<FolderLock> lock;
    try {
      lock.emplace(folder);
    } catch (const FileError&) {
      if (tries == most_tries) {
        throw;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      continue;
    }
    recover(folder);
  }
}

std::string utc_now() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

}  // namespace gpubench::reporting
