#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gpubench::reporting {

/// One point of a parameter scan.
struct Command {
  std::string line;                               ///< With the parameters filled in.
  std::string size;                               ///< As it was filled in; empty if it has none.
  std::map<std::string, std::string> parameters;  ///< The others.
  std::string run;                                ///< What tells its repetitions apart.
};

struct CommandName {
  std::string variant;
  std::string words;  ///< All of the command's that could say where it runs.
};

/// The last place at which a parameter's value stands as a word of its own, or `npos`.
[[nodiscard]] std::size_t place_of_value(const std::string& line, const std::string& value);

/// The whole numbers that its options are given, by option, apart from those of the scan.
[[nodiscard]] std::map<std::string, std::string> option_counts(const Command& command);

/// The variant of each command. Those that differ only in the size are one variant, which is named
/// by the words that the others do not all have.
[[nodiscard]] std::vector<CommandName> name_commands(const std::vector<Command>& commands,
                                                     const std::filesystem::path& file);

}  // namespace gpubench::reporting
