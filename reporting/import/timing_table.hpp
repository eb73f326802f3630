#pragma once

// What every format's reader gives: rows of text under named columns. Nothing here decides what a
// column means, unless its format defines it.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/import/request.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::reporting {

struct TimingColumn {
  std::string heading;        ///< Empty if the file gives it none.
  Role role = Role::Unknown;  ///< Where the format defines it.
  std::optional<double> unit_ms;
  bool is_argument = false;  ///< Of a benchmark or a command.
};

/// The present row. How its numbers are spelled, and where it is, depend on the format.
class TimingRow {
 public:
  virtual ~TimingRow() = default;

  /// `digits` is the cell without its unit. These two fail for what is no such number.
  [[nodiscard]] virtual double number(std::size_t column, std::string_view digits) = 0;
  [[nodiscard]] virtual std::int64_t integer(std::size_t column) const = 0;
  [[noreturn]] virtual void fail(std::size_t column, std::string_view complaint) const = 0;

  std::vector<std::string_view> cells;  ///< Trimmed; empty where there is no value.
  scaling::Sample facts;                ///< All else that the format says of it.
  std::size_t line = 0;
};

struct TimingTable {
  enum class Kind : std::uint8_t {
    Plain,       ///< A person's own table.
    Raw,         ///< gpubench's raw format or its export, in which each variant is a whole time.
    Benchmarks,  ///< Another tool's, whose names are those of functions or commands.
  };
  using Visit = std::function<void(TimingRow&)>;

  std::filesystem::path file;
  Kind kind = Kind::Plain;
  std::vector<TimingColumn> columns;
  std::function<void(const Visit&)> for_each;  ///< Reads the rows again at each call.

  std::string host_name;
  bool names_have_arguments = false;
  std::map<std::string, std::string> commands;  ///< By variant, whose name is only a part of it.
  /// By variant: the whole number that each option of its command is given.
  std::map<std::string, std::map<std::string, std::string>> option_counts;
  scaling::SettingsByTask settings;
  std::vector<scaling::RunRecord> runs;  ///< Of the rows that gpubench measured, where known.
  std::vector<std::string> notes;
  /// On the lines that `for_each` passed over.
  std::shared_ptr<std::vector<std::string>> notes_of_reading =
      std::make_shared<std::vector<std::string>>();

  /// Begins with the file's name.
  void note(const std::string& text);
};

/// Tells the format from the file's contents.
[[nodiscard]] TimingTable open_table(const std::filesystem::path& file,
                                     const ImportRequest& request);

/// Each of these gets a table that has only its file.
void read_plain_table(TimingTable& table);
void read_raw_table(TimingTable& table);
void read_json_table(TimingTable& table, const ImportRequest& request);

}  // namespace gpubench::reporting
