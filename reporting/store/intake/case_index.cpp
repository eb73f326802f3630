#include "reporting/store/intake/case_index.hpp"

#include <algorithm>

namespace gpubench::reporting {
namespace {

void require_one_case(const RowGroup& group, const RowGroup::Case& added,
                      const scaling::CaseSamples& earlier) {
  if (const std::string_view column = earlier.conflict_with(added.rows); !column.empty()) {
    throw FileError(group.file, added.line, conflict_text(earlier, column));
  }
  // The reader allows this in gpubench's own rows, which earlier versions pooled.
  if (const auto precision = added.rows.problem.precision;
      precision && earlier.problem.precision.value_or(*precision) != *precision) {
    throw FileError(group.file, added.line, conflict_text(earlier, "Precision"));
  }
  if (const auto difference = scaling::input_difference(added.rows.problem, earlier.problem)) {
    throw FileError(group.file, added.line, other_input_text(earlier, *difference));
  }
}

}  // namespace

void CaseIndex::add_stored(RowGroup& group) {
  stored_.insert(&group);
  for (const auto& [key, stored] : group.cases) {
    Case& known = case_of(group, key);
    known.groups.push_back(&group);
    known.last_run_number = std::max(known.last_run_number, stored.rows.last_run_number);
  }
}

std::int64_t CaseIndex::add(RowGroup& group) {
  std::int64_t repeats = 0;
  for (auto added = group.cases.begin(); added != group.cases.end();) {
    const scaling::CaseKey& key = added->first;
    const std::int64_t rows = std::ssize(added->second.rows.times_ms);
    Case& known = case_of(group, key);
    const auto same_run = std::ranges::find(known.groups, group.run_id, &RowGroup::run_id);
    if (same_run != known.groups.end()) {
      const std::int64_t known_rows = std::ssize((*same_run)->cases.at(key).rows.times_ms);
      repeats += std::min(rows, known_rows);
      if (known_rows >= rows) {
        added = group.cases.erase(added);
        continue;
      }
      remove(**same_run, key);
    }
    for (const RowGroup* other : known.groups) {
      require_one_case(group, added->second, other->cases.at(key).rows);
    }
    known.groups.push_back(&group);
    ++added;
  }
  return repeats;
}

void CaseIndex::remove(RowGroup& group, const scaling::CaseKey& key) {
  Case& known = case_of(group, key);
  std::erase(known.groups, &group);
  if (stored_.contains(&group)) {
    losing_.insert(group.dataset);
    known.has_lost_rows = true;
    known.last_run_number = 0;
  }
  group.cases.erase(group.cases.find(key));
}

void CaseIndex::remove(RowGroup& group) {
  while (!group.cases.empty()) {
    remove(group, group.cases.begin()->first);
  }
}

std::set<RowGroup*> CaseIndex::earlier_versions_of(const RowGroup& group) {
  std::set<RowGroup*> versions;
  for (const auto& entry : group.cases) {
    for (RowGroup* other : case_of(group, entry.first).groups) {
      if (!group.source_file.empty() && other->source_file == group.source_file) {
        versions.insert(other);
      }
    }
  }
  return versions;
}

bool CaseIndex::shares_case_with_other_file(const RowGroup& group) const {
  return std::ranges::any_of(group.cases, [&](const auto& entry) {
    const auto known = cases_.find({group.dataset, group.machine, entry.first});
    return known != cases_.end() &&
           std::ranges::any_of(known->second.groups, [&](const RowGroup* other) {
             return !other->source_file.empty() && other->source_file != group.source_file &&
                    other->contents != group.contents;
           });
  });
}

std::int64_t CaseIndex::run_number_of(const RowGroup& group, const scaling::Sample& row) {
  Case& known = case_of(group, {row.task, row.variant, row.size});
  if (stored_.contains(&group) && !known.has_lost_rows) {
    return row.run_number;
  }
  if (known.last_run_number >= static_cast<std::int64_t>(max_case_runs)) {
    throw FileError(group.file,
                    "together, the rows would be over the limit of 1,000,000 runs a case");
  }
  return ++known.last_run_number;
}

}  // namespace gpubench::reporting
