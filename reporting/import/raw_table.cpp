// A raw file of any name, which may lack TaskName, RunNumber and IsValid.

#include <algorithm>
#include <set>

#include "reporting/import/file_timings.hpp"
#include "reporting/store/dataset_of_file.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/file_state.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/store/records/stated_sides.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Dataset;
using scaling::Sample;
using scaling::Study;

/// The columns of `SampleFields`, of which fewer are required.
struct LooseFields {
  using Record = Sample;
  static constexpr std::size_t required = 3;
  static constexpr std::size_t valid_column = 3;

  void operator()(auto& sample, auto&& visit) const {
    visit("Variant", sample.variant, AsVariant{});
    visit("InputSize", sample.size, AsPositive{});
    visit("TimeMs", sample.time_ms, AsPositive{});
    visit("IsValid", sample.valid, AsTrueIfAbsent{});
    visit("TaskName", sample.task);
    std::size_t column = 0;
    SampleFields{.weak = true}(sample, [&](const char* name, auto&&... member) {
      if (column++ >= SampleFields::required) {
        visit(name, member...);
      }
    });
  }

  static void complete(Sample& row) { SampleFields::complete(row); }
};

/// A verdict compares cases of one size and one kind of work, which other studies do not have.
void require_strong_scaling(const FileTimings& timings) {
  const Dataset dataset = dataset_of_file(timings.file);
  const bool sweep = std::ranges::any_of(
      timings.samples, [](const Sample& sample) { return sample.base_size.has_value(); });
  if (sweep || dataset.study != Study::Strong) {
    throw FileError(timings.file,
                    "its rows are not of strong scaling; --merge takes those of any study");
  }
}

void add_what_lies_beside(FileTimings& timings) {
  const std::filesystem::path folder = timings.file.parent_path();
  const StatedSides sides = read_sides(folder);
  std::set<std::string> run_ids;
  for (Sample& sample : timings.samples) {
    if (const auto side = sides.find(sample.variant); side != sides.end() && !sample.device_type) {
      sample.device_type = side->second;
    }
    if (!sample.run_id.empty()) {
      run_ids.insert(sample.run_id);
    }
  }
  if (!run_ids.empty()) {
    timings.runs = read_runs(folder);
    std::erase_if(timings.runs,
                  [&](const scaling::RunRecord& run) { return !run_ids.contains(run.id); });
  }
}

}  // namespace

void read_raw_table(FileTimings& timings) {
  RecordReader<LooseFields> reader(timings.file);
  while (const Sample* row = reader.next()) {
    Sample& sample = timings.samples.emplace_back(*row);
    sample.validated =
        sample.validated && !is_missing(trimmed(reader.csv().field(LooseFields::valid_column)));
    sample.task = std::string(trimmed(sample.task));
    if (sample.facts.family.empty()) {
      respell_task(sample.task);
    }
    if (sample.machine == scaling::unknown_machine) {
      sample.machine.clear();
    }
  }
  if (const auto torn = reader.csv().torn_line()) {
    timings.notes.push_back(located(timings.file, torn->line, std::string(torn_line_remark)));
  }
  if (!timings.samples.empty()) {
    require_strong_scaling(timings);
  }
  add_what_lies_beside(timings);
}

}  // namespace gpubench::reporting
