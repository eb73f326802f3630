#include "reporting/import/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reporting/import/file_timings.hpp"
#include "reporting/import/name_words.hpp"
#include "reporting/import/task_names.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Sample;

/// "Sort" in one file and "sort" in another are one task.
void unify_letter_case(std::vector<FileTimings>& files) {
  std::map<std::string, std::string> spellings;
  for (FileTimings& timings : files) {
    for (Sample& sample : timings.samples) {
      if (sample.run_id.empty()) {
        sample.task = spellings.try_emplace(lower_case(sample.task), sample.task).first->second;
      }
    }
  }
}

/// As with alice.csv and bob.csv: each has one side, and no name says what it is of.
bool are_sides_of_one_task(const std::vector<FileTimings>& files) {
  std::set<scaling::DeviceType> sides;
  std::set<std::string> names;
  for (const FileTimings& timings : files) {
    std::set<scaling::DeviceType> own;
    for (const Sample& sample : timings.samples) {
      own.insert(sample.device_type.value_or(side_of(sample.variant)));
    }
    if (own.size() > 1 || names_operation(timings.file) ||
        !names.insert(lower_case(task_named_after(timings.file))).second) {
      return false;
    }
    sides.merge(own);
  }
  return sides.size() > 1;
}

}  // namespace

std::vector<Timings> read_timings(const std::vector<std::filesystem::path>& files,
                                  const ImportRequest& request) {
  std::vector<std::string> notes;
  const std::vector<std::filesystem::path> distinct = without_repeats(files, notes);
  std::vector<FileTimings> read;
  read.reserve(distinct.size());
  for (const std::filesystem::path& file : distinct) {
    read.push_back(read_file_timings(file, request.unit_ms));
  }
  const bool one_task = are_sides_of_one_task(read);
  for (FileTimings& timings : read) {
    name_tasks(timings, request.task,
               one_task ? std::string(unnamed_task) : task_named_after(timings.file));
  }
  unify_letter_case(read);
  for (FileTimings& timings : read) {
    name_machine(timings, request.machine);
    separate_devices(timings);
    complete_settings(timings);
  }
  require_variants(read, request.gpu_variants);
  std::ranges::move(notes, std::back_inserter(read.front().notes));
  return {std::make_move_iterator(read.begin()), std::make_move_iterator(read.end())};
}

}  // namespace gpubench::reporting
