#include "reporting/import/command_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>
#include <sstream>

#include "reporting/store/file_error.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using CommandWords = std::vector<std::string>;

CommandWords split_at_spaces(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Such as "gpu" or "4096". Anything longer or odder may be a key or a private name.
bool is_short_plain_word(std::string_view value) {
  constexpr std::size_t longest = 12;
  const std::size_t digits = value.find_first_of("0123456789");
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
  const bool ends_in_number = value.find_first_not_of("0123456789.", digits) == std::string::npos;
  return value.size() <= longest && ends_in_number &&
         std::ranges::all_of(value.substr(0, digits), is_letter);
}

/// Names are shared, so they keep no variable's value, and an option's only if it is plain.
CommandWords without_private_values(const CommandWords& words) {
  CommandWords kept;
  char open_quote = 0;  // Of a value that goes on in the next word.
  bool follows_option = false;
  bool has_program = false;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    const bool is_option = word.starts_with('-');
    if (open_quote == 0 && equals != std::string::npos && (is_option || !follows_option)) {
      const std::string name = word.substr(0, equals);
      const bool is_variable = !is_option && (!has_program || name != lower_case(name));
      kept.push_back(!is_variable && is_short_plain_word(word.substr(equals + 1)) ? word : name);
    } else if (open_quote == 0 && (is_option || !follows_option || is_short_plain_word(word) ||
                                   word.ends_with(".py"))) {  // As in `python -O sort.py`.
      kept.push_back(word);
      has_program = has_program || word != "env";
    }
    follows_option = is_option && equals == std::string::npos;
    for (const char letter : word) {
      if ((letter == '"' || letter == '\'') && (open_quote == 0 || open_quote == letter)) {
        open_quote = open_quote == 0 ? letter : char{0};
      }
    }
  }
  return kept;
}

/// Whether the two differ only where each has its own size.
bool differ_only_in_size(const Command& first, const Command& second) {
  // The pairs of places up to which the lines can be matched. A size of 1 may be the start of "16".
  std::set<std::pair<std::size_t, std::size_t>> open{{0, 0}};
  while (!open.empty()) {
    const auto [i, j] = open.extract(open.begin()).value();
    const std::string_view one = std::string_view(first.line).substr(i);
    const std::string_view other = std::string_view(second.line).substr(j);
    if (one.empty() && other.empty()) {
      return true;
    }
    if (!one.empty() && !other.empty() && one.front() == other.front()) {
      open.emplace(i + 1, j + 1);
    }
    if (!first.size.empty() && one.starts_with(first.size) && other.starts_with(second.size)) {
      open.emplace(i + first.size.size(), j + second.size.size());
    }
  }
  return false;
}

/// The commands of one variant.
struct Series {
  std::vector<const Command*> commands;
  std::set<std::pair<std::string, std::string>> sizes;  ///< Each with its run.

  [[nodiscard]] bool takes(const Command& command) const {
    return !sizes.contains({command.size, command.run}) &&
           commands.front()->size.empty() == command.size.empty() &&
           commands.front()->parameters == command.parameters &&
           differ_only_in_size(*commands.front(), command) &&
           differ_only_in_size(*commands.back(), command);
  }

  /// The words that are the same at every size, and what is left of the others.
  [[nodiscard]] CommandWords fixed_words() const {
    const Command& first = *commands.front();
    const auto other = std::ranges::find_if(
        commands, [&first](const Command* command) { return command->size != first.size; });
    const CommandWords others =
        other == commands.end() ? CommandWords() : split_at_spaces((*other)->line);
    CommandWords fixed;
    std::size_t place = 0;
    for (std::string& word : split_at_spaces(first.line)) {
      const bool varies =
          !first.size.empty() && (place >= others.size() || others[place++] != word);
      if (const std::size_t size = word.rfind(first.size); varies && size != std::string::npos) {
        word.erase(size, first.size.size());
        word.erase(word.find_last_not_of("_-=:./0") + 1);
      }
      if (!word.empty()) {
        fixed.push_back(word);
      }
    }
    return without_private_values(fixed);
  }
};

/// "sort_gpu" for "./sort_gpu", and "gpu" for "--gpu".
std::string bare(const std::string& word, bool without_folder) {
  const std::size_t folder = without_folder ? word.rfind('/') + 1 : 0;
  const std::size_t start = word.find_first_not_of("-./", folder);
  return start == std::string::npos ? word : word.substr(start);
}

std::string name_of(const CommandWords& words, const std::vector<CommandWords>& all,
                    bool without_folders) {
  const auto is_common = [&](const std::string& word) {
    return all.size() > 1 && std::ranges::all_of(all, [&](const CommandWords& other) {
             return std::ranges::count(other, word) >= std::ranges::count(words, word);
           });
  };
  const auto is_number = [](const std::string& word) {
    return word.find_first_not_of("0123456789.") == std::string::npos;
  };
  CommandWords own;
  for (std::size_t i = 0; i < words.size(); ++i) {
    // A number says little without the flag before it.
    const bool before_own_number =
        i + 1 < words.size() && is_number(words[i + 1]) && !is_common(words[i + 1]);
    if (!is_common(words[i]) || before_own_number) {
      own.push_back(bare(words[i], without_folders));
    }
  }
  if (own.empty()) {
    return words.empty() ? "command" : bare(words.front(), true);
  }
  return fmt::to_string(fmt::join(own, " "));
}

bool are_distinct(const CommandWords& names) {
  return std::set(names.begin(), names.end()).size() == names.size();
}

CommandWords name_series(const std::vector<Series>& series) {
  std::vector<CommandWords> all;
  std::ranges::transform(series, std::back_inserter(all), &Series::fixed_words);
  const auto names_with = [&](bool without_folders) {
    CommandWords names;
    std::ranges::transform(all, std::back_inserter(names), [&](const CommandWords& words) {
      return name_of(words, all, without_folders);
    });
    return names;
  };
  CommandWords names = names_with(true);
  if (!are_distinct(names)) {
    names = names_with(false);
  }
  // A parameter may be used only by --prepare, or be hidden by --command-name.
  if (!are_distinct(names)) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (const auto& [parameter, value] : series[i].commands.front()->parameters) {
        names[i] += is_short_plain_word(value) ? ' ' + value : "";
      }
    }
  }
  std::map<std::string, int> uses;
  for (std::string& name : names) {
    if (const int use = ++uses[name]; use > 1) {
      name += fmt::format(" ({})", use);
    }
  }
  return names;
}

/// A variable's value is not kept, so one that names a GPU may as well turn it off.
std::string telling_words(const Series& series) {
  std::string text;
  for (const std::string& word : series.fixed_words()) {
    const bool is_variable = !word.starts_with('-') &&
                             series.commands.front()->line.find(word + '=') != std::string::npos;
    if (!is_variable) {
      text += word + ' ';
    } else if (std::ranges::any_of(words_of(word), is_gpu_word)) {
      text += word + " variable ";
    }
  }
  return text;
}

}  // namespace

std::size_t place_of_value(const std::string& line, const std::string& value) {
  std::size_t place = std::string::npos;
  for (const std::string_view word : words_of(line)) {
    place = word == value ? static_cast<std::size_t>(word.data() - line.data()) : place;
  }
  return place;
}

std::vector<CommandName> name_commands(const std::vector<Command>& commands,
                                       const std::filesystem::path& file) {
  // Each command is held against each variant so far.
  constexpr std::size_t most_variants = 200;
  std::vector<Series> series;
  std::vector<std::size_t> places;
  for (const Command& command : commands) {
    const auto found =
        std::ranges::find_if(series, [&](const Series& one) { return one.takes(command); });
    if (found == series.end() && series.size() == most_variants) {
      throw FileError(
          file,
          fmt::format(
              "it is over the limit of {} commands that differ in more than their size; split it",
              most_variants));
    }
    places.push_back(found - series.begin());
    Series& own = found == series.end() ? series.emplace_back() : *found;
    own.commands.push_back(&command);
    own.sizes.emplace(command.size, command.run);
  }
  const CommandWords names = name_series(series);
  CommandWords words;
  std::ranges::transform(series, std::back_inserter(words), telling_words);
  std::vector<CommandName> variants;
  std::ranges::transform(places, std::back_inserter(variants), [&](std::size_t place) {
    return CommandName{names[place], words[place]};
  });
  return variants;
}

std::map<std::string, std::string> option_counts(const Command& command) {
  std::string line = command.line;
  std::ranges::replace(line, '=', ' ');
  std::istringstream words(line);
  std::map<std::string, std::string> counts;
  for (std::string before, word; words >> word; before = word) {
    const bool is_scanned =
        word == command.size || std::ranges::any_of(command.parameters, [&](const auto& one) {
          return one.second == word;
        });
    if (before.starts_with('-') && !is_scanned &&
        word.find_first_not_of("0123456789") == std::string::npos) {
      counts[before] = word;
    }
  }
  return counts;
}

}  // namespace gpubench::reporting
