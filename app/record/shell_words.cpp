#include "app/record/shell_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gpubench::app {

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:@%";
  if (text.find_first_not_of(plain) == std::string::npos) {
    return text;
  }
  std::string quoted = "'";
  for (const char letter : text) {
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return quoted + '\'';
}

std::string shell_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return fmt::to_string(fmt::join(quoted, " "));
}

std::vector<std::string> flags_without(const std::vector<std::string>& words,
                                       const FlagNames& dropped) {
  std::vector<std::string> kept;
  bool is_kept = false;
  for (const std::string& word : words) {
    is_kept = word.starts_with("--") ? !dropped.contains(word) : is_kept;
    if (is_kept) {
      kept.push_back(word);
    }
  }
  return kept;
}

}  // namespace gpubench::app
