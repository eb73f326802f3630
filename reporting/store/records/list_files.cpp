#include "reporting/store/records/list_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "reporting/store/files.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/infer_facts.hpp"
#include "reporting/store/records/raw_file.hpp"

namespace gpubench::reporting {
namespace {

using scaling::BatchJob;

template <typename Fields>
ListFile<typename Fields::Record> read_list(const std::filesystem::path& file) {
  ListFile<typename Fields::Record> list;
  if (!is_present(file)) {
    return list;
  }
  RecordReader<Fields> reader(file);
  while (const auto* record = reader.next()) {
    list.records.push_back(*record);
    list.places.push_back(reader.csv().place());
  }
  list.state = {.cut = reader.csv().torn_line(), .appendable = reader.csv().appendable()};
  if (list.state.cut) {
    list.state.remarks.push_back({list.state.cut->line, std::string(torn_line_remark)});
  }
  return list;
}

auto batch_of(const BatchJob& job) {
  return std::tie(job.machine, job.run_id, job.variant, job.policy, job.jobs_per_gpu);
}

void drop_unfinished_batch(ListFile<BatchJob>& list) {
  const BatchJob last = list.records.back();
  const auto in_last = [&last](const BatchJob& job) { return batch_of(job) == batch_of(last); };
  const auto rows = std::count_if(list.records.begin(), list.records.end(), in_last);
  if (last.batch_jobs > rows &&
      std::all_of(list.records.end() - rows, list.records.end(), in_last)) {
    const std::size_t kept = list.records.size() - static_cast<std::size_t>(rows);
    list.state.cut = list.places[kept];
    list.state.remarks.push_back(
        {list.state.cut->line,
         fmt::format("left out the unfinished last batch, of {}, which has {} of its {} jobs",
                     last.variant, rows, *last.batch_jobs)});
    list.records.resize(kept);
    list.places.resize(kept);
  }
}

void remark_on_missing_jobs(ListFile<BatchJob>& list) {
  std::map<decltype(batch_of(list.records.front())), std::int64_t> rows;
  for (const BatchJob& job : list.records) {
    ++rows[batch_of(job)];
  }
  for (std::size_t index = 0; index < list.records.size(); ++index) {
    const BatchJob& job = list.records[index];
    if (const auto batch = rows.extract(batch_of(job)); batch && job.batch_jobs > batch.mapped()) {
      list.state.remarks.push_back(
          {list.places[index].line, fmt::format("a batch of {} has only {} of its {} jobs",
                                                job.variant, batch.mapped(), *job.batch_jobs)});
    }
  }
}

}  // namespace

ListFile<scaling::Skip> read_skips(const std::filesystem::path& file) {
  ListFile<scaling::Skip> list = read_list<SkipFields>(file);
  for (scaling::Skip& skip : list.records) {
    infer_facts(skip);
  }
  return list;
}

ListFile<scaling::Limit> read_limits(const std::filesystem::path& file) {
  return read_list<LimitFields>(file);
}

ListFile<BatchJob> read_jobs(const std::filesystem::path& file,
                             const std::vector<scaling::RunRecord>& runs) {
  ListFile<BatchJob> list = read_list<JobFields>(file);
  for (BatchJob& job : list.records) {
    job.status = job.status.empty() ? std::string(scaling::job_done) : job.status;
  }
  if (!list.records.empty() && unfinished_run(runs, list.records.back().run_id) != nullptr) {
    drop_unfinished_batch(list);
  }
  remark_on_missing_jobs(list);
  return list;
}

scaling::SettingsByTask batch_settings(const std::vector<BatchJob>& jobs,
                                       const std::vector<scaling::RunRecord>& runs,
                                       const std::filesystem::path& file) {
  RawFile rows{.path = file};
  for (const BatchJob& job : jobs) {
    rows.run_ids[job.task].insert(job.run_id);
  }
  return settings_of(rows, runs);
}

std::string skips_csv(const std::vector<scaling::Skip>& skips) {
  return header_of(SkipFields{}) + rows_of(SkipFields{}, skips);
}

}  // namespace gpubench::reporting
