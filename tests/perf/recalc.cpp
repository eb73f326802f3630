// A recalculation of a large raw file.

#include <array>
#include <fstream>
#include <random>

#include "reporting/store/derived.hpp"
#include "reporting/store/load.hpp"
#include "reporting/store/records/codec.hpp"
#include "tests/perf/child_cost.hpp"
#include "tests/scaling/made_up.hpp"

namespace gpubench::perf {
namespace {

namespace fs = std::filesystem;

void write_raw_file(const fs::path& file, std::int64_t rows, std::int64_t case_runs) {
  constexpr std::array variants{"Sequential", "Parallel_1", "Parallel_2", "Parallel_4",
                                "Parallel_8", "Simd_1",     "Simd_8",     "Cuda",
                                "CudaTuned",  "CudaLibrary"};
  std::mt19937_64 random(42);
  std::lognormal_distribution<double> time(2, 1);
  std::ofstream stream(file);
  stream << header_of(reporting::SampleFields{});
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t index = row / case_runs;
    scaling::Sample sample{.task = made_up::matmul,
                           .variant = variants[index % std::ssize(variants)],
                           .size = 64 + index / std::ssize(variants),
                           .run_number = 1 + row % case_runs,
                           .time_ms = time(random),
                           .valid = true,
                           .iterations = 1,
                           .max_error = 1.5e-5,
                           .checksum = 123456.789012,
                           .device = "A processor with a long name",
                           .run_id = "20260101T000000Z-0123abcd",
                           .machine = "workstation",
                           .case_runs = case_runs};
    sample.device_type = made_up::device_type(sample.variant);
    if (sample.device_type == scaling::DeviceType::Gpu) {
      const double quarter = sample.time_ms / 4;
      sample.phases = {quarter, quarter, quarter, quarter};
    }
    std::string line;
    append_row(line, reporting::SampleFields{}, sample);
    stream << line;
  }
}

void recalc(benchmark::State& state) {
  report_growth(state, [&](std::int64_t rows) {
    return cost_in_child(
        [&](const fs::path& folder) {
          write_raw_file(folder / "raw_results.csv", rows, state.range(1));
        },
        [](const fs::path& folder) {
          reporting::write_derived(folder, scaling::analyse(reporting::load(folder)));
        });
  });
}

BENCHMARK(recalc)
    ->ArgNames({"rows", "case_runs"})
    ->ArgsProduct({{1'000'000}, {1, 10, 1000}})
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace gpubench::perf
