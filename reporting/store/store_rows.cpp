#include "reporting/store/store_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/continuation.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/row_pool.hpp"

namespace gpubench::reporting {
namespace {

using scaling::RunRecord;
using scaling::Sample;

void add_runs(GivenRows& given, const std::filesystem::path& file, std::vector<RunRecord>& runs) {
  for (RunRecord& run : given.runs) {
    run.study = given.dataset.study;
    run.origin = given.dataset.origin;
    if (std::ranges::find(runs, run.id, &RunRecord::id) == runs.end()) {
      refuse_other_hardware(file, run, runs);
      runs.push_back(std::move(run));
    }
  }
}

scaling::SettingsByTask settings_of(const std::vector<Sample>& samples,
                                    const std::filesystem::path& file,
                                    const std::vector<RunRecord>& runs) {
  RawFile rows{.path = file};
  for (const Sample& sample : samples) {
    rows.run_ids[sample.task].insert(sample.run_id);
  }
  return reporting::settings_of(rows, runs);
}

}  // namespace

std::vector<std::string> store_rows(const std::filesystem::path& folder, GivenRows given,
                                    bool replace) {
  if (given.samples.empty() || !has_samples(given.dataset)) {
    throw std::invalid_argument("there are no timed rows to store");
  }
  const std::filesystem::path file = folder / raw_file(given.dataset);
  SharedRecords records = read_shared_records(folder);
  FolderChange change(folder);
  RowPool pool(given.dataset);
  std::optional<RawFile> earlier;
  if (replace) {
    retire(change, {given.dataset}, records);
  } else if (is_present(file)) {
    pool.continue_after(earlier.emplace(read_raw_file(file, given.dataset, records.runs)));
  }
  SharedRecords with_given = records;
  add_runs(given, file, with_given.runs);
  scaling::SettingsByTask settings = settings_of(given.samples, file, with_given.runs);

  const auto visit_given = [&given](const RowPool::Visit& visit) {
    for (const Sample& sample : given.samples) {
      visit(sample, 0);
    }
  };
  std::vector<std::string> notes;
  if (const std::int64_t repeats = pool.add({file, visit_given, std::nullopt}); repeats > 0) {
    notes.push_back(fmt::format("rows that were already there count once: {}", repeats));
  }
  if (earlier) {
    join_settings(settings, reporting::settings_of(*earlier, records.runs), file);
    extend_raw_file(change, *earlier, pool.csv(), records, notes);
  } else {
    change.write(raw_file(given.dataset),
                 header_of(SampleFields{scaling::is_weak(given.dataset.study)}) + pool.csv());
  }
  write_shared_records(change, with_given);
  std::ranges::copy(change.commit(), std::back_inserter(notes));
  return notes;
}

}  // namespace gpubench::reporting
