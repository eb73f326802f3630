#include "reporting/import/timing_table.hpp"

#include "reporting/store/csv/header.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;

bool is_json(const fs::path& file, std::string_view head) {
  constexpr std::string_view blanks = " \t\r\n";
  std::size_t first = head.find_first_not_of(blanks);
  if (first != std::string_view::npos && head[first] == '[') {
    first = head.find_first_not_of(blanks, first + 1);  // Or a title such as "[INFO]".
  }
  return equal_ignoring_case(file.extension().string(), ".json") ||
         (first != std::string_view::npos && head[first] == '{');
}

/// A zip archive, as .xlsx and .ods are, or the container of an .xls.
bool is_workbook(std::string_view head) {
  return head.starts_with("PK\x03\x04") || head.starts_with("\xd0\xcf\x11\xe0");
}

}  // namespace

void TimingTable::note(const std::string& text) { notes.push_back(located(file, 0, text)); }

TimingTable open_table(const fs::path& file, const ImportRequest& request) {
  std::error_code error;
  if (const fs::file_status status = fs::status(file, error); !fs::is_regular_file(status)) {
    throw FileError(file, fs::is_directory(status)
                              ? "it is a folder; name its files, or use --merge"
                          : fs::exists(status) ? "it is not a regular file; save it as one"
                                               : "no such file or folder");
  }
  std::string head = read_bytes(file, std::size_t{64} * 1024);
  head.erase(0, head.starts_with(utf8_bom) ? utf8_bom.size() : 0);
  if (is_workbook(head)) {
    throw FileError(file,
                    "it is a workbook or an archive; save the sheet that has the times as \"CSV "
                    "UTF-8\", and import that");
  }
  TimingTable table{.file = file};
  if (is_json(file, head)) {
    read_json_table(table, request);
  } else if (has_columns(head, {{"Variant", "InputSize", "TimeMs"}, 3})) {
    read_raw_table(table);
  } else {
    read_plain_table(table);
  }
  return table;
}

}  // namespace gpubench::reporting
