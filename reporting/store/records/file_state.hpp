#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reporting/store/csv/row.hpp"
#include "reporting/store/file_error.hpp"

namespace gpubench::reporting {

inline constexpr std::string_view torn_line_remark =
    "left out the last line, which is cut short as by a killed run";

/// Something about a file that does not stop it from being read.
struct Remark {
  std::size_t line = 0;
  std::string text;
};

/// What reading any file of records finds out beside its rows.
struct FileState {
  std::optional<RowPlace> cut;  ///< Where the unfinished end of a killed run begins.
  bool appendable = false;      ///< Whether it is spelled as gpubench spells it.
  bool has_rows = false;        ///< Whole ones.
  std::vector<Remark> remarks;

  void require_rows(const std::filesystem::path& file) const {
    if (!has_rows && !cut) {
      throw FileError(file, 2, "the file has a header but no rows");
    }
  }

  /// Adds the first few remarks, each as "file:line: text".
  void add_notes(const std::filesystem::path& file, std::vector<std::string>& notes) const {
    constexpr std::size_t most = 10;
    for (std::size_t index = 0; index < remarks.size() && index < most; ++index) {
      notes.push_back(located(file, remarks[index].line, remarks[index].text));
    }
    if (remarks.size() > most) {
      notes.push_back(located(file, 0, "--verify lists more faults of this kind"));
    }
  }
};

}  // namespace gpubench::reporting
