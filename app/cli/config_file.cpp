#include "app/cli/config_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cerrno>
#include <fstream>

#include "app/process/status.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{1} << 20;

/// Without the byte-order mark that Notepad writes.
std::string read_text(const fs::path& file) {
  std::string text(most_bytes + 1, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(text.data(), std::ssize(text)) && !stream.eof()) {
    throw UsageError(
        fmt::format("{}: cannot read: {}", file.string(), std::generic_category().message(errno)));
  }
  text.resize(static_cast<std::size_t>(stream.gcount()));
  if (text.find('\0') != std::string::npos) {
    throw UsageError(file.string() + ": it is UTF-16 or binary; save it as UTF-8");
  }
  if (text.size() > most_bytes) {
    throw UsageError(file.string() + ": it is over the limit of 1 MiB for a config file");
  }
  return text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string place_of(const toml::source_region& region, const fs::path& file) {
  return fmt::format("{}:{}", file.string(), region.begin.line);
}

/// A number or a date as it is written, since it may be a name: the machine 550.120 is not 550.12.
std::string spelling_of(const toml::source_region& region, std::string_view text) {
  for (toml::source_index line = 1; line < region.begin.line; ++line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  for (toml::source_index column = 1; column < region.begin.column; ++column) {
    text.remove_prefix(reporting::first_character(text).bytes);
  }
  std::string spelling(text.substr(0, region.end.column - region.begin.column));
  std::erase(spelling, '_');
  return spelling;
}

void add_values(ConfigEntry& entry, const toml::node& node, std::string_view text) {
  if (const toml::array* items = node.as_array()) {
    for (const toml::node& item : *items) {
      add_values(entry, item, text);
    }
  } else if (const auto* string = node.as_string()) {
    entry.values.push_back(string->get());
  } else if (const auto* integer = node.as_integer()) {
    entry.values.push_back(std::to_string(integer->get()));
  } else if (node.is_table()) {
    throw UsageError(
        fmt::format("{}: {} is a table; write each flag at the top of the file, as in runs = 20",
                    entry.place, entry.key));
  } else {
    entry.values.push_back(spelling_of(node.source(), text));
  }
}

}  // namespace

std::vector<ConfigEntry> read_config(const fs::path& file) {
  const std::string text = read_text(file);
  std::vector<ConfigEntry> entries;
  try {
    for (const auto& [key, node] : toml::parse(text)) {
      entries.push_back({.key = std::string(key.str()), .place = place_of(node.source(), file)});
      add_values(entries.back(), node, text);
    }
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format(
        "{}: not TOML ({}). Write each key once, with text in quotes and lists in brackets, as in "
        "machine = \"box\", sizes = [64, \"2^7\"] or quick = true; a comment begins with #",
        place_of(error.source(), file), error.description()));
  }
  return entries;
}

}  // namespace gpubench::app
