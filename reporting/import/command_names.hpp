#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gpubench::reporting {

/// One point of a parameter scan.
struct Command {
  std::string line;                               ///< With the parameters filled in.
  std::string size;                               ///< As it was filled in.
  std::map<std::string, std::string> parameters;  ///< The others.
};

/// The variant of each command. Those that differ only in the size are one variant, which is named
/// by the words that the others do not all have.
[[nodiscard]] std::vector<std::string> name_commands(const std::vector<Command>& commands,
                                                     const std::filesystem::path& file);

}  // namespace gpubench::reporting
