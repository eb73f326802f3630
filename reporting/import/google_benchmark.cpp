// Google Benchmark's JSON, which is also what --export json writes.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "reporting/import/benchmark_name.hpp"
#include "reporting/import/exported_cases.hpp"
#include "reporting/import/json_timings.hpp"
#include "reporting/import/name_words.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;

/// One repetition that has a time.
struct Repetition {
  std::string name;
  double time_ms = 0;
  std::int64_t iterations = 1;
};

/// The names that were left out, for each reason.
using LeftOut = std::map<std::string, std::set<std::string>>;

bool is_aggregate(const json& entry, const std::string& name) {
  if (entry.contains("run_type")) {
    return entry.at("run_type") != "iteration";
  }
  // Before version 1.5, only the name says so.
  const std::size_t underscore = name.rfind('_');
  return underscore != std::string::npos &&
         is_among(name.substr(underscore + 1), "mean median stddev bigo rms");
}

double unit_of(const json& entry, const FileTimings& timings) {
  const std::string unit = entry.value("time_unit", "ns");
  const std::optional<double> ms = milliseconds_in(unit);
  if (!ms) {
    throw FileError(
        timings.file,
        fmt::format("time_unit is \"{}\", which is none of s, ms, us and ns", name_text(unit)));
  }
  return *ms;
}

std::vector<Repetition> repetitions_of(const json::array_t& entries, const FileTimings& timings,
                                       LeftOut& left_out) {
  std::vector<Repetition> repetitions;
  std::set<std::string> repeated;
  std::set<std::string> aggregated;
  for (const json& entry : entries) {
    const std::string name = entry.at("name").get<std::string>();
    if (is_aggregate(entry, name)) {
      if (entry.value("aggregate_name", "") == "mean") {
        aggregated.insert(entry.value("run_name", name));
      }
      continue;
    }
    repeated.insert(name);
    if (entry.value("error_occurred", false) || entry.value("skipped", false)) {
      const std::string message = entry.value("error_message", entry.value("skip_message", ""));
      left_out[fmt::format("an error or a skip (\"{}\")", name_text(message))].insert(name);
      continue;
    }
    const json& time = entry.at("real_time");
    const double ms = time.is_number() ? time.get<double>() * unit_of(entry, timings) : 0;
    if (ms > 0 && std::isfinite(ms)) {
      const double iterations = std::clamp(entry.value("iterations", 1.0), 1.0, 0x1p53);
      repetitions.push_back({name, ms, static_cast<std::int64_t>(iterations)});
    } else {
      left_out["a real_time that is not a positive number"].insert(name);
    }
  }
  for (const std::string& name : aggregated) {
    if (!repeated.contains(name)) {
      left_out
          ["only aggregates; run without --benchmark_report_aggregates_only or "
           "ReportAggregatesOnly()"]
              .insert(name);
    }
  }
  return repetitions;
}

/// Before version 1.9, a time under /threads:N is an Nth of what each thread took. Versions before
/// 1.8.4 do not state themselves.
bool divides_by_threads(const json& context) {
  std::istringstream version(context.value("library_version", ""));
  version.ignore(version.peek() == 'v' ? 1 : 0);
  std::pair number(0, 0);
  char dot = 0;
  version >> number.first >> dot >> number.second;
  return number < std::pair(1, 9);
}

void add_benchmarks(const json& context, const std::vector<Repetition>& repetitions,
                    FileTimings& timings, LeftOut& left_out) {
  std::set<std::string> names;
  for (const Repetition& repetition : repetitions) {
    names.insert(repetition.name);
  }
  const std::map<std::string, BenchmarkCase> cases = cases_named(names);
  const bool is_divided = divides_by_threads(context);
  bool concurrent = false;
  for (const Repetition& repetition : repetitions) {
    const BenchmarkCase& found = cases.at(repetition.name);
    if (!found.problem.empty()) {
      left_out[found.problem].insert(repetition.name);
      continue;
    }
    scaling::Sample& sample = timings.add(found.variant, found.size, repetition.time_ms);
    sample.time_ms *= is_divided ? found.threads.value_or(1) : 1;
    sample.iterations = repetition.iterations;
    sample.facts = {.family = found.family, .threads = found.threads};
    concurrent = concurrent || found.threads > 1;
  }
  if (concurrent) {
    timings.note(
        fmt::format("under /threads:N, Google Benchmark runs N copies at once, so each time is "
                    "that of one copy "
                    "beside the others{}",
                    is_divided ? ": N times the real_time that versions before 1.9 report" : ""));
  }
}

void add_exported(const json& document, const std::vector<Repetition>& repetitions,
                  FileTimings& timings, LeftOut& left_out) {
  ExportedCases cases(document, timings);
  for (const Repetition& repetition : repetitions) {
    if (const scaling::Sample* row = cases.row_of(repetition.name)) {
      timings.samples.emplace_back(*row).time_ms = repetition.time_ms;
    } else {
      left_out["no place in strong scaling"].insert(repetition.name);
    }
  }
  for (const json& entry : document.value("left_out", json::array())) {
    left_out["no valid time"].insert(entry.at("name").get<std::string>());
  }
}

}  // namespace

void read_google_benchmark(const json& document, FileTimings& timings) {
  const json context = document.value("context", json::object());
  timings.host_name = context.value("host_name", "");
  LeftOut left_out;
  const std::vector<Repetition> repetitions =
      repetitions_of(document.at("benchmarks").get_ref<const json::array_t&>(), timings, left_out);
  if (context.value("executable", "") == "gpubench") {
    add_exported(document, repetitions, timings, left_out);
  } else {
    add_benchmarks(context, repetitions, timings, left_out);
  }
  for (const auto& [reason, names] : left_out) {
    std::vector<std::string> shown;
    std::ranges::transform(names, std::back_inserter(shown), name_text);
    timings.note(fmt::format("left out {}, which {} {}", listed(shown),
                             shown.size() == 1 ? "has" : "have", reason));
  }
}

}  // namespace gpubench::reporting
