#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench::app {

/// Quoted where a shell would not take it as it is.
[[nodiscard]] std::string shell_word(const std::string& text);
[[nodiscard]] std::string shell_words(const std::vector<std::string>& words);

using FlagNames = std::set<std::string_view>;

/// A command line's flags and their values, apart from `dropped`. Each must be a word of its own.
[[nodiscard]] std::vector<std::string> flags_without(const std::vector<std::string>& words,
                                                     const FlagNames& dropped);

}  // namespace gpubench::app
