// What later runs, and the modes for saved results, do with a folder.

#include <cmath>

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;

using SavedResults = ScriptedTest;

TEST_F(SavedResults, ANewRunKeepsTheOldOneInHistoryAndAppendGoesOn) {
  EXPECT_STATUS(gpubench("--sizes 8 --variants seq --runs 2"), 0);
  const std::string first = read_file(raw_file);
  EXPECT_THAT(gpubench("--sizes 16 --variants seq --runs 2").err, HasSubstr("history"));
  const fs::path earlier = *fs::directory_iterator("results/history");
  EXPECT_EQ(read_file(earlier / "raw_results.csv"), first);
  EXPECT_STATUS(gpubench("--verify --results-dir " + earlier.string()), 0);

  EXPECT_STATUS(gpubench("--sizes 16 --variants seq --runs 2 --append"), 0);
  EXPECT_THAT(distinct(raw_file, "RunNumber"), ElementsAre("1", "2", "3", "4"));
  EXPECT_EQ(distinct(raw_file, "RunId").size(), 2U);
}

TEST_F(SavedResults, AppendRefusesAnotherDeviceUnderOneVariant) {
  add_gpu("One model");
  add_gpu("Another model");
  EXPECT_STATUS(gpubench("--sizes 8 --variants cuda --gpu 0"), 0);
  const auto before = snapshot("results");
  expect_refusal(gpubench("--sizes 8 --variants cuda --gpu 1 --append"), "Another model");
  EXPECT_TRUE(snapshot("results") == before);
}

TEST_F(SavedResults, GpuResultsAreJudgedAtTheirSizesAndTheirSeed) {
  add_gpu("Their card");
  run_ms = [](const app::Variant& variant, double n) {
    return variant.family->runtime ? 10 : std::pow(n, 3) / 1e6 / variant.workers;
  };
  EXPECT_STATUS(
      gpubench("--variants cuda --sizes 100,1000,2000 --seed 7 --machine theirs --results-dir in"),
      0);
  hardware.gpus = {.cuda = {.absent_reason = "no CUDA driver"}};
  expect_refusal(gpubench("--gpu-results in --seed 8"), "--seed 7");

  const Outcome outcome = gpubench("--gpu-results in --machine ours");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("theirs"), HasSubstr("ours")));
  EXPECT_THAT(distinct(raw_file, "Variant"), Not(Contains("Sequential")));
  EXPECT_THAT(distinct(skips_file, "Variant"), Contains("Eigen_1"));
  EXPECT_EQ(read_rows("results/verdict.csv", {{"GpuMachine", "theirs"}, {"Winner", "gpu"}}).size(),
            2U);
  EXPECT_EQ(read_rows("results/verdict.csv", {{"InputSize", "100"}}).at(0).at("Winner"), "cpu");
  fs::remove_all("in");
  expect_same_after_recalc();
}

TEST_F(SavedResults, AComparisonWithAGpuResumesWithoutItsSource) {
  write_file("theirs.csv",
             "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\n"
             "MatrixMultiply,ILGPU_Cuda,77,1,1.5,True\n");
  run_ms = [](auto&&...) -> double { throw std::runtime_error("it broke"); };
  EXPECT_STATUS(gpubench("--gpu-results theirs.csv --variants simd_1"), 1);
  fs::remove("theirs.csv");
  run_ms = [](auto&&...) { return 3.0; };
  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_THAT(distinct("results/verdict.csv", "Speedup"), ElementsAre(StartsWith("2.0000")));
}

TEST_F(SavedResults, GpuResultsIncludeACrossoverSearchAndMergeWithTheirSourceOnce) {
  add_gpu("Their card");
  run_ms = [](const app::Variant& variant, double n) {
    return variant.family->runtime ? 50 : n / 4;
  };
  const std::string theirs = " --variants simd_1,cuda --machine theirs --results-dir in";
  EXPECT_STATUS(gpubench("--sizes 64" + theirs), 0);
  EXPECT_STATUS(gpubench("--crossover" + theirs), 0);
  const Outcome outcome = gpubench("--gpu-results in --variants simd_1,cuda --machine ours");
  EXPECT_THAT(outcome.err, HasSubstr("Cuda is left out"));
  EXPECT_THAT(distinct(raw_file, "InputSize"), testing::IsSupersetOf({"64", "128", "256"}));
  EXPECT_STATUS(gpubench("--merge results in --results-dir all"), 0);
  EXPECT_EQ(read_rows("all/summary.csv", {{"Variant", "Cuda"}, {"InputSize", "64"}}).size(), 1U);
  EXPECT_EQ(read_rows("all/verdict.csv", {{"Machine", "theirs"}, {"InputSize", "64"}}).size(), 1U);
}

TEST_F(SavedResults, WhatWouldSpoilARunIsRefusedBeforeIt) {
  const std::string strong = "--sizes 8 --variants parallel_2";
  EXPECT_STATUS(gpubench(strong), 0);
  hardware.cpu.usable_cpus = 1;
  expect_refusal(gpubench(strong + " --append"), "usable CPUs");
  write_file("results/weak_raw_results.csv",
             "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\nSort,Sequential,8,1,2,Maybe\n");
  const auto before = snapshot("results");
  expect_refusal(gpubench(strong), "weak_raw_results.csv:2");
  EXPECT_TRUE(snapshot("results") == before);
}

TEST_F(SavedResults, AFailedSearchDoesNotHideASweepFromResume) {
  add_gpu("Card");
  run_ms = [](auto&&...) -> double { throw std::runtime_error("it broke"); };
  EXPECT_STATUS(gpubench("--sizes 8 --variants seq"), 1);
  EXPECT_STATUS(gpubench("--crossover"), 1);
  run_ms = [](auto&&...) { return 2.0; };
  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 10U);
}

TEST_F(SavedResults, CompareIsAGate) {
  const auto measure = [&](const std::string& folder, double ms, const std::string& flags) {
    run_ms = [this, ms](auto&&...) { return ms + (0.001 * (runs % 14)); };
    EXPECT_STATUS(gpubench("--variants seq --results-dir " + folder + " " + flags), 0);
  };
  measure("base", 10, "--sizes 8,16");
  measure("slower", 12, "--sizes 8,16 --machine elsewhere");
  measure("fewer", 10, "--sizes 8");
  measure("brief", 20, "--sizes 8,16 --runs 1");
  EXPECT_STATUS(gpubench("--compare base base"), 0);
  EXPECT_STATUS(gpubench("--compare base slower/raw_results.csv"), 1);
  EXPECT_STATUS(gpubench("--compare base slower --threshold 25"), 0);
  EXPECT_STATUS(gpubench("--compare slower base"), 0);
  EXPECT_STATUS(gpubench("--compare base fewer"), 1);
  expect_refusal(gpubench("--compare brief brief"), "--runs");
  const Outcome exported = gpubench("--compare base slower --export json -");
  EXPECT_STATUS(exported, 1);
  EXPECT_THAT(exported.out, testing::MatchesRegex("\\{.*\\}\n"));
}

TEST_F(SavedResults, MergeKeepsMachinesApartAndExportMeasuresNothing) {
  EXPECT_STATUS(gpubench("--variants seq --sizes 8 --results-dir a --machine first"), 0);
  EXPECT_STATUS(gpubench("--variants seq --sizes 8 --results-dir b --machine second"), 0);
  runs = 0;
  EXPECT_STATUS(gpubench("--merge a b a"), 0);
  EXPECT_THAT(distinct("results/summary.csv", "Machine", {{"Runs", "10"}}),
              ElementsAre("first", "second"));
  const auto before = snapshot("results");
  EXPECT_THAT(gpubench("--export markdown -").out, HasSubstr("second"));
  EXPECT_STATUS(gpubench("--export latex paper"), 0);
  EXPECT_FALSE(snapshot("paper").empty());
  EXPECT_TRUE(snapshot("results") == before);
  EXPECT_EQ(runs, 0);
}

}  // namespace
}  // namespace gpubench::test
