#pragma once

// The names of machines in a folder, which keep apart what must not be pooled.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reporting/store/intake/row_groups.hpp"

namespace gpubench::reporting {

class MachineNames {
 public:
  /// Takes note of what the folder holds, or is about to.
  void add(const scaling::RunRecord& run);
  void add(const RowGroup& group);
  void remove(const RowGroup& group);

  /// The name of the run's machine, with a number if other hardware has it.
  [[nodiscard]] std::string for_run(const scaling::RunRecord& run);
  /// The machine of an earlier version of the source's file, or of a copy of it.
  [[nodiscard]] std::optional<std::string> known_for(const RowGroups& input) const;
  /// A name that no machine has, after the source.
  [[nodiscard]] std::string new_for(const Source& source);

  /// Whether the group's machine has its very contents already.
  [[nodiscard]] bool has_copy_of(const RowGroup& group) const;

  /// One note of each kind, however many machines it is about.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  using Contents = std::pair<scaling::Dataset, std::uint64_t>;

  std::set<std::string> names_;
  std::map<std::string, std::vector<scaling::MachineRecord>> hardware_;
  std::map<std::string, std::set<std::string>> by_source_file_;
  std::map<Contents, std::set<std::string>> by_contents_;
  /// Versions before 2.0 made a group of each case, so these are summed by machine.
  std::map<std::pair<scaling::Dataset, std::string>, std::uint64_t> contents_with_no_source_;
  std::vector<std::string> renamings_;
  std::vector<std::string> named_after_sources_;
};

}  // namespace gpubench::reporting
