#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/options.hpp"
#include "app/model/values.hpp"
#include "app/process/status.hpp"

namespace gpubench::app {

using Values = std::vector<std::string>;
using Paths = std::vector<std::filesystem::path>;

inline std::string not_empty(const std::string& text) {
  if (text.empty()) {
    throw UsageError("the value is empty");
  }
  return text;
}

enum class Arity : std::uint8_t { none, optional, one, two, many };

/// One line of the table that the parser, --help, the manual page and completion all read.
struct Flag {
  std::string name;
  std::string value_name;  ///< Empty for a switch.
  std::string help;
  ModeSet modes;  ///< Where it has an effect.
  std::function<void(Options&, const Values&)> apply;
  Arity arity = Arity::none;
  std::optional<Mode> selects;
  std::vector<std::string_view> choices;  ///< For completion.
  /// In place of `apply`, where the values depend on which workloads there are.
  std::function<void(Options&, const Values&, const std::vector<Workload>&)> resolve;

  [[nodiscard]] Flag selecting(Mode mode) && {
    selects = mode;
    modes = modes | ModeSet{mode};
    return std::move(*this);
  }
  [[nodiscard]] Flag offering(std::vector<std::string_view> words) && {
    choices = std::move(words);
    return std::move(*this);
  }
};

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

[[nodiscard]] inline Flag switch_flag(std::string name, std::string help, ModeSet modes,
                                      std::function<void(Options&)> apply = nullptr) {
  return {std::move(name), "", std::move(help), modes,
          [apply = std::move(apply)](Options& options, const Values&) {
            if (apply) {
              apply(options);
            }
          }};
}

[[nodiscard]] inline Flag value_flag(std::string name, std::string value_name, std::string help,
                                     ModeSet modes,
                                     std::function<void(Options&, const std::string&)> apply) {
  return {std::move(name),
          std::move(value_name),
          std::move(help),
          modes,
          [apply = std::move(apply)](Options& options, const Values& values) {
            apply(options, values.back());
          },
          Arity::one};
}

/// `apply` gets the items of a comma-separated list.
[[nodiscard]] inline Flag list_flag(std::string name, std::string help, ModeSet modes,
                                    std::function<void(Options&, const Values&)> apply) {
  return {std::move(name),
          "LIST",
          std::move(help),
          modes,
          [apply = std::move(apply)](Options& options, const Values& values) {
            apply(options, split_list(values));
          },
          Arity::many};
}

/// A list whose items can be understood only once the files of --workload are loaded.
[[nodiscard]] inline Flag workload_list_flag(std::string name, std::string help, ModeSet modes,
                                             decltype(Flag::resolve) resolve) {
  Flag flag{std::move(name), "LIST", std::move(help), modes, nullptr, Arity::many};
  flag.resolve = [resolve = std::move(resolve)](Options& options, const Values& values,
                                                const std::vector<Workload>& workloads) {
    resolve(options, split_list(values), workloads);
  };
  return flag;
}

/// Takes several paths, at once or by being repeated. A comma is part of a path.
[[nodiscard]] inline Flag paths_flag(
    std::string name, std::string value_name, std::string help, ModeSet modes,
    std::function<void(Options&, std::vector<std::filesystem::path>)> apply) {
  return {std::move(name),
          std::move(value_name),
          std::move(help),
          modes,
          [apply = std::move(apply)](Options& options, const Values& values) {
            Paths paths;
            std::ranges::transform(values, std::back_inserter(paths), not_empty);
            apply(options, paths);
          },
          Arity::many};
}

/// Each item parsed, in order, without repeats.
template <typename Parse>
[[nodiscard]] auto parse_each(const Values& items, Parse parse) {
  std::vector<decltype(parse(items.front()))> values;
  for (const std::string& item : items) {
    if (const auto value = parse(item); std::ranges::count(values, value) == 0) {
      values.push_back(value);
    }
  }
  return values;
}

template <typename Value>
[[nodiscard]] std::vector<Value> parse_choices(const Values& items, const Choices<Value>& choices) {
  return parse_each(items, [&](const std::string& item) { return parse_choice(item, choices); });
}

}  // namespace gpubench::app
