// How cases are timed, skipped and failed, on a scripted clock.

#include <cmath>
#include <random>

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

class Protocol : public ScriptedTest {
 protected:
  /// The measured runs of one case whose every run takes `ms`.
  std::vector<Row> measure(double ms, const std::string& flags = "") {
    run_ms = [ms](auto&&...) { return ms; };
    runs = 0;
    EXPECT_STATUS(gpubench("--variants seq --sizes 8 " + flags), 0);
    return read_rows(raw_file);
  }

  void add_noise(double share) {
    run_ms = [share, random = std::mt19937(1)](auto&&...) mutable {
      return 100 * std::exp(std::normal_distribution(0.0, share)(random));
    };
  }
};

TEST_F(Protocol, WarmsUpProbesAndMeasures) {
  EXPECT_EQ(measure(2).size(), 10U);
  EXPECT_EQ(runs, 3 + 1 + 10);
  EXPECT_EQ(measure(2, "--quick").size(), 5U);
  EXPECT_EQ(runs, 1 + 1 + 5);
  EXPECT_EQ(measure(2, "--warmup 0 --runs 7").size(), 7U);
  EXPECT_EQ(runs, 1 + 7);
}

TEST_F(Protocol, SlowCasesGetFewerRunsAndWarmUps) {
  EXPECT_EQ(measure(6'000).size(), 10U);
  EXPECT_EQ(runs, 2 + 1 + 10);
  EXPECT_EQ(measure(30'000).size(), 10U);
  EXPECT_EQ(measure(30'001).size(), 5U);
  EXPECT_EQ(measure(60'001).size(), 3U);
  EXPECT_EQ(runs, 1 + 1 + 3);
  EXPECT_EQ(measure(60'001, "--runs 4").size(), 4U);
}

TEST_F(Protocol, ShortCasesRepeatAndReportOneRepetition) {
  const Row row = measure(0.004).front();
  EXPECT_GE(std::stoi(row.at("Iterations")), 250);
  EXPECT_NEAR(std::stod(row.at("TimeMs")), 0.004, 1e-9);
  EXPECT_EQ(measure(1).front().at("Iterations"), "1");
}

TEST_F(Protocol, TheColdRunIsRecordedButNotMeasured) {
  run_ms = [this](auto&&...) { return runs == 0 ? 777.5 : 2.0; };
  EXPECT_STATUS(gpubench("--variants seq --sizes 8"), 0);
  EXPECT_THAT(distinct(raw_file, "TimeMs"), ElementsAre(StartsWith("2.0000")));
  EXPECT_THAT(read_file("results/run.json"), HasSubstr("777.5"));
}

TEST_F(Protocol, AGpuIsAwakeForEveryMeasuredRunUnlessWarmUpsAreTyped) {
  add_gpu("Card");
  double woken_ms = 0;
  run_ms = [&](auto&&...) { return now_ms < woken_ms + 200 ? 6.0 : 2.0; };
  // The card idles while a result is validated.
  is_right = [&](auto&&) {
    woken_ms = now_ms += 1000;
    return true;
  };
  EXPECT_STATUS(gpubench("--variants cuda --sizes 8,16"), 0);
  EXPECT_THAT(distinct(raw_file, "TimeMs"), ElementsAre(StartsWith("2.0000")));
  EXPECT_THAT(read_file("results/run.json"), testing::ContainsRegex("cold[_a-zA-Z]*\": ?6"));

  runs = 0;
  EXPECT_STATUS(gpubench("--variants cuda --sizes 8 --warmup 2"), 0);
  EXPECT_EQ(runs, 2 + 1 + 10);
}

TEST_F(Protocol, BothTheProbeAndTheLastRunAreValidated) {
  for (const int wrong_run : {4, 14}) {
    runs = 0;
    is_right = [&](auto&&) { return runs != wrong_run; };
    EXPECT_STATUS(gpubench("--variants seq --sizes 8"), 1);
    EXPECT_THAT(distinct(raw_file, "IsValid"), ElementsAre("False"));
  }
}

TEST_F(Protocol, ACoarseClockOrOneRunPutsNoInfOrNanAnywhere) {
  add_gpu("Card");
  run_ms = [](auto&&...) { return 0.05; };
  program.clock = [this] { return std::floor(now_ms); };
  const Outcome outcome = gpubench("--sizes 8 --runs 1");
  EXPECT_STATUS(outcome, 0);
  const auto infinite = testing::ContainsRegex("(^|[ ,-])(inf|nan)([ ,\n]|$)");
  EXPECT_THAT(outcome.out, Not(infinite));
  for (const auto& file : snapshot("results")) {
    if (file.first.ends_with(".csv")) {
      EXPECT_THAT(file.second, Not(infinite)) << file.first;
    }
  }
}

TEST_F(Protocol, AClockThatStandsStillFailsTheCase) {
  run_ms = [](auto&&...) { return 0.0; };
  const Outcome outcome = gpubench("--variants seq --sizes 8 --runs 1");
  EXPECT_STATUS(outcome, 1);
  EXPECT_THAT(outcome.err, HasSubstr("clock did not advance"));
}

TEST_F(Protocol, TargetErrorAddsRunsUntilTheIntervalIsTight) {
  add_noise(0.03);
  EXPECT_STATUS(gpubench("--variants seq --sizes 8 --target-error 1%"), 0);
  const Row row = read_rows("results/summary.csv").front();
  EXPECT_GT(std::stoi(row.at("Runs")), 10);
  EXPECT_LE(std::stod(row.at("MedianHighMs")) - std::stod(row.at("MedianLowMs")), 2.02);
}

TEST_F(Protocol, HeavyNoiseEndsInTimeKeepsItsRunsAndIsFlagged) {
  add_noise(0.3);
  const Outcome outcome = gpubench("--variants seq --sizes 8 --target-error 0.1");
  EXPECT_STATUS(outcome, 0);
  EXPECT_LT(now_ms, 33'000);
  EXPECT_EQ(std::ssize(read_rows(raw_file)), runs - 4);
  EXPECT_THAT(outcome.err, HasSubstr("missed --target-error"));
}

TEST_F(Protocol, BuiltInSizesAreSkippedForTimeButTypedOnesAreNot) {
  run_ms = [](auto&&, double size) { return std::pow(size, 3) / 1e6; };
  EXPECT_STATUS(gpubench("--variants seq"), 0);
  EXPECT_THAT(distinct(skips_file, "InputSize"), ElementsAre("2048", "4096"));
  EXPECT_THAT(distinct(skips_file, "Reason"), Each(HasSubstr("--max-run-time 5")));
  EXPECT_THAT(distinct(raw_file, "InputSize"), Not(Contains("2048")));

  for (const std::string flags : {"--sizes 1024,4096", "--max-run-time 0", "--preset thesis"}) {
    EXPECT_STATUS(gpubench("--variants seq " + flags), 0);
    EXPECT_THAT(distinct(raw_file, "InputSize"), Contains("4096")) << flags;
  }
}

TEST_F(Protocol, AFixedCostIsNotScaledUpIntoASkip) {
  add_gpu("Card");
  run_ms = [](auto&&, double size) { return 900 + (std::pow(size, 3) / 1e9); };
  EXPECT_STATUS(gpubench("--variants cuda"), 0);
  EXPECT_THAT(distinct(raw_file, "InputSize"), Contains("4096"));
}

TEST_F(Protocol, OneFailingCaseDoesNotEndTheOthersAndResumeRetriesIt) {
  run_ms = [](const app::Variant& variant, double size) {
    return variant.name() == "Simd_1" && size == 8 ? throw std::runtime_error("it broke") : 2.0;
  };
  EXPECT_STATUS(gpubench("--variants seq,simd_1 --sizes 8,16"), 1);
  EXPECT_EQ(read_rows(raw_file).size(), 30U);
  EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre("failed: it broke"));

  run_ms = [](auto&&...) { return 2.0; };
  hardware.cpu.model = "Another CPU";
  expect_refusal(gpubench("--resume"), "Another CPU");
  hardware.cpu.model = "Scripted CPU";
  hardware.cpu.usable_cpus = 1;
  expect_refusal(gpubench("--resume"), "usable CPUs: 12 on 6 cores");
  hardware.cpu.usable_cpus = 12;

  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 40U);
  EXPECT_THAT(gpubench("--resume").err, HasSubstr("nothing to resume"));
  EXPECT_EQ(read_rows(raw_file).size(), 40U);
}

TEST_F(Protocol, TheStatusIsNotZeroWhenEverythingFailsOrIsSkipped) {
  run_ms = [](auto&&...) -> double { throw std::runtime_error("it broke"); };
  EXPECT_STATUS(gpubench("--variants seq --sizes 8"), 1);
  run_ms = [](auto&&...) -> double { throw std::bad_alloc(); };
  EXPECT_STATUS(gpubench("--variants seq --sizes 8"), 2);
}

TEST_F(Protocol, AnInvalidCaseIsNeitherBaselineNorWinner) {
  run_ms = [](const app::Variant& variant, double) {
    return variant.name() == "Simd_1" ? 1.0 : 9.0;
  };
  is_right = [](const app::Variant& variant) { return variant.name() != "Simd_1"; };
  EXPECT_STATUS(gpubench("--variants seq,simd_1 --sizes 8"), 1);
  EXPECT_THAT(distinct("results/summary.csv", "SpeedupVsSequential", {{"Variant", "Simd_1"}}),
              ElementsAre("N/A"));
  EXPECT_THAT(distinct("results/verdict.csv", "BestCpuVariant"), ElementsAre("Sequential"));
  EXPECT_STATUS(gpubench("--recalc"), 1);
  EXPECT_STATUS(gpubench("--verify"), 1);
}

TEST_F(Protocol, TheProgressBarShowsOnlyOnATerminal) {
  EXPECT_THAT(gpubench("--variants seq --sizes 8,16").err, Not(HasSubstr("\r")));
  on_terminal = true;
  EXPECT_THAT(gpubench("--variants seq --sizes 8,16").err, testing::ContainsRegex("2/2 ~1 s left"));
}

}  // namespace
}  // namespace gpubench::test
