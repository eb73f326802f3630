#include "app/cli/parse.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/process/status.hpp"

namespace gpubench::app {
namespace {

/// Whether the flag goes with a mode that another selects, as --export goes with --compare.
bool joins_another_mode(const Flag& flag, const std::vector<GivenFlag>& flags) {
  return std::ranges::any_of(flags, [&flag](const GivenFlag& other) {
    const std::optional<Mode> mode = other.flag->selects;
    return mode && mode != flag.selects && flag.modes.has(*mode);
  });
}

Mode choose_mode(const std::vector<GivenFlag>& flags, std::string& chosen_by) {
  std::optional<Mode> mode;
  for (const GivenFlag& given : flags) {
    const std::optional<Mode> next = given.flag->selects;
    if (!next || next == mode || joins_another_mode(*given.flag, flags)) {
      continue;
    }
    if (mode == Mode::weak && next == Mode::granularity) {
      mode = Mode::weak_granularity;
      chosen_by += " " + given.flag->name;
    } else if (mode) {
      throw UsageError(fmt::format("{} cannot be combined with {}", chosen_by, given.flag->name));
    } else {
      mode = next;
      chosen_by = given.flag->name;
    }
  }
  return mode.value_or(Mode::strong);
}

/// Such as "; it goes with --weak-scale", for a flag that belongs to another mode.
std::string hint_for(const Flag& misplaced, const std::vector<FlagGroup>& table) {
  if (misplaced.modes.has(Mode::strong)) {
    return "";
  }
  constexpr std::size_t most_named = 2;
  std::vector<std::string_view> names;
  ModeSet named;
  for (const FlagGroup& group : table) {
    for (const Flag& flag : group.flags) {
      if (flag.selects && misplaced.modes.has(*flag.selects) && !named.has(*flag.selects) &&
          names.size() < most_named) {
        named = named | ModeSet{*flag.selects};
        names.emplace_back(flag.name);
      }
    }
  }
  return names.empty() ? "" : fmt::format("; it goes with {}", fmt::join(names, " or "));
}

/// Says which flag an error of `step` is about.
void naming_source(const GivenFlag& given, const std::function<void()>& step) {
  try {
    step();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", given.source, error.what()));
  }
}

void apply(const GivenFlag& given, Options& options) {
  if (given.flag->apply) {
    naming_source(given, [&] { given.flag->apply(options, given.values); });
  }
  options.arguments.push_back(given.flag->name);
  std::ranges::copy(given.values, std::back_inserter(options.arguments));
}

}  // namespace

bool CommandLine::has(std::string_view flag) const {
  return std::ranges::any_of(flags,
                             [flag](const GivenFlag& given) { return given.flag->name == flag; });
}

CommandLine read_command_line(const std::vector<std::string>& arguments,
                              const std::vector<FlagGroup>& table,
                              const std::optional<std::string>& default_gpu) {
  Options options;
  const bool whole_help = std::ranges::count(arguments, "--help") > 0;
  if (whole_help || std::ranges::count(arguments, "-h") > 0) {
    options.mode = Mode::help;
    options.help = whole_help ? HelpFormat::text : HelpFormat::brief;
    return {{}, options};
  }
  const std::vector<GivenFlag> flags = read_flags(arguments, table, options.notes);
  std::string chosen_by = "a strong-scaling run";
  options.mode = choose_mode(flags, chosen_by);
  for (const GivenFlag& given : flags) {
    if (!given.flag->modes.has(options.mode)) {
      throw UsageError(fmt::format("{} has no effect with {}{}", given.source, chosen_by,
                                   hint_for(*given.flag, table)));
    }
    apply(given, options);
  }
  if (options.devices.policies.size() > 1 && options.mode != Mode::batch) {
    throw UsageError("--gpu-policy: only --batch takes several policies");
  }
  for (const FlagGroup& group : table) {
    const auto gpu = std::ranges::find(group.flags, "--gpu", &Flag::name);
    if (gpu != group.flags.end() && gpu->modes.has(options.mode) && !options.devices.gpu &&
        default_gpu && !default_gpu->empty()) {
      apply({&*gpu, {*default_gpu}, "GPUBENCH_GPU"}, options);
    }
  }
  return {flags, options};
}

Options resolve_options(const CommandLine& line, const std::vector<Workload>& workloads) {
  Options options = line.options;
  for (const GivenFlag& given : line.flags) {
    if (given.flag->resolve) {
      naming_source(given, [&] { given.flag->resolve(options, given.values, workloads); });
    }
  }
  return options;
}

}  // namespace gpubench::app
