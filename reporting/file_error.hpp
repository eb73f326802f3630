#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace gpubench::reporting {

/// Unreadable input, unwritable output, or results that must not be mixed: exit status 2.
/// `what()` is one printable line, "file:line: cause".
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& file, const std::string& cause);
  /// `line` counts from 1; 0 means the file as a whole.
  FileError(const std::filesystem::path& file, std::size_t line, const std::string& cause);
};

}  // namespace gpubench::reporting
