#pragma once

// The cases that a folder is about to hold, in which each measurement counts once.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "reporting/store/intake/row_groups.hpp"

namespace gpubench::reporting {

/// A group gives up the cases that another has a better claim to. The groups outlive the index.
class CaseIndex {
 public:
  /// For the folder's own groups, which are taken as they are.
  void add_stored(RowGroup& group);
  /// Of two copies of a run's case, the one with more rows stays, or else the first. Returns how
  /// many rows count once. Rows that cannot join their case are a FileError.
  std::int64_t add(RowGroup& group);
  void remove(RowGroup& group);

  /// The groups from the same source file that have one of this group's cases.
  [[nodiscard]] std::set<RowGroup*> earlier_versions_of(const RowGroup& group);
  /// Whether other rows of someone's timings, not a copy of these, have one of this group's cases.
  [[nodiscard]] bool shares_case_with_other_file(const RowGroup& group) const;
  /// Whether rows that the folder has stored must leave that raw file.
  [[nodiscard]] bool loses_rows(scaling::Dataset dataset) const {
    return losing_.contains(dataset);
  }

  /// The run number to write for each row in turn, the stored ones first. Those keep theirs,
  /// unless their case has lost rows.
  [[nodiscard]] std::int64_t run_number_of(const RowGroup& group, const scaling::Sample& row);

 private:
  struct Case {
    std::vector<RowGroup*> groups;
    std::int64_t last_run_number = 0;
    bool has_lost_rows = false;
  };

  [[nodiscard]] Case& case_of(const RowGroup& group, const scaling::CaseKey& key) {
    return cases_[{group.dataset, group.machine, key}];
  }
  void remove(RowGroup& group, const scaling::CaseKey& key);

  std::map<std::tuple<scaling::Dataset, std::string, scaling::CaseKey>, Case> cases_;
  std::set<const RowGroup*> stored_;
  std::set<scaling::Dataset> losing_;
};

}  // namespace gpubench::reporting
