// An import of a large file, up to the derived CSVs.

#include <fmt/format.h>

#include <fstream>

#include "reporting/import/timings.hpp"
#include "reporting/store/derived.hpp"
#include "reporting/store/results_folder.hpp"
#include "tests/perf/child_cost.hpp"

namespace gpubench::perf {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t sizes = 1000;

void write_long_table(std::ostream& stream, std::int64_t rows) {
  stream << "backend,n,time_s\n";
  for (std::int64_t row = 0; row < rows; ++row) {
    stream << fmt::format("{},{},0.{}\n", row % 2 == 0 ? "cpu" : "gpu", 1 + row / 2 % sizes,
                          1000 + row % 977);
  }
}

void write_wide_table(std::ostream& stream, std::int64_t rows) {
  stream << "n,cpu_ms,gpu_ms\n";
  for (std::int64_t row = 0; row < rows; ++row) {
    stream << fmt::format("{},9.{},3.{}\n", 1 + row % sizes, row % 977, row % 983);
  }
}

void write_hyperfine(std::ostream& stream, std::int64_t commands) {
  stream << R"({"results": [)";
  for (std::int64_t command = 0; command < commands; ++command) {
    stream << fmt::format(
        R"({}{{"command": "./sort_{} {}", "times": [1, 2, 3], "parameters": {{"n": "{}"}}}})",
        command == 0 ? "" : ",", command % 2 == 0 ? "cpu" : "gpu", 1 + command / 2,
        1 + command / 2);
  }
  stream << "]}";
}

void import_file(benchmark::State& state, void (*write)(std::ostream&, std::int64_t)) {
  report_growth(state, [write](std::int64_t count) {
    return cost_in_child(
        [&](const fs::path& folder) {
          std::ofstream stream(folder / "times");
          write(stream, count);
        },
        [](const fs::path& folder) {
          const fs::path results = folder / "results";
          reporting::ResultsFolder(results).import_timings(
              reporting::read_timings({folder / "times"}, {}), reporting::Start::Replace);
          reporting::write_derived(results, scaling::analyse(reporting::load(results)));
        });
  });
}

void timed_once(benchmark::internal::Benchmark* benchmark) {
  benchmark->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(import_file, long_table, write_long_table)->Arg(1'000'000)->Apply(timed_once);
BENCHMARK_CAPTURE(import_file, wide_table, write_wide_table)->Arg(1'000'000)->Apply(timed_once);
BENCHMARK_CAPTURE(import_file, hyperfine, write_hyperfine)->Arg(20'000)->Apply(timed_once);

}  // namespace
}  // namespace gpubench::perf
