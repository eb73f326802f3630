#include "reporting/store/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "reporting/store/csv/header.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/derived_versions.hpp"
#include "reporting/store/records/saved.hpp"
#include "reporting/store/verify_table.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "scaling/unfinished_runs.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using scaling::Sample;
using scaling::Study;

struct NumberedRow {
  std::int64_t run_number;
  std::size_t line;

  auto operator<=>(const NumberedRow&) const = default;
};

/// The first row of a case with this checksum.
struct ChecksumRow {
  double checksum;
  Fault where;  ///< Its cause names the variant and the machine.
};

/// By task, size and problem: across variants, machines and raw files.
using Checksums =
    std::map<std::tuple<std::string, std::int64_t, scaling::Settings>, std::vector<ChecksumRow>>;

void check_run_numbers(const std::string& file, const scaling::CaseKey& key,
                       std::vector<NumberedRow>& rows, std::vector<Fault>& faults) {
  std::sort(rows.begin(), rows.end());
  std::int64_t last = 0;
  for (const NumberedRow& row : rows) {
    if (row.run_number - 1 != last) {
      faults.push_back({file, row.line,
                        fmt::format("{} {} at size {} has run {} {}", key.task, key.variant,
                                    key.size, row.run_number,
                                    row.run_number > last ? fmt::format("but no run {}", last + 1)
                                    : last == 0           ? "where runs count from 1"
                                                          : "twice")});
    }
    last = row.run_number;
  }
}

void check_rows(const RawFile& file, const scaling::SettingsByTask& settings, Checksums& checksums,
                std::vector<Fault>& faults) {
  const std::string name = file.path.filename();
  std::map<std::pair<std::string, scaling::CaseKey>, std::vector<NumberedRow>> numbers;
  std::optional<double> last_checksum;
  const std::vector<NumberedRow>* last_case = nullptr;
  for_each_sample(file, [&](const Sample& row, std::size_t line) {
    std::vector<NumberedRow>& rows = numbers[{row.machine, {row.task, row.variant, row.size}}];
    rows.push_back({row.run_number, line});
    if (!row.valid) {
      faults.push_back({name, line,
                        fmt::format("{} {} at size {} gave an invalid result", row.task,
                                    row.variant, row.size)});
    } else if (row.checksum && (&rows != last_case || row.checksum != last_checksum)) {
      checksums[{row.task, row.size, settings.at(row.task)}].push_back(
          {*row.checksum, {name, line, fmt::format("{} on {}", row.variant, row.machine)}});
      last_case = &rows;
      last_checksum = row.checksum;
    }
  });
  for (auto& [key, rows] : numbers) {
    check_run_numbers(name, key.second, rows, faults);
  }
}

/// The median is the reference, so the odd one out gets the blame.
void check_checksums(Checksums& checksums, const scaling::FactsByTask& tasks,
                     std::vector<Fault>& faults) {
  for (auto& [problem, rows] : checksums) {
    const std::string& task = std::get<0>(problem);
    std::stable_sort(rows.begin(), rows.end(), [](const ChecksumRow& a, const ChecksumRow& b) {
      return a.checksum < b.checksum;
    });
    const ChecksumRow& median = rows[(rows.size() - 1) / 2];
    const double allowed = scaling::facts_of(tasks, task).checksum_tolerance;
    for (const ChecksumRow& row : rows) {
      if (std::abs(row.checksum - median.checksum) > allowed * std::abs(median.checksum)) {
        faults.push_back(
            {row.where.file, row.where.line,
             fmt::format("the checksum of {} at size {} is {:.12g} for {}, but {:.12g} "
                         "for {}",
                         task, std::get<1>(problem), row.checksum, row.where.cause, median.checksum,
                         median.where.cause)});
      }
    }
  }
}

void add_remarks(const std::string& file, const FileState& state, Verification& result) {
  result.files.push_back(file);
  for (const Remark& remark : state.remarks) {
    result.faults.push_back({file, remark.line, remark.text});
  }
}

void check_records(const Saved& saved, Verification& result) {
  Checksums checksums;
  scaling::FactsByTask tasks;
  for (const RawFile& file : saved.raw_files) {
    add_remarks(file.path.filename(), file.state, result);
    check_rows(file, saved.settings.at(file.dataset), checksums, result.faults);
    tasks.insert(file.tasks.begin(), file.tasks.end());
  }
  check_checksums(checksums, tasks, result.faults);
  if (saved.settings.contains(Study::Batch)) {
    add_remarks(raw_file(Study::Batch), saved.jobs.state, result);
  }
  for (std::size_t index = 0; index < saved.jobs.records.size(); ++index) {
    const scaling::BatchJob& job = saved.jobs.records[index];
    if (job.status == scaling::job_done && !job.valid) {
      result.faults.push_back(
          {raw_file(Study::Batch), saved.jobs.places[index].line,
           fmt::format("job {} of {} gave an invalid result", job.job, job.variant)});
    }
  }
  if (!saved.limits.records.empty()) {
    add_remarks(raw_file(Study::Limits), saved.limits.state, result);
  }
}

/// Versions before 2.0 did not list their files. Nor does the thesis suite, whose tables still
/// hold and have no Machine column.
bool is_from_another_version(const fs::path& file, const DerivedVersions& versions) {
  const auto listed = versions.find(file.filename().string());
  return listed != versions.end() ? listed->second.version != this_version()
                                  : has_columns(read_bytes(file), {{"Machine"}, 1}) ||
                                        is_present(file.parent_path() / run_file);
}

void check_derived(const fs::path& folder, const scaling::Results& results,
                   std::optional<int> physical_cores, Verification& result) {
  const scaling::Analysis analysis = scaling::analyse(results, physical_cores);
  if (const auto unfinished = scaling::unfinished_runs(results); !unfinished.empty()) {
    result.notes.push_back(
        located(folder, 0,
                fmt::format("the run of {} is unfinished, so these results are incomplete",
                            unfinished.back().time)));
  }
  const DerivedVersions versions = read_derived_versions(folder);
  std::set<std::string> derivable;
  for (const Table& table : tables(analysis)) {
    const std::string name = table.name() + ".csv";
    derivable.insert(name);
    if (!is_present(folder / name)) {
      continue;
    }
    if (is_from_another_version(folder / name, versions)) {
      result.not_compared.push_back(name);
    } else {
      result.files.push_back(name);
      std::ranges::copy(verify_table(folder / name, table), std::back_inserter(result.faults));
    }
  }
  if (!result.not_compared.empty()) {
    result.notes.push_back(located(
        folder, 0,
        fmt::format("not compared, since derived_versions.csv does not show that this version of "
                    "gpubench wrote them: {}. Run --recalc to bring them up to date",
                    fmt::join(result.not_compared, ", "))));
  }
  for (const DerivedFile& file : derived_files()) {
    if (is_present(folder / file.name) && !derivable.contains(file.name)) {
      result.notes.push_back(located(folder / file.name, 0, "not checked: its raw file is absent"));
    }
  }
}

}  // namespace

std::string Fault::text() const { return located(file, line, cause); }

Verification verify(const fs::path& source, std::optional<int> physical_cores) {
  Saved saved = read_saved(source);
  Verification result;
  check_records(saved, result);
  if (fs::is_directory(source)) {
    check_derived(source, to_results(std::move(saved)), physical_cores, result);
  }
  std::stable_sort(result.faults.begin(), result.faults.end(), [](const Fault& a, const Fault& b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  });
  return result;
}

}  // namespace gpubench::reporting
