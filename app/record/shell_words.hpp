#pragma once

#include <string>
#include <vector>

namespace gpubench::app {

/// Quoted where a shell would not take it as it is.
[[nodiscard]] std::string shell_word(const std::string& text);
[[nodiscard]] std::string shell_words(const std::vector<std::string>& words);

}  // namespace gpubench::app
