#include <gtest/gtest.h>

#include "tests/scaling/made_up.hpp"

namespace gpubench::scaling {
namespace {

using made_up::invalid;
using made_up::steady;

CaseSamples scaled(const std::string& variant, std::int64_t size, double time_ms,
                   std::int64_t workers) {
  CaseSamples measured = steady(variant, size, time_ms);
  measured.base_size = 100;
  measured.workers = workers;
  return measured;
}

CaseSamples on_device(CaseSamples measured, std::string device) {
  measured.device = std::move(device);
  return measured;
}

TEST(Summary, SpeedupsAreRatiosOfMediansAtOneSize) {
  const Analysis analysis = made_up::analyse(
      Study::Strong,
      {steady("Parallel_12", 100, 2), steady("Parallel_2", 100, 5), steady("Parallel_1", 100, 10),
       made_up::timed("Sequential", 100, {7, 8, 99}), steady("Cuda", 200, 1)});
  ASSERT_EQ(analysis.summary.size(), 5U);
  const SummaryRow& row = analysis.summary[3];
  EXPECT_EQ(row.variant, "Parallel_12");
  EXPECT_EQ(row.speedup_vs_sequential, 4);
  EXPECT_EQ(row.speedup_vs_parallel1, 5);
  EXPECT_EQ(row.throughput, 1);
  EXPECT_EQ(analysis.summary[4].speedup_vs_sequential, std::nullopt);
  ASSERT_EQ(analysis.parallel1.size(), 4U);
  EXPECT_EQ(analysis.parallel1[0].overhead_percent, -20);
}

TEST(Summary, AnInvalidCaseIsNoBaselineAndHasNoSpeedup) {
  const Analysis analysis = made_up::analyse(
      Study::Strong, {invalid(steady("Sequential", 8, 8)), steady("Parallel_1", 8, 8),
                      invalid(steady("Parallel_2", 8, 1))});
  EXPECT_EQ(analysis.summary[1].speedup_vs_sequential, std::nullopt);
  EXPECT_EQ(analysis.summary[2].speedup_vs_parallel1, std::nullopt);
  EXPECT_EQ(analysis.summary[2].throughput, std::nullopt);
  EXPECT_EQ(analysis.parallel1[2].overhead_percent, std::nullopt);
  EXPECT_EQ(analysis.scaling[1].speedup, std::nullopt);
  EXPECT_TRUE(analysis.amdahl.empty());
  EXPECT_EQ(analysis.verdict.sizes[0].cpu_variant, "Parallel_1");
}

TEST(Summary, MachinesStayApartAndUnknownTasksAreKept) {
  CaseSamples other = steady("Parallel_2", 8, 1);
  other.machine = "other";
  other.task = "Sort";
  CaseSamples same_task = other;
  same_task.task = made_up::matmul;
  const Analysis analysis =
      made_up::analyse(Study::Strong, {steady("Sequential", 8, 8), other, same_task});
  EXPECT_EQ(analysis.summary[1].speedup_vs_sequential, std::nullopt);
  EXPECT_EQ(analysis.summary[2].task, "Sort");
  EXPECT_EQ(analysis.summary[2].throughput, std::nullopt);
}

TEST(Summary, TakesWorkFromTheRowsAndCaseNotesFromTheRun) {
  CaseSamples measured = steady("Cuda", 1000, 10);
  measured.task = made_up::life;
  measured.run_id = "r";
  measured.problem.work = 3e7;
  const CaseNote note{made_up::life, "Cuda", 1000, 250, {{.throttle_reasons = {"thermal"}}}};
  const Results results{
      .studies = {{Study::Strong, {{measured}, {}, {{made_up::life, {"Gcell/s"}}}}}},
      .runs = {{.id = "r", .case_notes = {note}}}};
  const SummaryRow row = analyse(results).summary.at(0);
  EXPECT_EQ(row.throughput, 3);
  EXPECT_EQ(row.cold_ms, 250);
  EXPECT_TRUE(row.throttled);
}

std::vector<CaseSamples> threaded() {
  return {steady("Sequential", 8, 100), steady("Parallel_1", 8, 100), steady("Parallel_2", 8, 60),
          steady("Parallel_4", 8, 32.5), steady("Parallel_8", 8, 40)};
}

TEST(Amdahl, IsFittedAtThePhysicalCores) {
  const auto rows = made_up::analyse(Study::Strong, threaded(), 4).amdahl;
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_DOUBLE_EQ(rows[0].parallel_fraction, 0.9);
  EXPECT_DOUBLE_EQ(rows[0].theoretical_speedup, 1 / 0.55);
  EXPECT_NEAR(*rows[0].deviation_percent, 100.0 / 12, 1e-9);
  EXPECT_EQ(rows[1].deviation_percent, 0);
  EXPECT_FALSE(rows[1].hyperthreading);
  EXPECT_TRUE(rows[2].hyperthreading);
}

TEST(Amdahl, FallsBackOnTheNearestCountAndTheLowerOfTwo) {
  const auto fraction = [](int cores) {
    return made_up::analyse(Study::Strong, threaded(), cores).amdahl.at(0).parallel_fraction;
  };
  EXPECT_DOUBLE_EQ(fraction(1), 0.8);
  EXPECT_DOUBLE_EQ(fraction(3), 0.8);
  EXPECT_DOUBLE_EQ(fraction(6), 0.9);
  EXPECT_DOUBLE_EQ(fraction(7), 0.6 / 0.875);
}

TEST(Amdahl, ClampsTheFraction) {
  const auto rows =
      made_up::analyse(Study::Strong, {steady("Sequential", 8, 10), steady("Parallel_4", 8, 20),
                                       steady("Sequential", 9, 10), steady("Parallel_4", 9, 1)})
          .amdahl;
  EXPECT_EQ(rows.at(0).parallel_fraction, 0);
  EXPECT_EQ(rows.at(1).parallel_fraction, 1);
}

TEST(Amdahl, CoresComeFromTheFlagThenTheRunThenTheThesis) {
  Results results{.studies = {{Study::Strong, made_up::study_of(threaded())}}};
  const Analysis assumed = analyse(results);
  EXPECT_EQ(assumed.physical_cores.at("box"), 6);
  EXPECT_EQ(assumed.assumed_cores.size(), 1U);
  results.runs = {{.machine = {.name = "box", .cpu = {.physical_cores = 64, .usable_cores = 2}}}};
  EXPECT_EQ(analyse(results).physical_cores.at("box"), 2);
  EXPECT_TRUE(analyse(results).assumed_cores.empty());
  results.runs[0].physical_cores = 3;
  EXPECT_EQ(analyse(results).physical_cores.at("box"), 3);
  EXPECT_EQ(analyse(results, 8).physical_cores.at("box"), 8);
}

TEST(Scaling, SetsEachFamilyAgainstItsOwnOneWorkerCase) {
  const auto rows =
      made_up::analyse(Study::Strong,
                       {steady("Simd_1", 8, 12), steady("Simd_4", 8, 2), steady("Mpi_1", 8, 30),
                        steady("Mpi_2", 8, 20), steady("Blas_4", 8, 1), steady("MultiCuda_1", 8, 5),
                        on_device(steady("MultiCuda_2", 8, 4), "A100 (repeated device)")})
          .scaling;
  ASSERT_EQ(rows.size(), 5U);
  EXPECT_EQ(rows[0].karp_flatt, std::nullopt);
  EXPECT_EQ(rows[1].family, "Mpi");
  EXPECT_EQ(rows[1].efficiency, 0.75);
  EXPECT_DOUBLE_EQ(*rows[1].karp_flatt, 1.0 / 3);
  EXPECT_EQ(rows[3].efficiency, 1.5);
  EXPECT_DOUBLE_EQ(*rows[3].karp_flatt, -1.0 / 9);
  EXPECT_EQ(rows[4].workers, 1);
}

TEST(Weak, GivesGustafsonAndEfficiency) {
  const Analysis analysis = made_up::analyse(
      Study::Weak, {scaled("Sequential", 100, 10, 1), scaled("Parallel_1", 100, 12, 1),
                    scaled("Parallel_8", 200, 16, 8), scaled("Sequential", 200, 144, 8),
                    scaled("Parallel_2", 126, 20, 2)});
  ASSERT_EQ(analysis.gustafson.size(), 2U);
  EXPECT_EQ(analysis.gustafson[0].approximate_alpha, 1.5);
  EXPECT_EQ(analysis.gustafson[0].strict_speedup, std::nullopt);
  const GustafsonRow& row = analysis.gustafson[1];
  EXPECT_EQ(row.base_sequential_ms, 10);
  EXPECT_EQ(row.approximate_speedup, 0.625);
  EXPECT_EQ(row.strict_speedup, 9);
  EXPECT_DOUBLE_EQ(*row.strict_alpha, -1.0 / 7);
  ASSERT_EQ(analysis.weak_scaling.size(), 3U);
  EXPECT_DOUBLE_EQ(*analysis.weak_scaling[2].efficiency, 0.75);
}

TEST(Weak, AScaledSequentialIsNotTheBase) {
  const Analysis analysis = made_up::analyse(
      Study::Weak, {scaled("Sequential", 200, 80, 8), scaled("Parallel_8", 200, 16, 8)});
  EXPECT_EQ(analysis.gustafson.at(0).base_sequential_ms, std::nullopt);
  EXPECT_EQ(analysis.gustafson.at(0).strict_speedup, 5);
}

TEST(Weak, ASixColumnFileHasItsBaseAtTheSmallestSequential) {
  const Analysis analysis =
      made_up::analyse(Study::Weak, {steady("Sequential", 645, 30), steady("Sequential", 512, 15),
                                     steady("Parallel_2", 645, 20)});
  EXPECT_EQ(analysis.gustafson.at(0).base_size, 512);
  EXPECT_EQ(analysis.gustafson.at(0).approximate_speedup, 0.75);
  EXPECT_EQ(analysis.weak_summary.at(1).speedup_vs_base, 0.5);
}

TEST(Granularity, SetsEachFamilyAgainstItsLargestValidEpt) {
  const Analysis analysis =
      made_up::analyse(Study::Granularity, {steady("Cuda_Ept1", 10, 2), steady("Cuda_Ept16", 10, 8),
                                            invalid(steady("Cuda_Ept64", 10, 1)),
                                            steady("OpenCL_Ept8", 10, 5), steady("Cuda", 10, 1)});
  const auto& rows = analysis.granularity.at(Study::Granularity);
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[0].family, "OpenCL");
  EXPECT_EQ(rows[0].speedup, 1);
  EXPECT_EQ(rows[1].speedup, std::nullopt);
  EXPECT_EQ(rows[2].logical_threads, 7);
  EXPECT_EQ(rows[3].baseline_ept, 16);
  EXPECT_EQ(rows[3].speedup, 4);
  EXPECT_EQ(analysis.cases_without_granularity, 1U);
}

TEST(Granularity, CountsPast32BitsAndInfersAThesisFilesWorkers) {
  const Analysis analysis =
      made_up::analyse({Study::WeakGranularity, Origin::IlgpuSweep},
                       {steady("ILGPU_Cuda_Ept1", 46341, 1), steady("ILGPU_Cuda_Ept1", 58386, 1)});
  const auto& rows = analysis.granularity.at({Study::WeakGranularity, Origin::IlgpuSweep});
  EXPECT_EQ(rows.at(0).logical_threads, 2'147'488'281);
  EXPECT_EQ(rows.at(1).base_size, 46341);
  EXPECT_EQ(rows.at(1).workers, 2);
}

TEST(LimitShare, UsesThePeakOfTheDevicesThatRan) {
  const auto limit = [](DeviceType type, const char* device, double value) {
    return Limit{type, device, std::string(fp32_limit), "", value, "GFLOP/s", "r", "box"};
  };
  const Results results{
      .studies = {{Study::Strong,
                   made_up::study_of({steady("Simd_2", 1000, 100), steady("Mpi_2", 1000, 100),
                                      on_device(steady("Cuda", 1000, 1), "A100"),
                                      on_device(steady("MultiCuda_2", 1000, 1), "A10"),
                                      on_device(steady("MultiCuda_3", 1000, 1), "A10 + T4")})}},
      .limits = {limit(DeviceType::Cpu, "", 40), limit(DeviceType::Cpu, "", 80),
                 limit(DeviceType::Gpu, "A10", 2000), limit(DeviceType::Gpu, "T4", 100)}};
  const auto rows = analyse(results).limit_shares;
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].percent, 25);
  EXPECT_EQ(rows[1].variant, "MultiCuda_2");
  EXPECT_EQ(rows[1].percent, 50);
}

TEST(Batch, CountsCompletedJobsByDevice) {
  const auto job = [](std::int64_t device, double start_ms, double time_ms, std::int64_t bytes) {
    return BatchJob{.variant = "Cuda",
                    .policy = "round-robin",
                    .device_index = device,
                    .wait_ms = start_ms,
                    .time_ms = time_ms,
                    .valid = true,
                    .start_ms = start_ms,
                    .reserved_bytes = bytes};
  };
  Results results{.batch_jobs = {job(0, 0, 100, 5), job(1, 0, 400, 7), job(0, 100, 100, 9),
                                 job(0, 200, 300, 2), job(0, 0, 1, 1)}};
  results.batch_jobs[4].policy = "least-loaded";
  results.batch_jobs.push_back({.variant = "Cuda", .policy = "round-robin", .status = "timeout"});
  const auto rows = analyse(results).batches;
  ASSERT_EQ(rows.size(), 2U);
  const BatchRow& row = rows[0];
  EXPECT_EQ(row.jobs, 5);
  EXPECT_EQ(row.jobs_per_second, 8);
  EXPECT_EQ(row.median_latency_ms, 300);
  EXPECT_EQ(row.p99_latency_ms, 500);
  ASSERT_EQ(row.devices.size(), 2U);
  EXPECT_EQ(row.devices[0].percent, 75);
  EXPECT_EQ(row.devices[0].peak_reserved_bytes, 9);
  EXPECT_TRUE(row.valid && !results.any_invalid());

  results.batch_jobs[0].valid = false;
  EXPECT_TRUE(results.any_invalid());
  EXPECT_FALSE(analyse(results).batches[0].valid);
}

}  // namespace
}  // namespace gpubench::scaling
