#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "reporting/content/content.hpp"
#include "reporting/export/benchmark_json.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using Json = nlohmann::ordered_json;
using scaling::CaseSamples;
using scaling::Study;

constexpr double ns_per_ms = 1e6;

// One entry a line, each written as it is made: a million runs never stand in memory as a tree.
class JsonFile {
 public:
  explicit JsonFile(const Json& context)
      : text_(fmt::format("{{\n\"context\": {},\n\"benchmarks\": [", dump(context))) {}

  // Readers need a time in every benchmark, and would take any for a result.
  void leave_out(const std::string& name, std::string_view reason) {
    left_out_.push_back({{"name", name}, {"reason", reason}});
  }

  void describe(const std::string& name, const Json& description) {
    cases_ += fmt::format("{}\n{}: {}", cases_.empty() ? "" : ",", dump(name), dump(description));
  }

  void set_what_if(const Json& what_if) { what_if_ = ",\n\"what_if\": " + dump(what_if); }

  void add(const Json& entry) {
    text_ += text_.back() == '[' ? "\n" : ",\n";
    text_ += dump(entry);
  }

  [[nodiscard]] std::string finish() && {
    const std::string cases = cases_.empty() ? "" : fmt::format(",\n\"cases\": {{{}\n}}", cases_);
    return std::move(text_) +
           fmt::format("\n],\n\"left_out\": {}{}{}\n}}\n", dump(left_out_), cases, what_if_);
  }

 private:
  // ASCII alone, so that no control code from a name reaches a terminal.
  static std::string dump(const Json& value) {
    return value.dump(-1, ' ', true, Json::error_handler_t::replace);
  }

  std::string text_;
  std::string cases_;
  std::string what_if_;
  Json left_out_ = Json::array();
};

// "weak_scaling/node7/GameOfLife/Simd_4/512", with the study and machine only where they matter.
template <typename Row>
std::string benchmark_name(scaling::Dataset dataset, std::string_view machine, const Row& row) {
  std::string name = dataset == Study::Strong ? "" : fmt::format("{}/", study_title(dataset));
  std::replace(name.begin(), name.end(), ' ', '_');
  return fmt::format("{}{}{}{}/{}/{}", name, machine, machine.empty() ? "" : "/", row.task,
                     row.variant, row.size);
}

Json entry(const std::string& name, std::size_t index, std::size_t repetitions) {
  return {{"name", name},
          {"family_index", index},
          {"per_family_instance_index", 0},
          {"run_name", name},
          {"run_type", "iteration"},
          {"repetitions", repetitions},
          {"repetition_index", 0},
          {"threads", 1},
          {"iterations", 1}};
}

// gpubench has one clock, the wall's, and readers of this format expect both times. They also
// print whole units, hence the smallest.
void set_time(Json& entry, double ms) {
  entry["real_time"] = ms * ns_per_ms;
  entry["cpu_time"] = ms * ns_per_ms;
  entry["time_unit"] = "ns";
}

void add_runs(JsonFile& file, const std::string& name, std::size_t index,
              const CaseSamples& measured) {
  Json run = entry(name, index, measured.times_ms.size());

  for (std::size_t i = 0; i < measured.times_ms.size(); ++i) {
    run["repetition_index"] = i;
    set_time(run, measured.times_ms[i]);
    file.add(run);
  }
  const scaling::Statistics time = scaling::summarise(measured.times_ms);
  run.erase("repetition_index");
  run["run_type"] = "aggregate";
  run["aggregate_unit"] = "time";
  run["iterations"] = time.runs;
  for (const auto& [aggregate, ms] :
       {std::pair("mean", time.mean), std::pair("median", time.median),
        std::pair("stddev", time.stddev)}) {
    run["name"] = fmt::format("{}_{}", name, aggregate);
    run["aggregate_name"] = aggregate;
    set_time(run, ms);
    file.add(run);
  }
}

void add_median(JsonFile& file, const std::string& name, std::size_t index,
                const CaseSamples& measured) {
  Json run = entry(name, index, 1);
  run["iterations"] = measured.times_ms.size();
  set_time(run, scaling::median(measured.times_ms));
  file.add(run);
}

// What --import needs to read a case back, and a name cannot hold.
Json description_of(scaling::Dataset dataset, const CaseSamples& measured,
                    const scaling::SettingsByTask& settings) {
  Json description = {{"study", dataset_name(dataset)},
                      {"machine", measured.machine},
                      {"task", measured.task},
                      {"variant", measured.variant},
                      {"size", measured.size},
                      {"device_type", name_of(measured.device_type)},
                      {"device", measured.device},
                      {"run_id", measured.run_id},
                      {"family", measured.facts.family},
                      {"effort", name_of(measured.facts.effort.value_or(scaling::Effort::Unknown))},
                      {"validated", measured.validated}};
  const auto add_known = [&description](const char* key, const auto& value) {
    if (value) {
      description[key] = *value;
    }
  };
  add_known("threads", measured.facts.threads);
  add_known("devices", measured.facts.devices);
  add_known("ranks", measured.facts.ranks);
  add_known("flops", measured.problem.flops);
  add_known("bytes_in", measured.problem.bytes_in);
  add_known("bytes_out", measured.problem.bytes_out);
  add_known("resident_bytes", measured.problem.resident_bytes);
  add_known("items", measured.problem.items);
  if (!measured.phases.prepare_ms.empty()) {
    description["prepare_ms"] = scaling::median(measured.phases.prepare_ms);
  }
  if (measured.problem.precision) {
    description["precision"] = name_of(*measured.problem.precision);
  }
  if (const auto problem = settings.find(measured.task); problem != settings.end()) {
    description["settings"] = problem->second;
  }
  return description;
}

Json context_of(const scaling::Results& results) {
  Json context = {{"executable", "gpubench"}};
  if (!results.runs.empty()) {
    const scaling::RunRecord& run = results.runs.back();
    context["date"] = run.time;
    context["host_name"] = run.machine.name;
    context["num_cpus"] = run.machine.cpu.logical_cpus;
    context["cpu_model"] = run.machine.cpu.model;
    context["library_version"] = run.build.version;
    context["library_build_type"] = run.build.is_debug() ? "debug" : "release";
  }
  return context;
}

// Apart from the benchmarks, where a reader would take a ceiling for a measurement.
Json what_if_of(const scaling::Analysis& analysis) {
  const auto known = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json what_if = {{"prices_per_hour", Json::object()},
                  {"ceilings", Json::array()},
                  {"estimates", Json::array()}};
  for (const scaling::Price& price : analysis.what_if.prices) {
    what_if["prices_per_hour"][price.of] = price.per_hour;
  }
  for (const scaling::CeilingRow& row : analysis.ceilings) {
    what_if["ceilings"].push_back({{"machine", row.machine},
                                   {"task", row.task},
                                   {"size", row.size},
                                   {"best_cpu_variant", row.cpu_variant},
                                   {"best_cpu_ms", row.cpu_ms},
                                   {"card", row.card},
                                   {"least_ms", row.least.ms},
                                   {"max_speedup", row.max_speedup()},
                                   {"bound_by", name_of(row.least.bound)},
                                   {"resident_least_ms", known(row.least.resident_ms)},
                                   {"resident_max_speedup", known(row.resident_max_speedup())}});
  }
  for (const scaling::EstimateRow& row : analysis.estimates) {
    if (const scaling::Estimate* const estimate = row.estimate()) {
      what_if["estimates"].push_back({{"machine", row.machine},
                                      {"task", row.task},
                                      {"size", row.size},
                                      {"card", row.card},
                                      {"best_cpu_ms", row.cpu_ms},
                                      {"likely_ms", estimate->travelling.ms.likely},
                                      {"low_ms", estimate->travelling.ms.low},
                                      {"high_ms", estimate->travelling.ms.high},
                                      {"resident_likely_ms", estimate->resident.ms.likely},
                                      {"bound_by", name_of(estimate->travelling.bound)},
                                      {"basis", name_of(row.problem.counts.value().basis)}});
    }
  }
  return what_if;
}

std::string json_of(const scaling::Results& results, const scaling::Analysis& analysis,
                    const std::vector<std::string>& caveats, decltype(add_runs)& add_case) {
  Json context = context_of(results);
  context["caveats"] = caveats;
  JsonFile file(context);
  if (analysis.what_if != scaling::WhatIf{}) {
    file.set_what_if(what_if_of(analysis));
  }
  std::size_t index = 0;
  for (const scaling::Dataset dataset : results.datasets()) {
    const std::span<const CaseSamples> cases = results.cases_of(dataset);
    for (const CaseSamples& measured : cases) {
      const bool several = cases.front().machine != cases.back().machine;
      const std::string name = benchmark_name(dataset, several ? measured.machine : "", measured);
      if (measured.valid) {
        add_case(file, name, index++, measured);
        file.describe(name, description_of(dataset, measured, results.settings_of(dataset)));
      } else {
        file.leave_out(name, "invalid");
      }
    }
  }
  return std::move(file).finish();
}

}  // namespace

std::string benchmark_json(const scaling::Results& results, const scaling::Analysis& analysis,
                           const std::vector<std::string>& caveats) {
  return json_of(results, analysis, caveats, add_runs);
}

std::string medians_json(const scaling::Results& results, const scaling::Analysis& analysis,
                         const std::vector<std::string>& caveats) {
  return json_of(results, analysis, caveats, add_median);
}

std::string benchmark_json(const scaling::Comparison& comparison,
                           const std::vector<std::string>& caveats) {
  JsonFile file({{"executable", "gpubench"},
                 {"threshold_percent", comparison.threshold_percent},
                 {"regression", comparison.failed()},
                 {"possible_regressions", comparison.possible_regressions()},
                 {"summary", outcome_line(comparison)},
                 {"notes", comparison.notes},
                 {"caveats", caveats}});
  std::size_t index = 0;
  for (const scaling::CaseChange& change : comparison.cases) {
    const std::string name = benchmark_name(change.dataset, change.machine, change);
    if (!change.new_ms) {
      file.leave_out(name, outcome_name(change.outcome));
      continue;
    }
    Json run = entry(name, index++, 1);
    set_time(run, *change.new_ms);
    run["outcome"] = outcome_name(change.outcome);
    if (change.old_ms) {
      run["old_real_time"] = *change.old_ms * ns_per_ms;
    }
    if (change.time) {
      run["change"] = change.time->ratio - 1;
      run["change_low"] = change.time->interval.low - 1;
      run["change_high"] = change.time->interval.high - 1;
      run["corrected_p"] = change.time->p;
      run["in_turns"] = change.time->pairing != scaling::Pairing::None;
    }
    if (change.pairs_to_decide) {
      const bool by_rounds = change.time->pairing == scaling::Pairing::Rounds;
      run[by_rounds ? "runs_to_decide" : "launches_to_decide"] = *change.pairs_to_decide;
    }
    file.add(run);
  }
  return std::move(file).finish();
}

}  // namespace gpubench::reporting
