#include "reporting/store/row_pool.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/records/codec.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Sample;

/// FNV-1a.
std::uint64_t hash_of(double time_ms) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char digit : format_number(time_ms)) {
    hash = (hash ^ static_cast<unsigned char>(digit)) * 0x100000001b3;
  }
  return hash;
}

/// `rows` is a Sample or a CaseSamples.
auto case_id(const auto& rows, const std::string& machine) {
  return std::tuple(rows.task, rows.variant, rows.size, machine);
}

bool is_made_up(const std::string& run_id) {
  return run_id.empty() || run_id.starts_with(merged_id_prefix);
}

}  // namespace

Times::Times(const std::vector<double>& times_ms) {
  for (const double time_ms : times_ms) {
    add(time_ms);
  }
}

void Times::add(double time_ms) {
  ++counts_[hash_of(time_ms)];
  ++size_;
}

bool Times::take(double time_ms) {
  const auto found = size_ == 0 ? counts_.end() : counts_.find(hash_of(time_ms));
  if (found == counts_.end()) {
    return false;
  }
  if (--found->second == 0) {
    counts_.erase(found);
  }
  --size_;
  return true;
}

std::int64_t Times::shared_with(const Times& other) const {
  std::int64_t shared = 0;
  for (const auto& [hash, count] : counts_) {
    if (const auto found = other.counts_.find(hash); found != other.counts_.end()) {
      shared += std::min(count, found->second);
    }
  }
  return shared;
}

std::string Times::made_up_id() const {
  std::uint64_t sum = 0;
  for (const auto& [hash, count] : counts_) {
    sum += (hash ^ (hash >> 29)) * static_cast<std::uint64_t>(count);
  }
  return fmt::format("{}{:016x}", merged_id_prefix, sum);
}

void RowPool::continue_after(const RawFile& file) {
  earlier_bytes_ = std::filesystem::file_size(file.path);
  for_each_sample(file, [&](const Sample& row, std::size_t /*line*/) {
    PooledCase& pooled = cases_[case_id(row, row.machine)];
    pooled.last_run_number = std::max(pooled.last_run_number, row.run_number);
    pooled.runs[row.run_id].add(row.time_ms);
    static_cast<void>(devices_.add(row.machine, row.variant, row.device));
  });
}

/// Rows with no RunId of their own are a run that is already there if one has all the times of the
/// other: a copy of a file, however it was saved, or a version with more rows.
void RowPool::match_runs(Arrivals& arrivals, const PooledCase& pooled, bool same_source) {
  std::set<std::string> matched;
  for (const auto& [run_id, arrival] : arrivals) {
    if (!run_id.empty()) {
      matched.insert(run_id);
    }
  }
  for (auto& entry : arrivals) {
    const std::string& run_id = entry.first;
    Arrival& arrival = entry.second;
    auto run = run_id.empty() ? pooled.runs.end() : pooled.runs.find(run_id);
    if (run == pooled.runs.end() && is_made_up(run_id)) {
      run = std::find_if(pooled.runs.begin(), pooled.runs.end(), [&](const auto& other) {
        return is_made_up(other.first) && !matched.contains(other.first) &&
               (same_source || arrival.times.shared_with(other.second) ==
                                   std::min(arrival.times.size(), other.second.size()));
      });
    }
    if (run == pooled.runs.end()) {
      arrival.run_id = run_id.empty() ? arrival.times.made_up_id() : run_id;
    } else {
      arrival.run_id = run->first;
      arrival.known = run->second;
      matched.insert(run->first);
    }
  }
}

std::int64_t RowPool::add(const Source& source) {
  std::map<CaseId, Arrivals> arrivals;
  source.visit([&](const Sample& row, std::size_t /*line*/) {
    Arrival& arrival = arrivals[case_id(row, row.machine)][row.run_id];
    arrival.times.add(row.time_ms);
    arrival.case_runs = is_made_up(row.run_id) ? std::nullopt : row.case_runs;
  });
  for (auto& [id, of_case] : arrivals) {
    match_runs(of_case, cases_[id], source.own_machine == std::get<3>(id));
  }

  std::int64_t repeats = 0;
  source.visit([&](const Sample& row, std::size_t line) {
    const CaseId id = case_id(row, row.machine);
    Arrival& arrival = arrivals.at(id).at(row.run_id);
    // A spreadsheet may have rounded a copy's times, but a run has only the rows that it wrote.
    const bool is_full =
        arrival.case_runs && cases_.at(id).runs[arrival.run_id].size() >=
                                 std::max(*arrival.case_runs, arrival.times.size());
    if (arrival.known.take(row.time_ms) || is_full) {
      ++repeats;
      return;
    }
    Sample added = row;
    added.run_id = arrival.run_id;
    append(std::move(added), source.path, line);
  });
  return repeats;
}

void RowPool::append(Sample row, const std::filesystem::path& path, std::size_t line) {
  if (const auto clash = devices_.add(row.machine, row.variant, row.device)) {
    throw FileError(path, line, *clash);
  }
  PooledCase& pooled = cases_.at(case_id(row, row.machine));
  row.run_number = ++pooled.last_run_number;
  pooled.runs[row.run_id].add(row.time_ms);
  ++machine_rows_[row.machine];
  append_row(csv_, SampleFields{scaling::is_weak(dataset_.study)}, row);
  if (earlier_bytes_ + csv_.size() > max_file_bytes - max_field_bytes ||
      row.run_number > static_cast<std::int64_t>(max_case_runs)) {
    throw FileError(path, line,
                    "together, the rows would be over the limit of 1 GiB a file or of 1,000,000 "
                    "runs a case");
  }
}

std::set<std::string> RowPool::machines_with(const scaling::CaseSamples& rows) const {
  const Times times(rows.times_ms);
  std::set<std::string> machines;
  for (auto pooled = cases_.lower_bound(case_id(rows, ""));
       pooled != cases_.end() && pooled->first == case_id(rows, std::get<3>(pooled->first));
       ++pooled) {
    if (std::ranges::any_of(pooled->second.runs,
                            [&](const auto& run) { return run.second == times; })) {
      machines.insert(std::get<3>(pooled->first));
    }
  }
  return machines;
}

std::int64_t RowPool::shared_rows(const scaling::CaseSamples& rows,
                                  const std::string& machine) const {
  const auto pooled = cases_.find(case_id(rows, machine));
  if (pooled == cases_.end()) {
    return 0;
  }
  const Times times(rows.times_ms);
  std::int64_t shared = 0;
  for (const auto& [run_id, run] : pooled->second.runs) {
    shared += run.shared_with(times);
  }
  return std::min(shared, times.size());
}

std::int64_t RowPool::rows_on(const std::string& machine) const {
  const auto rows = machine_rows_.find(machine);
  return rows == machine_rows_.end() ? 0 : rows->second;
}

}  // namespace gpubench::reporting
