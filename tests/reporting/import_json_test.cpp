// --import of the JSON of Google Benchmark, hyperfine and pytest-benchmark, and of gpubench's own
// export.

#include <nlohmann/json.hpp>

#include "reporting/export/benchmark_json.hpp"
#include "reporting/import/series.hpp"
#include "reporting/store/csv/row_stream.hpp"
#include "tests/reporting/import_support.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using nlohmann::json;
using scaling::Sample;
using Names = std::set<std::string>;

const fs::path real_files = fs::path(GPUBENCH_FIXTURES) / "import";

std::string benchmarks(const std::vector<std::string>& names) {
  json entries = json::array();
  for (const std::string& name : names) {
    entries.push_back(
        {{"name", name}, {"run_type", "iteration"}, {"real_time", 2}, {"time_unit", "ms"}});
  }
  return json{{"benchmarks", entries}}.dump();
}

/// `{n}` in each command takes each of `sizes`, and the time in seconds is the command's number.
json scan(const std::vector<std::string>& commands,
          const std::vector<std::string>& sizes = {"1", "16"}) {
  json results = json::array();
  for (const std::string& size : sizes) {
    for (std::size_t i = 0; i < commands.size(); ++i) {
      results.push_back({{"command", replaced(commands[i], "{n}", size)},
                         {"times", {i + 1, i + 1}},
                         {"exit_codes", {0, 0}},
                         {"parameters", {{"n", size}}}});
    }
  }
  return {{"results", results}};
}

/// For names that show no side.
const ImportRequest all_on_cpu{.task = "T", .sides = {.cpu = {"t.json"}}};

/// As the reader names them, before any is asked about.
Names variants_in(const std::string& text) {
  const Scratch scratch;
  write_file(scratch / "t.json", text);
  Names names;
  for (const TimingSeries& one : TimingFile(scratch / "t.json", {}).series) {
    names.insert(one.name);
  }
  return names;
}

TEST(GoogleBenchmark, MediansAreTheToolsOwn) {
  // BM_SumCpu has no GPU beside it, so only its author knows that it is no way to sort.
  EXPECT_TRUE(says(import_error("t.json", read_file(real_files / "google_benchmark.json")),
                   "the task of BM_SumCpu_1 and BM_SumCpu_2"));
  const Timings timings =
      imported_rows(real_files / "google_benchmark.json",
                    {.task = "T", .sides = {{"BM_SortCpu", "BM_SumCpu"}, {"BM_SortCuda"}}});
  const std::map<std::string, std::string> cases{
      {"BM_SortCpu/512/repeats:3/real_time", "T BM_SortCpu 512"},
      {"BM_SortCpu/4096/repeats:3/real_time", "T BM_SortCpu 4096"},
      {"BM_SortCpu/8192/repeats:3/real_time", "T BM_SortCpu 8192"},
      {"BM_SortCuda/512/repeats:3/manual_time", "T BM_SortCuda 512"},
      {"BM_SortCuda/4096/repeats:3/manual_time", "T BM_SortCuda 4096"},
      {"BM_SumCpu/n:4096/min_time:0.002/repeats:3/threads:1", "T BM_SumCpu_1 4096"},
      {"BM_SumCpu/n:4096/min_time:0.002/repeats:3/threads:2", "T BM_SumCpu_2 4096"}};
  const std::map<std::string, double> units{{"ms", 1}, {"us", 1e-3}, {"ns", 1e-6}};
  const json file = json::parse(read_file(real_files / "google_benchmark.json"));
  Medians theirs;
  for (const json& entry : file.at("benchmarks")) {
    if (entry.value("aggregate_name", "") == "median") {
      theirs[cases.at(entry.at("run_name"))] = entry.at("real_time").get<double>() *
                                               entry.at("threads").get<double>() *
                                               units.at(entry.at("time_unit"));
    }
  }
  EXPECT_EQ(theirs.size(), cases.size());
  const Medians ours = medians_of(timings);
  for (const auto& [name, median] : theirs) {
    EXPECT_DOUBLE_EQ(ours.at(name), median) << name;
  }
  EXPECT_EQ(timings.samples.size(), 3 * cases.size());
  EXPECT_EQ(distinct(timings, &Sample::machine), Names{"vm"});
  EXPECT_TRUE(says(
      notes_of(timings),
      "BM_SortCuda/8192/repeats:3/manual_time, which has an error or a skip (\"out of memory\")"));
}

TEST(GoogleBenchmark, TheSizeIsTheArgumentThatVaries) {
  EXPECT_EQ(medians_of(imported(
                "t.json", benchmarks({"A/3/8", "A/3/16", "Fix/B/8/8", "Fix/B/16/16/iterations:5"}),
                {.task = "T", .sides = {{"A"}, {"Fix/B"}}})),
            (Medians{{"T A/3 8", 2}, {"T A/3 16", 2}, {"T Fix/B 8", 2}, {"T Fix/B 16", 2}}));
  EXPECT_EQ(variants_in(benchmarks({"A/8/real_time", "A/8/manual_time"})),
            (Names{"A/real_time", "A/manual_time"}));
  const Sample threaded =
      imported("t.json", benchmarks({"A/8/real_time/threads:4"}), all_on_cpu).samples.at(0);
  EXPECT_EQ(threaded.variant, "A");
  EXPECT_EQ(threaded.facts.threads, 4);
}

TEST(GoogleBenchmark, AnArgumentThatBothSidesHaveMayChangeTheProblem) {
  EXPECT_EQ(
      medians_of(imported("t.json", benchmarks({"cpu/n:8", "gpu/block:4/n:8", "gpu/block:9/n:8"}),
                          {.task = "T"})),
      (Medians{{"T cpu 8", 2}, {"T gpu/block:4 8", 2}, {"T gpu/block:9 8", 2}}));
  const std::string file = benchmarks({"cpu/n:8/k:1", "cpu/n:8/k:2", "gpu/n:8/k:1", "gpu/n:8/k:2"});
  EXPECT_TRUE(says(import_error("t.json", file), "what k is"));
  EXPECT_EQ(distinct(imported("t.json", file, {.task = "T", .columns = {{Role::Task, "k"}}}),
                     &Sample::task),
            (Names{"T[k=1]", "T[k=2]"}));
}

TEST(PytestBenchmark, MediansAreTheToolsOwn) {
  const Medians ours = medians_of(imported_rows(real_files / "pytest_benchmark.json"));
  const json file = json::parse(read_file(real_files / "pytest_benchmark.json"));
  EXPECT_EQ(ours.size(), 4U);
  for (const json& entry : file.at("benchmarks")) {
    const json& parameters = entry.at("params");
    EXPECT_DOUBLE_EQ(ours.at("sort test_sort/" + parameters.at("device").get<std::string>() + ' ' +
                             parameters.at("n").dump()),
                     1e3 * entry.at("stats").at("median").get<double>());
  }
}

TEST(GoogleBenchmark, ATimeOnSeveralThreadsIsWhatEachTookInEveryVersion) {
  for (const auto& [version, ms] : std::map<std::string, double>{
           {"", 16}, {"v1.8.5", 16}, {"v1.9.0", 2}, {"1.10.1", 2}, {"v2.0.0-3-gabc", 2}}) {
    json file = json::parse(benchmarks({"A/8/threads:8"}));
    file["context"]["library_version"] = version;
    EXPECT_EQ(imported("t.json", file.dump(), all_on_cpu).samples.at(0).time_ms, ms) << version;
  }
}

TEST(GoogleBenchmark, WhatHasNoSizeOrNoTimeIsLeftOutWithItsCause) {
  EXPECT_TRUE(says(import_error("t.json", benchmarks({"BM_A/real_time"})),
                   "the size, which no column has"));
  EXPECT_TRUE(says(import_error("t.json", benchmarks({"A/1/2", "A/3/5"})),
                   "which column is the size (arg1 and arg2"));
  EXPECT_TRUE(says(notes_of(imported("t.json", benchmarks({"cpu", "gpu/8"}))),
                   "left out cpu, for lack of a size"));
  const std::string one = benchmarks({"A/8"});
  for (const char* flag : {"\"skipped\":true,", "\"error_occurred\":true,"}) {
    EXPECT_TRUE(
        says(import_error("t.json", replaced(one, "\"name\"", flag + std::string("\"name\""))),
             "an error or a skip"));
  }
  for (const char* time : {":NaN", ":-Infinity", ":0", ":null"}) {
    EXPECT_TRUE(says(import_error("t.json", replaced(one, ":2", time)), "not a positive number"));
  }
  EXPECT_TRUE(says(import_error("t.json", replaced(one, "\"iteration\"",
                                                   R"("aggregate","aggregate_name":"mean")")),
                   "--benchmark_report_aggregates_only"));
  EXPECT_EQ(variants_in("\xef\xbb\xbf" + replaced(replaced(one, "A/8", "NaN[/8"), "\"name\"",
                                                  "\"cv\": NaN,\"name\"")),
            Names{"NaN["});
}

TEST(Hyperfine, MediansAreTheToolsOwnAndAFailedCommandHasNone) {
  const Timings timings = imported_rows(real_files / "hyperfine.json");
  const json file = json::parse(read_file(real_files / "hyperfine.json"));
  Medians theirs;
  for (const json& result : file.at("results")) {
    theirs["sort " + result.at("command").get<std::string>().substr(2)] =
        1e3 * result.at("median").get<double>();
  }
  EXPECT_EQ(theirs.erase("sort sort_gpu 3000"), 1U);
  EXPECT_EQ(medians_of(timings), theirs);
  EXPECT_TRUE(says(notes_of(timings), "left out \"./sort_gpu 3000\", which has failed"));
}

TEST(Hyperfine, ACountThatDiffersBetweenTheSidesIsAskedAbout) {
  const auto error = [](const std::string& cpu, const std::string& gpu) {
    json results;
    for (const std::string& command : {"./cpu -n 8 " + cpu, "./gpu -n 8 " + gpu}) {
      results.push_back({{"command", command}, {"times", {1}}, {"parameters", {{"n", "8"}}}});
    }
    return import_error("t.json", json{{"results", results}}.dump());
  };
  EXPECT_TRUE(says(error("--laps 100", "--laps=10"), "they differ in --laps"));
  EXPECT_EQ(error("--laps 10", "--laps 10"), "");
}

TEST(Hyperfine, AReferenceIsOfTheSizeThatItSpells) {
  const json results =
      json::parse(read_file(real_files / "hyperfine_reference.json")).at("results");
  const auto median = [&](int place) { return 1e3 * results.at(place).at("median").get<double>(); };
  EXPECT_EQ(medians_of(imported_rows(real_files / "hyperfine_reference.json")),
            (Medians{{"sort sort_cpu 3000", median(0)},
                     {"sort sort_gpu 1000", median(1)},
                     {"sort sort_gpu 3000", median(2)}}));
}

TEST(Hyperfine, Version2HasAUnitAndAnExitCodeInEachMeasurement) {
  const auto run = [](double seconds, int code) {
    return json{{"time_wall_clock", {{"value", seconds}, {"unit", "second"}}}, {"exit_code", code}};
  };
  const auto result = [](const std::string& command, const json& runs) {
    return json{
        {"command", command}, {"measurements", runs}, {"parameters", {{"n", {{"value", "8"}}}}}};
  };
  const json file{{"results",
                   {result("run.py 8", {run(2, 0), run(4, 0)}),
                    result("run.py --gpu 8", {run(0.001, 1), run(1, 0)})}}};
  EXPECT_EQ(medians_of(imported("t.json", file.dump(), {.task = "T"})),
            (Medians{{"T run.py 8", 3e3}, {"T gpu 8", 1e3}}));
}

TEST(Hyperfine, WhatDiffersBetweenCommandsNamesTheVariant) {
  EXPECT_EQ(
      variants_in(
          scan({"python a.py --device cpu -n {n}", "python a.py --device cuda -n {n}"}).dump()),
      (Names{"cpu", "cuda"}));
  EXPECT_EQ(variants_in(scan({"bin/prog {n}000", "bin/prog --gpu {n}000"}).dump()),
            (Names{"prog", "gpu"}));
  EXPECT_EQ(variants_in(scan({"cpu/run in_{n}.txt", "gpu/run in_{n}.txt"}).dump()),
            (Names{"cpu/run", "gpu/run"}));
  EXPECT_EQ(variants_in(scan({"cpu_{n}", "gpu_{n}"}, {"8"}).dump()), (Names{"cpu", "gpu"}));
  EXPECT_EQ(variants_in(scan({"./a --gpu {n}"}).dump()), Names{"a gpu"});
  // The sizes are also the counts of threads.
  EXPECT_EQ(medians_of(imported("t.json", scan({"a -j 1 {n}", "a -j 16 {n}"}).dump(), all_on_cpu)),
            (Medians{{"T j 1 1", 1e3}, {"T j 1 16", 1e3}, {"T j 16 1", 2e3}, {"T j 16 16", 2e3}}));
}

TEST(Hyperfine, ANameKeepsNoValueThatMayBePrivate) {
  for (const auto& [command, name] :
       std::map<std::string, std::string>{{"TOKEN=hunter run {n}", "TOKEN"},
                                          {"env pass='two words' run {n}", "env pass"},
                                          {"run --key sk-93fA1 {n}", "key"},
                                          {"run --key=93fA1 {n}", "key"},
                                          {"run --as \"two words\" {n}", "as"},
                                          {"run --data /srv/acme/payroll {n}", "data"},
                                          {"run --on=cuda mode=fp16 {n}", "on=cuda mode=fp16"},
                                          {"run -O on_gpu.py {n}", "O on_gpu.py"}}) {
    EXPECT_EQ(variants_in(scan({"run {n}", command}).dump()), (Names{"run", name})) << command;
  }
}

TEST(Hyperfine, RefusesMoreVariantsThanItsLimit) {
  std::vector<std::string> commands;
  while (commands.size() < 200) {
    commands.push_back("./run" + std::to_string(commands.size()) + "x {n}");
  }
  EXPECT_EQ(variants_in(scan(commands).dump()).size(), 200U);
  commands.emplace_back("./another {n}");
  EXPECT_TRUE(says(import_error("t.json", scan(commands).dump()), "limit of 200 commands"));
}

TEST(Hyperfine, TheSizeIsAParameterThatIsNamedLikeOneOrIsStated) {
  const std::string file = scan({"cpu {n}", "gpu {n}"}).dump();
  const std::string threads = replaced(file, "\"n\"", "\"threads\"");
  EXPECT_TRUE(says(import_error("t.json", threads), "which column is the size (threads may be"));
  EXPECT_EQ(medians_of(imported("t.json", threads, {.columns = {{Role::Size, "threads"}}})),
            medians_of(imported("t.json", file)));
  EXPECT_TRUE(says(import_error("t.json", scan({"cpu {n}"}, {"1M", "2M"}).dump()), "plain digits"));
  EXPECT_TRUE(says(import_error("t.json", scan({"cpu {n}"}, {"0.5"}).dump()), "a whole number"));
}

TEST(Hyperfine, AKilledRunAndATimeOfZeroAreNoTimes) {
  json file = scan({"a {n}", "b {n}"}, {"8"});
  file["results"][0]["times"] = {0.001, 3};
  file["results"][0]["exit_codes"] = {nullptr, 0};
  file["results"][1]["times"] = {0, 1};
  EXPECT_EQ(medians_of(imported("t.json", file.dump(), {.task = "T", .sides = {{"a"}, {"b"}}})),
            (Medians{{"T a 8", 3e3}}));
}

TEST(JsonImport, HoldsToTheLimitsAndNamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"{\"benchmarks\":\n" + std::string(100'000, '['), ":2: its nesting is over the limit of 64"},
      {benchmarks({std::string(70'000, 'a')}), "over the limit of 64 KiB"},
      {"{\"benchmarks\": [\n{\"name\": \"A/8\"},\n", "not valid JSON, as it ends too early"},
      {"{\n\"results\": [,]}", ":2: not valid JSON"},
      {"", "not valid JSON"},
      {std::string("{\0\"\0", 4), "UTF-16"},
      {"[1]", "Make it a table"},
      {R"({"benchmarks": 5})", "it is not the JSON of"},
      {R"({"results": [{"command": "a", "parameters": {"n": "1"}}]})", "'median' not found"},
      {R"({"results": []})", "it has no times"},
      {replaced(benchmarks({"A/8"}), "ms", "days"), "time_unit is \"days\""}};
  for (const auto& [text, message] : faults) {
    EXPECT_TRUE(says(import_error("t.json", text), message));
  }
  const Scratch scratch;
  write_file(scratch / "big.json", "{");
  fs::resize_file(scratch / "big.json", max_file_bytes + 1);
  EXPECT_TRUE(
      says(refusal([&] { static_cast<void>(read_timings({scratch / "big.json"}, {})); }), "1 GiB"));
}

TEST(OwnExport, ReadsBackWithOrWithoutItsDescriptions) {
  const scaling::Results results = load(fs::path(GPUBENCH_FIXTURES) / "v1");
  const json exported = json::parse(benchmark_json(results, {}));
  json release_1 = exported;
  release_1.erase("cases");
  for (const json& file : {exported, release_1}) {
    const Timings timings = imported("t.json", file.dump());
    const Medians medians = medians_of(timings);
    int checked = 0;
    for (const scaling::CaseSamples& measured : results.of(scaling::Study::Strong).cases) {
      const std::string name =
          measured.task + ' ' + measured.variant + ' ' + std::to_string(measured.size);
      ASSERT_EQ(medians.contains(name), measured.valid) << name;
      // The verdict pools a crossover search's runs of a case, and so does the import.
      if (measured.valid &&
          !exported["cases"].contains("crossover_search/" + replaced(name, " ", "/"))) {
        EXPECT_NEAR(medians.at(name) / scaling::median(measured.times_ms), 1, 1e-12) << name;
        ++checked;
      }
    }
    EXPECT_GT(checked, 0);
    EXPECT_TRUE(says(notes_of(timings), "no place in strong scaling"));
  }
}

}  // namespace
}  // namespace gpubench::reporting
