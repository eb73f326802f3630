#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gpubench::reporting {

struct Fault {
  std::string file;      ///< Its name within the folder.
  std::size_t line = 0;  ///< 0 for a row that is missing, or the file as a whole.
  std::string cause;

  /// One printable line, "file:line: cause".
  [[nodiscard]] std::string text() const;
};

struct Verification {
  std::vector<Fault> faults;
  std::vector<std::string> files;         ///< Those that were checked.
  std::vector<std::string> not_compared;  ///< Derived files that another version wrote.
  std::vector<std::string> notes;
};

/// Checks a folder or a raw file, and changes nothing. A record that cannot be read at all is a
/// FileError, as in `load`.
[[nodiscard]] Verification verify(const std::filesystem::path& source,
                                  std::optional<int> physical_cores = std::nullopt);

}  // namespace gpubench::reporting
