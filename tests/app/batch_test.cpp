// --batch with the real kernels, and CUDA in the simulator.

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

const std::filesystem::path summary_file = "results/batch_summary.csv";

std::vector<std::string> jobs_of(const Row& batch) {
  std::vector<std::string> jobs;
  for (const Row& row : read_rows(jobs_file, batch)) {
    jobs.push_back(row.at("Job") + ' ' + row.at("TaskName") + ' ' + row.at("InputSize"));
  }
  return jobs;
}

class SimulatedBatch : public AppTest {
 protected:
  SimulatedBatch() { cuda_sim::reset(cuda_sim::with_devices(3)); }
  void TearDown() override {
    EXPECT_THAT(cuda_sim::statistics().faults, IsEmpty());
    EXPECT_EQ(cuda_sim::statistics().live_resources, 0U);
  }
};

TEST_F(SimulatedBatch, EveryVariantPolicyAndConcurrencyGetsTheSameValidJobs) {
  const Outcome outcome = gpubench(
      "--batch 24 --sizes 5,33 --reduction-sizes 100,3000 --gpu 2 --jobs-per-gpu 1,2 "
      "--gpu-policy round-robin,most-free,specific,least-loaded");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Jobs/s"));
  EXPECT_THAT(distinct(jobs_file, "IsValid"), ElementsAre("True"));
  EXPECT_EQ(read_rows(jobs_file).size(), 24U * (1 + (3 * 4 * 2)));

  const std::vector<std::string> on_cpu = jobs_of({{"Variant", "Simd_1"}, {"DeviceIndex", "N/A"}});
  EXPECT_EQ(on_cpu.size(), 24U);
  EXPECT_EQ(jobs_of({{"Variant", "Simd_1"}, {"InputSize", "33"}}).size(), 6U);
  for (const char* variant : {"Cuda", "CudaTuned", "CudaLibrary"}) {
    for (const char* policy : {"round-robin", "most-free", "specific", "least-loaded"}) {
      EXPECT_EQ(jobs_of({{"Variant", variant}, {"Policy", policy}, {"JobsPerGpu", "2"}}), on_cpu);
    }
  }
  EXPECT_THAT(distinct(jobs_file, "DeviceIndex", {{"Policy", "specific"}}), ElementsAre("2"));
  for (const Row& job : read_rows(jobs_file, {{"Policy", "round-robin"}})) {
    EXPECT_EQ(std::stoi(job.at("DeviceIndex")), (std::stoi(job.at("Job")) - 1) % 3);
  }
  EXPECT_THAT(read_file("results/report.html"), HasSubstr("round-robin"));
  expect_same_after_recalc();
  EXPECT_STATUS(gpubench("--verify"), 0);
}

TEST_F(SimulatedBatch, OnlyTheListedDevicesWork) {
  const std::string flags = "--batch 8 --gol-sizes 8,12 --gol-steps 3 --variants cuda ";
  EXPECT_STATUS(gpubench(flags + "--gpu 1"), 0);
  EXPECT_THAT(cuda_sim::statistics().launches, ElementsAre(0, testing::Gt(0), 0));
  const Outcome outcome = gpubench(flags + "--gpus 2,1,2 --gpu-policy round-robin");
  EXPECT_THAT(outcome.err, HasSubstr("each device of --gpus once"));
  EXPECT_EQ(read_rows(jobs_file, {{"DeviceIndex", "2"}}).size(), 4U);
  EXPECT_EQ(cuda_sim::statistics().launches[0], 0U);
}

TEST_F(SimulatedBatch, TheBudgetHoldsAndJobsOverItAreRecordedWithTheFigures) {
  // A job of side n holds 12 n² bytes: 3072, 12288 and 49152.
  const Outcome outcome = gpubench(
      "--batch 30 --sizes 16,32,64 --variants cuda --gpus 0,1 --jobs-per-gpu 4 "
      "--vram-budget 0=4KiB,1=16KiB");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.err, HasSubstr("10 of 30 jobs were skipped"));
  EXPECT_LE(cuda_sim::statistics().peak_device_bytes, 16384U);
  EXPECT_THAT(distinct(jobs_file, "DeviceIndex", {{"Variant", "Cuda"}, {"InputSize", "32"}}),
              ElementsAre("1"));
  EXPECT_THAT(distinct(jobs_file, "Status", {{"Variant", "Cuda"}, {"InputSize", "64"}}),
              ElementsAre(testing::AllOf(HasSubstr("49152"), HasSubstr("16384"))));
  EXPECT_THAT(distinct(skips_file, "Reason"),
              ElementsAre(testing::AllOf(HasSubstr("48.0 KiB"), HasSubstr("16.0 KiB"))));
  EXPECT_THAT(distinct(jobs_file, "ReservedBytes", {{"DeviceIndex", "0"}}), ElementsAre("3072"));
  EXPECT_THAT(distinct(summary_file, "Completed", {{"Variant", "Cuda"}}), ElementsAre("20"));
}

TEST_F(SimulatedBatch, MemoryThatSolversKeepBetweenJobsCountsAgainstTheBudget) {
  // Each cuBLAS solver keeps a workspace of 32 MiB.
  const Outcome outcome = gpubench(
      "--batch 4 --sizes 64 --variants cuda_library --gpus 0 --jobs-per-gpu 1,2 "
      "--vram-budget 48MiB");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(distinct(jobs_file, "JobsPerGpu", {{"Variant", "CudaLibrary"}}), ElementsAre("1"));
  EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre(HasSubstr("budget there is 48.0 MiB")));
  EXPECT_LE(cuda_sim::statistics().peak_device_bytes, 48U << 20);
}

TEST_F(SimulatedBatch, AVariantThatLacksOneOfTheTasksIsSkippedWhole) {
  const Outcome outcome = gpubench("--batch 4 --sizes 8 --gol-sizes 8 --gol-steps 2 --gpus 0");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(distinct(jobs_file, "Variant"), ElementsAre("Cuda", "CudaTuned", "Simd_1"));
  EXPECT_THAT(distinct(skips_file, "Reason", {{"Variant", "CudaLibrary"}}),
              ElementsAre(HasSubstr("it has no GameOfLife")));
}

TEST_F(SimulatedBatch, EachCholeskyJobGetsAMatrixOfItsOwnToOverwrite) {
  EXPECT_STATUS(gpubench("--batch 40 --cholesky-sizes 9,70 --variants eigen,cuda_library"), 0);
  EXPECT_EQ(read_rows(jobs_file, {{"IsValid", "True"}}).size(), 80U);
  EXPECT_THAT(distinct(jobs_file, "TaskName"), ElementsAre("CholeskyInverse", "CholeskySolve"));
}

TEST_F(SimulatedBatch, ADeviceThatDiesFailsItsJobsAndTheCpusAreKept) {
  cuda_sim::reset({.fail_launch = 5});
  const Outcome outcome = gpubench("--batch 10 --sizes 8 --variants cuda");
  EXPECT_STATUS(outcome, 1);
  EXPECT_THAT(outcome.err, HasSubstr("7 of 10 jobs failed; the first is job 4"));
  EXPECT_THAT(distinct(jobs_file, "Status", {{"IsValid", "False"}}), Each(StartsWith("failed: ")));
  EXPECT_EQ(read_rows(jobs_file, {{"Variant", "Simd_1"}, {"IsValid", "True"}}).size(), 10U);
}

TEST_F(SimulatedBatch, ResumeRunsABatchThatFailedToOpenAndNoOther) {
  cuda_sim::reset({.fail_launch = 1});
  EXPECT_STATUS(gpubench("--batch 6 --sizes 8,64 --variants cuda --vram-budget 1KiB"), 1);
  const std::string before = read_file(jobs_file);
  cuda_sim::reset();
  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_THAT(read_file(jobs_file), StartsWith(before));
  EXPECT_EQ(read_rows(jobs_file).size(), 12U);
  EXPECT_EQ(read_rows(skips_file).size(), 1U);
  EXPECT_EQ(distinct(jobs_file, "RunId").size(), 1U);
}

TEST_F(SimulatedBatch, AppendAddsARunAndOtherwiseTheOldOneMovesToHistory) {
  const std::string flags = "--batch 3 --sizes 8 --variants seq";
  EXPECT_STATUS(gpubench(flags), 0);
  EXPECT_STATUS(gpubench(flags + " --append"), 0);
  EXPECT_THAT(distinct(jobs_file, "Variant"), ElementsAre("Sequential"));
  EXPECT_EQ(distinct(summary_file, "RunId").size(), 2U);
  expect_refusal(gpubench(flags + " --append --seed 1"), "seed");
  EXPECT_STATUS(gpubench(flags), 0);
  EXPECT_EQ(read_rows(jobs_file).size(), 3U);
  EXPECT_TRUE(std::filesystem::exists("results/history"));
}

TEST_F(SimulatedBatch, ADryRunShowsTheBatchesAndWritesNothing) {
  const Outcome outcome = gpubench("--batch 2 --dry-run --gpu-policy round-robin --jobs-per-gpu 3");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out, HasSubstr("CudaTuned (round-robin, 3 at once)"));
  EXPECT_THAT(outcome.out, HasSubstr("0 1 2"));
  EXPECT_FALSE(std::filesystem::exists("results"));
}

TEST_F(SimulatedBatch, WhatCannotBeDoneIsRefusedBeforeAnythingIsWritten) {
  expect_refusal(gpubench("--batch 4 --variants multi_cuda"), "one device or one thread");
  expect_refusal(gpubench("--batch 4 --variants simd_2"), "Simd_2");
  expect_refusal(gpubench("--batch 4 --gpu-policy specific"), "needs --gpu");
  expect_refusal(gpubench("--batch 4 --tasks life --variants cuda_library"), "nothing can run");
  expect_refusal(gpubench("--batch 4 --variants simd --require-gpu"), "--require-gpu");
  expect_refusal(gpubench("--batch 1000000 --jobs-per-gpu 1,2,3"), "over the limit of 4000000");
  cuda_sim::reset({.driver_version = 0});
  expect_refusal(gpubench("--batch 4 --variants cuda"), "no NVIDIA driver");
  expect_refusal(gpubench("--batch 4 --require-gpu"), "no NVIDIA driver");
  EXPECT_FALSE(std::filesystem::exists("results"));
}

}  // namespace
}  // namespace gpubench::test
