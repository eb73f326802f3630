#pragma once

// The names of machines in a merge, which keep apart what must not be pooled.

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reporting/store/records/saved.hpp"
#include "reporting/store/row_pool.hpp"

namespace gpubench::reporting {

using RowPools = std::map<scaling::Dataset, RowPool>;

class MergedNames {
 public:
  /// The machine's own name, unless other hardware has it.
  [[nodiscard]] std::string for_machine(const scaling::MachineRecord& machine);

  /// For an input's rows that name no machine; none if it has no such rows. They join the machine
  /// that a copy or an earlier version of the input made, and are otherwise a new one.
  [[nodiscard]] std::optional<std::string> for_input(const std::filesystem::path& input,
                                                     const Saved& saved, const RowPools& pools);

  /// One note of each kind, however many machines it is about.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  std::map<std::string, scaling::MachineRecord> machines_;  ///< By their names once merged.
  std::vector<std::string> renamings_;
  std::set<std::string> input_names_;
};

}  // namespace gpubench::reporting
