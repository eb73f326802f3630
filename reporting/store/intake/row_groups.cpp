#include "reporting/store/intake/row_groups.hpp"

#include <fmt/format.h>

#include "reporting/store/hash.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Dataset;
using scaling::Sample;

/// As a raw file spells it, so that another spelling gives the same.
std::uint64_t hash_of_timing(const Sample& row) {
  return hash_of(fmt::format("{}\n{}\n{}\n{}\n{}", row.task, row.variant, row.size,
                             format_number(row.time_ms), row.valid));
}

/// Leaves out only what the store may give a row.
std::uint64_t hash_of_columns(Sample row) {
  row.run_number = 0;
  row.run_id = row.machine = row.source_file = "";
  std::string line;
  append_row(line, SampleFields{.weak = true}, row);
  return hash_of(line);
}

}  // namespace

RowGroups::RowGroups(Source given) : source(std::move(given)) {
  for (const scaling::RunRecord& run : source.runs) {
    recorded_runs_.insert(run.id);
  }
  for (const auto& entry : source.rows) {
    entry.second.for_each(
        [&](const Sample& row, std::size_t line) { add(entry.first, row, line); });
  }
}

const RowGroup& RowGroups::of(Dataset dataset, const Sample& row) const {
  const auto place = places_.find(key_of(dataset, row));
  if (place == places_.end()) {
    throw FileError(source.rows.at(dataset).file, "it changed while gpubench was reading it");
  }
  return groups[place->second];
}

/// Versions before 2.0 stored no source file, but made an id for each case from its times.
bool RowGroups::is_known_by_contents(const Sample& row) const {
  const bool has_id_of_case = row.source_file.empty() && row.run_id.starts_with(merged_id_prefix);
  return row.run_id.empty() ||
         (row.foreign == true && !has_id_of_case && !recorded_runs_.contains(row.run_id));
}

/// A person's own RunId column may hold anything, such as the number of a repetition.
RowGroups::Key<std::string_view> RowGroups::key_of(Dataset dataset, const Sample& row) const {
  const bool has_own_id = row.source_file.empty() && is_known_by_contents(row);
  return {dataset, row.machine, has_own_id ? std::string_view() : row.run_id, row.source_file};
}

void RowGroups::add(Dataset dataset, const Sample& row, std::size_t line) {
  const std::filesystem::path& file = source.rows.at(dataset).file;
  const auto key = key_of(dataset, row);
  auto place = places_.find(key);
  if (place == places_.end()) {
    place = places_.emplace(key, groups.size()).first;
    groups.push_back({.dataset = dataset,
                      .file = file,
                      .machine = row.machine,
                      .run_id = row.run_id,
                      .source_file = row.source_file,
                      .has_record = recorded_runs_.contains(row.run_id),
                      .is_known_by_contents = is_known_by_contents(row)});
  }
  RowGroup& group = groups[place->second];
  if (row.foreign == true || row.run_id.empty()) {
    group.times += hash_of(fmt::format("{}\n{}", row.size, format_number(row.time_ms)));
    group.contents += hash_of_timing(row);
    group.all_columns += hash_of_columns(row);
  }
  if (const auto clash = devices_[dataset].add(row.machine, row.variant, row.device)) {
    throw FileError(file, line, *clash);
  }
  const auto [found, is_new] = group.cases.try_emplace({row.task, row.variant, row.size});
  scaling::CaseSamples& rows = found->second.rows;
  if (is_new) {
    found->second = {scaling::CaseSamples::named_after(row), line};
  } else if (const std::string_view column = rows.conflict_with(row); !column.empty()) {
    throw FileError(file, line, conflict_text(rows, column));
  }
  rows.add(row);
}

}  // namespace gpubench::reporting
