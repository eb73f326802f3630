// hyperfine's --export-json, of a parameter scan.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "reporting/import/command_names.hpp"
#include "reporting/import/json_timings.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;
using Parameters = std::map<std::string, std::string>;

constexpr double ms_per_second = 1e3;

std::optional<double> as_number(std::string_view text) {
  double value = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && std::isfinite(value)
             ? std::optional(value)
             : std::nullopt;
}

Parameters parameters_of(const json& result) { return result.value("parameters", Parameters{}); }

/// The one numeric parameter. One that has a single value does not count beside one that varies.
std::string size_parameter(const json& results, const std::filesystem::path& file) {
  std::map<std::string, std::set<std::string>> values;
  for (const json& result : results) {
    for (const auto& [name, value] : parameters_of(result)) {
      values[name].insert(value);
    }
  }
  std::vector<std::string> numeric;
  std::vector<std::string> varying;
  for (const auto& [name, texts] : values) {
    if (std::ranges::all_of(texts,
                            [](const std::string& text) { return as_number(text).has_value(); })) {
      numeric.push_back(name);
      if (texts.size() > 1) {
        varying.push_back(name);
      }
    }
  }
  const std::vector<std::string>& candidates = varying.empty() ? numeric : varying;
  if (candidates.empty()) {
    throw FileError(file,
                    "it has no numeric parameter to take for the size; run hyperfine with "
                    "--parameter-list n 1000,2000 or --parameter-scan, and {n} in the commands");
  }
  if (candidates.size() > 1) {
    throw FileError(file,
                    fmt::format("the parameters {} are all numeric, and only one can be the size; "
                                "give only the size to --parameter-list or --parameter-scan, and "
                                "write a command for each value of the others",
                                listed(candidates)));
  }
  return candidates.front();
}

/// In seconds, and only of the runs that succeeded. A signal leaves no exit code.
std::vector<double> good_times(const json& result, std::size_t& failed) {
  const std::vector<double> times = result.contains("times")
                                        ? result.at("times").get<std::vector<double>>()
                                        : std::vector{result.at("median").get<double>()};
  const json codes = result.value("exit_codes", json::array());
  const auto is_failure = [](const json& code) { return code != 0; };
  if (codes.size() != times.size()) {
    failed = std::ranges::any_of(codes, is_failure) ? times.size() : 0;
    return failed == 0 ? times : std::vector<double>{};
  }
  std::vector<double> good;
  for (std::size_t run = 0; run < times.size(); ++run) {
    if (!is_failure(codes[run])) {
      good.push_back(times[run]);
    }
  }
  failed = times.size() - good.size();
  return good;
}

}  // namespace

void read_hyperfine(const json& document, FileTimings& timings) {
  const json& results = document.at("results").get_ref<const json::array_t&>();
  if (results.empty()) {
    return;
  }
  const std::string parameter = size_parameter(results, timings.file);
  std::vector<Command> commands;
  for (const json& result : results) {
    Command& command = commands.emplace_back(Command{
        .line = result.at("command").get<std::string>(), .parameters = parameters_of(result)});
    command.size = result.at("parameters").at(parameter).get<std::string>();
    command.parameters.erase(parameter);
  }
  const std::vector<std::string> variants = name_commands(commands, timings.file);

  std::vector<std::string> failures;
  std::vector<std::string> unmeasured;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const double size = *as_number(commands[i].size);
    if (size < 0 || size > 0x1p53 || size != std::floor(size)) {
      throw FileError(
          timings.file,
          fmt::format("{} is {}, and a size must be a whole number from 1 up; scan whole numbers",
                      parameter, commands[i].size));
    }
    const std::string name = fmt::format("\"{}\"", name_text(commands[i].line));
    std::size_t failed = 0;
    const std::vector<double> times = good_times(results[i], failed);
    if (failed > 0) {
      failures.push_back(fmt::format("{} ({} of {} runs)", name, failed, failed + times.size()));
    }
    // Without its runs of no time, a case's median would be too high.
    if (size == 0 || std::ranges::any_of(times, [](double time) {
          return time <= 0 || !std::isfinite(time * ms_per_second);
        })) {
      unmeasured.push_back(name);
      continue;
    }
    for (const double seconds : times) {
      timings.add(variants[i], static_cast<std::int64_t>(size), seconds * ms_per_second);
    }
  }
  if (!failures.empty()) {
    timings.note(fmt::format("left out the runs that failed: {}", listed(failures, 6)));
  }
  if (!unmeasured.empty()) {
    timings.note(
        fmt::format("left out {}, for a size or a time of 0; hyperfine -N can time a command that "
                    "is faster than a shell",
                    listed(unmeasured, 6)));
  }
}

}  // namespace gpubench::reporting
