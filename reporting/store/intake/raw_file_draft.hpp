#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>

#include "reporting/store/folder_change.hpp"

namespace gpubench::reporting {

/// The new contents of a raw file. They go to the change in pieces, since they may be 1 GiB.
class RawFileDraft {
 public:
  /// `stays` is whether the file that is there counts as its earlier version.
  RawFileDraft(FolderChange& change, std::string name, const std::string& header, bool stays);

  void add(std::string_view rows);
  /// In place of the header: the first bytes of the file that is there, and a line end.
  void begin_with_stored(std::uintmax_t most_bytes);
  /// Returns whether the earlier version loses a byte. A file with no rows is not written.
  [[nodiscard]] bool finish();

 private:
  /// Whether the piece goes on as the earlier version does, as far as both reach.
  [[nodiscard]] bool continues_stored();
  void flush();

  FolderChange* change_;
  std::string name_;
  std::string piece_;
  bool has_rows_ = false;
  std::uintmax_t written_ = 0;
  std::ifstream stored_;
  std::uintmax_t stored_size_ = 0;
  bool keeps_stored_ = true;
};

}  // namespace gpubench::reporting
