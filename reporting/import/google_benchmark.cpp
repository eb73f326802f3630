// Google Benchmark's JSON, which is also what --export json writes.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "reporting/import/benchmark_name.hpp"
#include "reporting/import/exported_cases.hpp"
#include "reporting/import/json_table.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using nlohmann::json;

struct Repetition {
  std::string name;
  double time_ms = 0;  ///< 0 if it has none.
  std::int64_t iterations = 1;
};

bool is_aggregate(const json& entry, const std::string& name) {
  if (entry.contains("run_type")) {
    return entry.at("run_type") != "iteration";
  }
  // Before version 1.5, only the name says so.
  const std::size_t underscore = name.rfind('_');
  return underscore != std::string::npos &&
         is_among(name.substr(underscore + 1), "mean median stddev bigo rms");
}

double unit_of(const json& entry, const TimingTable& table) {
  const std::string unit = entry.value("time_unit", "ns");
  const std::optional<double> ms = milliseconds_in(unit);
  if (!ms) {
    throw FileError(
        table.file,
        fmt::format("time_unit is \"{}\", which is none of s, ms, us and ns", name_text(unit)));
  }
  return *ms;
}

std::vector<Repetition> repetitions_of(const json::array_t& entries, const TimingTable& table,
                                       LeftOutNames& left_out) {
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
      repetitions.push_back({name});
      continue;
    }
    const json& time = entry.at("real_time");
    const double ms = time.is_number() ? time.get<double>() * unit_of(entry, table) : 0;
    if (ms > 0 && std::isfinite(ms)) {
      const double iterations = std::clamp(entry.value("iterations", 1.0), 1.0, 0x1p53);
      repetitions.push_back({name, ms, static_cast<std::int64_t>(iterations)});
    } else {
      left_out["a real_time that is not a positive number"].insert(name);
      repetitions.push_back({name});
    }
  }
  for (const std::string& name : aggregated) {
    if (!repeated.contains(name)) {
      left_out
          ["only aggregates; run without --benchmark_report_aggregates_only or "
           "ReportAggregatesOnly()"]
              .insert(name);
      repetitions.push_back({name});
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

std::vector<JsonCase> benchmark_cases(const json& context,
                                      const std::vector<Repetition>& repetitions,
                                      const ImportRequest& request, TimingTable& table) {
  std::set<std::string> names;
  for (const Repetition& repetition : repetitions) {
    names.insert(repetition.name);
  }
  const BenchmarkNames split = split_names(names, request);
  if (!split.size_heading.empty()) {
    table.columns.push_back({split.size_heading, Role::Size});
  }
  const bool is_divided = divides_by_threads(context);
  bool concurrent = false;
  std::vector<JsonCase> cases;
  for (const Repetition& repetition : repetitions) {
    const BenchmarkName& name = split.names.at(repetition.name);
    JsonCase& one = cases.emplace_back(JsonCase{name.benchmark, name.arguments});
    if (repetition.time_ms > 0) {
      one.times_ms = {repetition.time_ms * (is_divided ? name.threads.value_or(1) : 1)};
    }
    one.facts.iterations = repetition.iterations;
    one.facts.facts.threads = name.threads;
    concurrent = concurrent || name.threads > 1;
  }
  if (concurrent) {
    table.note(
        fmt::format("under /threads:N, Google Benchmark runs N copies at once, so each time is "
                    "that of one copy beside the others{}",
                    is_divided ? ": N times the real_time that versions before 1.9 report" : ""));
  }
  return cases;
}

std::vector<JsonCase> exported_cases(const json& document,
                                     const std::vector<Repetition>& repetitions, TimingTable& table,
                                     LeftOutNames& left_out) {
  table.kind = TimingTable::Kind::Raw;
  table.columns = {{"size", Role::Size}, {"task", Role::Task}, {"valid", Role::Valid}};
  ExportedCases described(document, table);
  std::vector<JsonCase> cases;
  for (const Repetition& repetition : repetitions) {
    const scaling::Sample* row = described.row_of(repetition.name);
    if (row == nullptr) {
      left_out["no place in strong scaling"].insert(repetition.name);
    } else if (repetition.time_ms > 0) {
      cases.push_back(
          {row->variant,
           {{"size", std::to_string(row->size)}, {"task", row->task}, {"valid", "True"}},
           {repetition.time_ms},
           *row});
    }
  }
  for (const json& entry : document.value("left_out", json::array())) {
    left_out["no valid time"].insert(entry.at("name").get<std::string>());
  }
  return cases;
}

}  // namespace

void read_google_benchmark(const json& document, const ImportRequest& request, TimingTable& table) {
  const json context = document.value("context", json::object());
  table.host_name = context.value("host_name", "");
  LeftOutNames left_out;
  const std::vector<Repetition> repetitions =
      repetitions_of(document.at("benchmarks").get_ref<const json::array_t&>(), table, left_out);
  fill_table(table, context.value("executable", "") == "gpubench"
                        ? exported_cases(document, repetitions, table, left_out)
                        : benchmark_cases(context, repetitions, request, table));
  note_left_out(table, left_out);
}

}  // namespace gpubench::reporting
