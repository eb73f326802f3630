#pragma once

// A series is one variant's times in one file: a column of a wide table, or the rows of a long one
// that have the same names.

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "reporting/import/column_roles.hpp"

namespace gpubench::reporting {

struct TimingSeries {
  // As the file has them.
  std::size_t time = 0;  ///< Its place in `ColumnRoles::times`.
  std::string label;     ///< Its name without any argument.
  std::vector<std::string> name_cells;
  std::map<std::size_t, std::string> arguments;  ///< By column.
  std::string stated_task;
  std::string task_settings;  ///< "dtype=float32"
  std::string machine;
  std::string device;
  std::optional<int> threads;
  std::optional<scaling::DeviceType> stated_side;
  std::string first_time;  ///< Empty if it has no time at any size.

  // As they are decided.
  std::string name;
  std::string family;       ///< Where the name ends in a count of threads.
  std::string name_suffix;  ///< Its device or its side, where another series has the same name.
  std::string task;
  std::optional<scaling::Precision> precision;  ///< Where the name has one.
  std::optional<scaling::DeviceType> side;
  bool has_side_of_file = false;
  bool is_named = false;  ///< By an item of a list that names no other.
  bool is_cpu_by_default = false;
  bool is_left_out = false;
  bool is_unclear = false;

  [[nodiscard]] bool competes() const { return !is_left_out && !first_time.empty(); }
};

/// One file on its way to becoming rows.
class TimingFile {
 public:
  TimingFile(const std::filesystem::path& file, const ImportRequest& request);

  /// The place of the row's first series. It has one for each of `roles.times`, in their order.
  [[nodiscard]] std::size_t first_series_of(const TimingRow& row) const;
  /// Whether its headings name the variants.
  [[nodiscard]] bool is_wide() const;
  [[nodiscard]] const std::string& heading_of(const TimingSeries& one) const {
    return roles.times[one.time].heading;
  }
  /// About these series, which the lists of variants settle.
  void ask_about(const std::vector<TimingSeries*>& doubted, std::string_view before,
                 std::string_view after);

  TimingTable table;
  ColumnRoles roles;
  std::vector<TimingSeries> series;

 private:
  void collect_series(const ImportRequest& request);
  void add_series_of(const TimingRow& row, const ImportRequest& request);
  void name_series();
  [[nodiscard]] std::string key_of(const TimingRow& row) const;

  std::vector<std::size_t> key_columns_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace gpubench::reporting
