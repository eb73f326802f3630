// hyperfine's --export-json, of versions 1 and 2.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reporting/import/command_names.hpp"
#include "reporting/import/headings.hpp"
#include "reporting/import/json_table.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;
using ValuesByParameter = std::map<std::string, std::set<std::string>>;

struct CommandRun {
  double ms = 0;
  bool failed = false;  ///< A signal leaves no exit code.
};

std::vector<CommandRun> runs_in_version_1(const json& result) {
  const std::vector<double> times = result.contains("times")
                                        ? result.at("times").get<std::vector<double>>()
                                        : std::vector{result.at("median").get<double>()};
  const json codes = result.value("exit_codes", json::array());
  const bool any_failed = std::ranges::any_of(codes, [](const json& code) { return code != 0; });
  std::vector<CommandRun> runs;
  runs.reserve(times.size());
  for (const double seconds : times) {
    runs.push_back(
        {seconds * 1e3, codes.size() == times.size() ? codes[runs.size()] != 0 : any_failed});
  }
  return runs;
}

std::vector<CommandRun> runs_in_version_2(const json& result, const TimingTable& table) {
  std::vector<CommandRun> runs;
  for (const json& measurement : result.at("measurements")) {
    const json& time = measurement.at("time_wall_clock");
    const std::string unit = time.at("unit").get<std::string>();
    const std::optional<double> unit_ms = milliseconds_in(unit);
    if (!unit_ms) {
      throw FileError(table.file, fmt::format("a time's unit is \"{}\"", name_text(unit)));
    }
    runs.push_back({time.at("value").get<double>() * *unit_ms, measurement.at("exit_code") != 0});
  }
  return runs;
}

/// Those of the runs that succeeded. Without its runs of no time, a median would be too high.
std::vector<double> good_times(const json& result, const TimingTable& table,
                               LeftOutNames& left_out) {
  const std::vector<CommandRun> runs = result.contains("measurements")
                                           ? runs_in_version_2(result, table)
                                           : runs_in_version_1(result);
  const std::string name = '"' + result.at("command").get<std::string>() + '"';
  std::vector<double> times;
  for (const CommandRun& run : runs) {
    if (!run.failed) {
      times.push_back(run.ms);
    }
  }
  if (times.size() < runs.size()) {
    left_out["failed"].insert((times.empty() ? "" : "some runs of ") + name);
  }
  if (std::ranges::any_of(times, [](double ms) { return ms <= 0 || !std::isfinite(ms); })) {
    left_out["a time of 0; hyperfine -N can time a command that is faster than a shell"].insert(
        name);
    times.clear();
  }
  return times;
}

/// Empty if that cannot be told. One that has a single value does not count beside one that varies.
std::string size_parameter(const ValuesByParameter& values, const ImportRequest& request) {
  std::vector<std::string> named;
  std::vector<std::string> varying;
  for (const auto& [name, texts] : values) {
    if (request.role_of(name) == Role::Size) {
      return name;
    }
    if (request.role_of(name) == Role::Unknown && is_size_heading(name)) {
      named.push_back(name);
      if (texts.size() > 1) {
        varying.push_back(name);
      }
    }
  }
  const std::vector<std::string>& candidates = varying.empty() ? named : varying;
  return candidates.size() == 1 ? candidates.front() : "";
}

/// The command of --reference has no parameters. It is of the scan's only size, or of the only one
/// that it spells out; otherwise of none.
std::string size_of_reference(const std::string& line, const std::set<std::string>& sizes) {
  std::set<std::string> spelled;
  for (const std::string_view word : words_of(line)) {
    if (sizes.contains(std::string(word))) {
      spelled.emplace(word);
    }
  }
  const std::set<std::string>& candidates = sizes.size() == 1 ? sizes : spelled;
  return candidates.size() == 1 ? *candidates.begin() : "";
}

Command command_of(const JsonCase& one, const std::string& size, const ImportRequest& request) {
  Command command{.line = one.name};
  for (const auto& [name, value] : one.cells) {
    const Role role = request.role_of(name);
    if (name == size) {
      command.size = value;
    } else if (role == Role::Run || role == Role::Ignored) {
      command.run += value + ' ';
      if (const std::size_t place = place_of_value(command.line, value);
          place != std::string::npos) {
        command.line.erase(place, value.size());
      }
    } else {
      command.parameters[name] = value;
    }
  }
  return command;
}

}  // namespace

void read_hyperfine(const json& document, const ImportRequest& request, TimingTable& table) {
  std::vector<JsonCase> cases;
  ValuesByParameter values;
  LeftOutNames left_out;
  for (const json& result : document.at("results")) {
    const json name = result.value("name", json());
    JsonCase& one = cases.emplace_back();
    one.name = (name.is_string() ? name : result.at("command")).get<std::string>();
    one.times_ms = good_times(result, table, left_out);
    const json parameters = result.value("parameters", json::object());
    for (const auto& [parameter, value] : parameters.items()) {
      one.cells[parameter] = (value.is_object() ? value.at("value") : value).get<std::string>();
      values[parameter].insert(one.cells[parameter]);
    }
  }
  const std::string size = size_parameter(values, request);
  std::vector<Command> commands;
  for (JsonCase& one : cases) {
    if (!size.empty() && !one.cells.contains(size)) {
      one.cells[size] = size_of_reference(one.name, values[size]);
    }
    commands.push_back(command_of(one, size, request));
  }
  const std::vector<CommandName> names = name_commands(commands, table.file);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    cases[i].name = names[i].variant;
    table.commands[names[i].variant] = names[i].words;
    table.option_counts[names[i].variant] = option_counts(commands[i]);
  }
  if (!size.empty()) {
    table.columns.push_back({size, Role::Size});
  }
  table.names_have_arguments = true;
  fill_table(table, std::move(cases));
  note_left_out(table, left_out);
}

}  // namespace gpubench::reporting
