#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace gpubench::host {

/// The first word of a file in /proc or /sys; nothing when the file is missing or holds no T.
template <class T>
[[nodiscard]] std::optional<T> read_value(const std::filesystem::path& path) {
  std::ifstream file(path);
  T value{};
  return file >> value ? std::optional(value) : std::nullopt;
}

/// The word after `key`, in a file of "key value" lines.
template <class T>
[[nodiscard]] std::optional<T> read_field(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  T value{};
  for (std::string word; file >> word;) {
    if (word == key && file >> value) {
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace gpubench::host
