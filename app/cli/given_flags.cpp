#include "app/cli/given_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// App.hpp needs the other two to link.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <list>

#include "app/cli/config_file.hpp"
#include "app/process/status.hpp"

namespace gpubench::app {
namespace {

/// Where the parser puts what it finds for one flag.
struct Slot {
  GivenFlag given;
  bool switched_on = false;
  CLI::Option* option = nullptr;
  bool typed = false;
};

void declare(CLI::App& parser, Slot& slot) {
  const Flag& flag = *slot.given.flag;
  if (flag.arity == Arity::none) {
    slot.option = parser.add_flag(flag.name, slot.switched_on);
    return;
  }
  slot.option = parser.add_option(flag.name, slot.given.values);
  slot.option->type_name(flag.value_name);
  if (flag.arity == Arity::one) {
    slot.option->expected(1)->allow_extra_args(false)->take_all();
  } else if (flag.arity == Arity::optional) {
    slot.option->expected(0, 1)->allow_extra_args(false);
  } else if (flag.arity == Arity::two) {
    slot.option->expected(2)->allow_extra_args(false);
  }
}

void read_typed(CLI::App& parser, const std::vector<std::string>& arguments) {
  try {
    parser.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (const Values extras = parser.remaining(); !extras.empty()) {
    throw UsageError(fmt::format("unknown {} '{}'; --help lists the flags",
                                 extras.front().starts_with('-') ? "flag" : "argument",
                                 extras.front()));
  }
}

auto find_slot(std::list<Slot>& slots, const std::string& name) {
  return std::ranges::find(slots, normalise_token(name),
                           [](const Slot& slot) { return normalise_token(slot.given.flag->name); });
}

void fill(Slot& slot, const ConfigEntry& entry, const std::string& source) {
  slot.given.source = source;
  if (slot.given.flag->arity == Arity::none && entry.values.size() != 1) {
    throw UsageError(source + ": it takes true or false");
  }
  try {
    slot.option->add_result(entry.values);
    if (!entry.values.empty()) {
      slot.option->run_callback();
    }
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}: {}", source, error.what()));
  }
}

void add_config(std::list<Slot>& slots, const std::string& file, std::vector<std::string>& notes) {
  for (const ConfigEntry& entry : read_config(file)) {
    const std::string source = fmt::format("{}: {}", entry.place, entry.key);
    const auto slot = find_slot(slots, entry.key.starts_with("--") ? entry.key : "--" + entry.key);
    if (slot == slots.end() || slot->given.flag->name == "--config") {
      throw UsageError(source + ": no such key; the keys are the other flags' names");
    }
    if (slot->option->empty()) {
      fill(*slot, entry, source);
    } else if (!slot->typed) {
      notes.push_back(
          fmt::format("{}: {} is set again, and the first counts", entry.place, entry.key));
    }
  }
}

void keep_last_value(GivenFlag& given, std::vector<std::string>& notes) {
  if (given.flag->arity != Arity::one || given.values.size() < 2) {
    return;
  }
  const std::string last = given.values.back();
  if (std::ranges::count(given.values, last) < std::ssize(given.values)) {
    notes.push_back(fmt::format("{} takes one value, so of '{}' the last counts", given.flag->name,
                                fmt::join(given.values, "', '")));
  }
  given.values = {last};
}

}  // namespace

std::vector<GivenFlag> read_flags(const std::vector<std::string>& arguments,
                                  const std::vector<FlagGroup>& table,
                                  std::vector<std::string>& notes) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::list<Slot> slots;
  for (const FlagGroup& group : table) {
    for (const Flag& flag : group.flags) {
      declare(parser, slots.emplace_back(Slot{.given = {.flag = &flag, .source = flag.name}}));
    }
  }
  read_typed(parser, arguments);
  for (Slot& slot : slots) {
    slot.typed = !slot.option->empty();
  }
  // Its entries take its place, so that a resumed run does not need the file.
  GivenFlag& config = find_slot(slots, "--config")->given;
  keep_last_value(config, notes);
  for (const std::string& file : std::exchange(config.values, {})) {
    if (!file.empty()) {
      add_config(slots, file, notes);
    }
  }
  std::vector<GivenFlag> flags;
  for (Slot& slot : slots) {
    if (slot.given.flag->arity == Arity::optional && slot.typed) {
      slot.given.values.resize(1);
    }
    if (slot.switched_on || !slot.given.values.empty()) {
      keep_last_value(flags.emplace_back(slot.given), notes);
    }
  }
  return flags;
}

}  // namespace gpubench::app
