#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "reporting/import/timing_table.hpp"

namespace gpubench::reporting {

/// What gpubench's own JSON export says of each case, besides its times: in its "cases", or in
/// release 1's, which has none, by the case's name.
class ExportedCases {
 public:
  /// Adds the problem of each task that is read to `table`.
  ExportedCases(const nlohmann::json& document, TimingTable& table)
      : document_(document), table_(table) {}

  /// A row without its time. Null for a case of a study that gives no verdict.
  [[nodiscard]] const scaling::Sample* row_of(const std::string& name);

 private:
  [[nodiscard]] std::optional<scaling::Sample> described(const nlohmann::json& description);

  const nlohmann::json& document_;
  TimingTable& table_;
  std::map<std::string, std::optional<scaling::Sample>> rows_;
};

}  // namespace gpubench::reporting
