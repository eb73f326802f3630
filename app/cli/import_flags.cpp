#include "app/cli/import_flags.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/import/question.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

void require_files(const Options& options) {
  if (options.mode == Mode::recalc && options.study.gpu_results.empty()) {
    throw UsageError("it has no effect without --import or --gpu-results");
  }
}

/// A command that gpubench printed must not run until the person has decided.
void require_chosen(std::string_view value) {
  if (value == reporting::placeholder ||
      value.ends_with(fmt::format(":{}", reporting::placeholder))) {
    throw UsageError(fmt::format("put your answer in place of {}", reporting::placeholder));
  }
}

void set_columns(Options& options, const Values& items) {
  require_files(options);
  for (const std::string& item : items) {
    const std::size_t equals = std::min(item.find('='), item.size());
    const std::string_view name = reporting::trimmed(std::string_view(item).substr(0, equals));
    const std::string heading(reporting::trimmed(item.substr(std::min(equals + 1, item.size()))));
    require_chosen(name);
    require_chosen(heading);
    const std::optional<reporting::Role> role = reporting::role_named(name);
    if (!role || heading.empty()) {
      throw UsageError(
          fmt::format("'{}' is not ROLE=HEADING, with a role of size, variant, time, task, run, "
                      "valid or ignore",
                      item));
    }
    options.import.columns.push_back({*role, heading});
  }
}

void set_list(std::vector<std::string>& list, const Values& items,
              const std::vector<std::string>& other) {
  for (const std::string& item : items) {
    require_chosen(item);
    if (std::ranges::count(other, item) > 0) {
      throw UsageError(fmt::format("{} is in both sides' lists", item));
    }
  }
  list = items;
}

void set_task(Options& options, const std::string& name) {
  require_files(options);
  options.import.task = not_empty(name);
}

void set_unit(Options& options, const std::string& unit) {
  require_files(options);
  require_chosen(unit);
  options.import.unit_ms = reporting::milliseconds_in(unit);
  if (!options.import.unit_ms) {
    throw UsageError(fmt::format("'{}' is not one of hours, minutes, s, ms, us, ns", unit));
  }
}

}  // namespace

FlagGroup import_flags() {
  using enum Mode;
  constexpr ModeSet reading{import_timings, gpu_results, recalc};
  return {
      "Timings from elsewhere",
      {paths_flag(
           "--import", "FILE...",
           "Judge a table of times, or the JSON of Google Benchmark, hyperfine or pytest-benchmark",
           {}, [](Options& o, Paths v) { o.saved.inputs = std::move(v); })
           .selecting(import_timings),
       paths_flag("--gpu-results", "PATH...",
                  "Judge this CPU, or with --recalc the folder's, against the GPU rows of "
                  "such files or of results folders",
                  {recalc}, [](Options& o, Paths v) { o.study.gpu_results = std::move(v); })
           .selecting(gpu_results),
       value_flag("--task", "NAME", "The task of a file that names none", reading, set_task),
       value_flag("--unit", "UNIT", "hours, minutes, s, ms, us or ns: of times that have none",
                  reading, set_unit)
           .offering({"hours", "minutes", "s", "ms", "us", "ns"}),
       list_flag(
           "--cpu-variants",
           "The CPU's variants, by name, heading or file. With both lists, all else is left out",
           reading | ModeSet{merge},
           [](Options& o, const Values& v) {
             set_list(o.import.sides.cpu, v, o.import.sides.gpu);
           }),
       list_flag("--gpu-variants",
                 "The GPU's; a+b adds columns. Alone, it makes the other times the CPU's",
                 reading | ModeSet{merge},
                 [](Options& o, const Values& v) {
                   set_list(o.import.sides.gpu, v, o.import.sides.cpu);
                 }),
       list_flag("--columns", "ROLE=HEADING, for size, variant, time, task, run, valid or ignore",
                 reading, set_columns)}};
}

}  // namespace gpubench::app
