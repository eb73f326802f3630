// The size search, on a scripted machine and clock.

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <regex>

#include "app/model/call_errors.hpp"
#include "app/workloads/registry.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/load.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

class Crossover : public ScriptedTest {
 protected:
  Crossover() { add_gpu("Card"); }

  /// The GPU has a fixed cost and five times the rate, and draws level at `size`.
  void cross_at(double size, double noise = 0, unsigned seed = 0) {
    run_ms = [=, random = std::mt19937(seed)](const app::Variant& variant, double n) mutable {
      const double cpu_ms = 20 * std::pow(n / size, 3);
      const double ms = variant.family->runtime ? 16 + (cpu_ms / 5) : cpu_ms;
      const double handicap = variant.family->effort == app::Effort::Tuned ? 1 : 2;
      return handicap * ms * (1 + (noise * std::normal_distribution()(random)));
    };
  }

  static Row finding() {
    return read_rows("results/crossover_analysis.csv",
                     {{"Baseline", "BestCpu"}, {"GpuVariant", "BestGpu"}})
        .at(0);
  }
};

TEST_F(Crossover, BracketsAKnownSizeUnderNoiseWithinItsBudget) {
  int found = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const double size = 100.5 + (9 * seed);
    cross_at(size, 0.05, seed);
    now_ms = 0;
    std::filesystem::remove_all("results");
    const Outcome outcome = gpubench("--crossover --variants simd_6,cuda_tuned");
    EXPECT_LE(now_ms, 60'000);
    std::smatch between;
    ASSERT_TRUE(std::regex_search(outcome.err, between, std::regex("between (\\d+) and (\\d+)")));
    const double low = std::stod(between[1]);
    const double high = std::stod(between[2]);
    const double written = std::stod(finding().at("CrossoverSize"));
    found +=
        low < size && size < high && high <= 1.1 * low && low < written && written <= high ? 1 : 0;
  }
  EXPECT_GE(found, 95);
}

TEST_F(Crossover, BracketsTheTrueSizeOfACardThatIsSlowAfterIdling) {
  for (const double size : {150.5, 300.5, 777.5}) {
    for (const double level_ms : {0.3, 4.0, 60.0}) {
      // A third of its speed for the first 150 ms after any pause.
      run_ms = [=, this, woken_ms = 0.0, last_ms = -1.0](const app::Variant& variant,
                                                         double n) mutable {
        const double cpu_ms = level_ms * std::pow(n / size, 3);
        if (!variant.family->runtime) {
          return cpu_ms;
        }
        woken_ms = now_ms > last_ms ? now_ms : woken_ms;
        const double awake_ms = (0.8 * level_ms) + (cpu_ms / 5);
        const double slow_ms = std::clamp(woken_ms + 150 - now_ms, 0.0, 3 * awake_ms);
        const double ms = awake_ms + (slow_ms * 2 / 3);
        last_ms = now_ms + ms;
        return ms;
      };
      const double start_ms = now_ms;
      EXPECT_STATUS(gpubench("--crossover --variants simd_6,cuda_tuned"), 0);
      EXPECT_NEAR(std::stod(finding().at("CrossoverSize")), size, size / 10) << level_ms;
      EXPECT_LE(now_ms - start_ms, 60'000);
    }
  }
}

TEST_F(Crossover, ACardThatNeedsMoreWakingAtOneSizeDoesNotEndTheSearch) {
  hardware.gpu_wake_ms = 250;
  run_ms = [this, last_ms = 0.0](const app::Variant& variant, double n) mutable {
    const double work = std::pow(n / 2000, 3);
    if (!variant.family->runtime) {
      return 0.01 + (2 * work);
    }
    const bool has_idled = n == 256 && now_ms - last_ms > 0.5;
    const double ms = (has_idled ? 5 : 1) * (1 + work);
    last_ms = now_ms + ms;
    return ms;
  };
  EXPECT_STATUS(gpubench("--crossover --variants simd_6,cuda_tuned --budget 12"), 0);
  EXPECT_NEAR(std::stod(finding().at("CrossoverSize")), 2000, 200);
}

TEST_F(Crossover, TriesOnlyTheSizesThatAWorkloadAllows) {
  program.workloads.front().sizes.nearest_allowed = [](std::size_t size) {
    return std::bit_floor(size);
  };
  cross_at(300);
  EXPECT_THAT(gpubench("--crossover").err, HasSubstr("between 256 and 512"));
  EXPECT_THAT(distinct("results/crossover_raw_results.csv", "InputSize"),
              UnorderedElementsAre("64", "128", "256", "512"));
}

TEST_F(Crossover, ADryRunShowsTheThreadCounts) {
  set_cpu(192, 384, 2);
  const std::string shown = gpubench("--crossover --dry-run").out;
  for (const char* name :
       {"Simd_1 ", "Simd_4 ", "Simd_16", "Simd_64", "Simd_96", "Simd_192", "Simd_384", "Blas_64"}) {
    EXPECT_THAT(shown, HasSubstr(name));
  }
  EXPECT_THAT(shown, Not(HasSubstr("Blas_96")));
}

TEST_F(Crossover, SaysThatAPickedOpenClDeviceIsACpu) {
  hardware.gpus = {.cuda = {.absent_reason = "no CUDA driver"}};
  add_gpu("A processor", std::size_t{1} << 30, gpu::Runtime::opencl);
  hardware.gpus.devices[0].is_cpu = true;
  const Outcome outcome = gpubench("--crossover --gpu 0");
  expect_refusal(outcome, "device 0, A processor, is a CPU");
  EXPECT_THAT(outcome.err, Not(HasSubstr("driver")));
}

TEST_F(Crossover, RecordsEveryVariantThatItMeasuresAndNoBaseline) {
  cross_at(300);
  EXPECT_STATUS(gpubench("--crossover --threads 6"), 0);
  EXPECT_THAT(
      distinct("results/crossover_raw_results.csv", "Variant"),
      ElementsAre("Blas_6", "CudaLibrary", "CudaTuned", "Eigen_6", "MultiCuda_1", "Simd_6"));
  EXPECT_NEAR(std::stod(finding().at("CrossoverSize")), 300, 30);
  expect_same_after_recalc();
  EXPECT_STATUS(gpubench("--verify"), 0);
}

TEST_F(Crossover, DoesNotAskForThreadsThatItTriedAndFoundSlower) {
  run_ms = [](const app::Variant& variant, double n) {
    return variant.family->runtime ? 3 : variant.threads() * n / 100;
  };
  EXPECT_THAT(gpubench("--crossover").out, Not(HasSubstr("flatters the GPU")));
  EXPECT_THAT(gpubench("--crossover --threads 1").out, HasSubstr("flatters the GPU"));
}

TEST_F(Crossover, EqualVariantsTieUnderDrift) {
  run_ms = [this](auto&&...) { return 5 + (now_ms / 2000); };
  EXPECT_STATUS(gpubench("--crossover --variants simd_1,cuda_tuned"), 0);
  EXPECT_THAT(distinct("results/verdict.csv", "Winner"), ElementsAre("N/A", "tie"))
      << "the last size does not fit in the card";
}

TEST_F(Crossover, SaysWhyTheGpuNeverWins) {
  run_ms = [](const app::Variant& variant, double n) {
    return (variant.family->runtime ? 3 : 1) * (1 + (std::pow(n, 3) / 1e7));
  };
  EXPECT_THAT(gpubench("--crossover --budget 20 --variants simd_6,cuda_tuned").err,
              testing::ContainsRegex("does not win at 1024.*--budget"));
  EXPECT_LE(now_ms, 20'000);
  EXPECT_EQ(finding().at("CrossoverSize"), "N/A");
  EXPECT_THAT(gpubench("--crossover --variants simd,cuda --vram-budget 4MiB").err,
              testing::ContainsRegex("does not win at 512.*needs 12.0 MiB"));
}

TEST_F(Crossover, AWrongResultEndsThatVariantWithStatusOne) {
  cross_at(300);
  is_right = [](const app::Variant& variant) { return !variant.family->runtime; };
  EXPECT_STATUS(gpubench("--crossover"), 1);
  EXPECT_THAT(distinct("results/crossover_raw_results.csv", "InputSize", {{"DeviceType", "gpu"}}),
              ElementsAre("64"));
}

TEST_F(Crossover, NeedsAGpu) {
  hardware.gpus = {.cuda = {.absent_reason = "no CUDA driver"}};
  expect_refusal(gpubench("--crossover"), "no CUDA driver");
}

TEST_F(Crossover, AVariantThatFailsAsItRestsIsAFailedCase) {
  cross_at(300);
  on_rest = [](const app::Variant& variant) {
    if (variant.family->runtime) {
      throw std::runtime_error("it broke");
    }
  };
  EXPECT_STATUS(gpubench("--crossover --variants simd_6,cuda_tuned"), 1);
  EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre("failed: it broke"));
  EXPECT_THAT(distinct("results/crossover_raw_results.csv", "Variant"), ElementsAre("Simd_6"));
}

TEST_F(Crossover, AnInterruptedOneSaysSoAndResumesWithNoCaseTwice) {
  cross_at(300);
  const std::string flags = "--crossover --variants simd,cuda_tuned --budget 600";
  EXPECT_STATUS(gpubench(flags + " --results-dir whole"), 0);
  const int whole_runs = runs;
  const auto steady = run_ms;
  for (const int stop_at : {whole_runs * 2 / 3, whole_runs * 9 / 10}) {
    runs = 0;
    run_ms = [&](const app::Variant& variant, double n) {
      return runs == stop_at ? throw reporting::FileError("results", "disk full")
                             : steady(variant, n);
    };
    EXPECT_STATUS(gpubench(flags), 2);
    EXPECT_THAT(gpubench("--recalc").err, HasSubstr("gpubench --resume"));
    run_ms = steady;
    EXPECT_STATUS(gpubench("--resume"), 0);
    EXPECT_EQ(read_rows("results/crossover_raw_results.csv").size(),
              read_rows("whole/crossover_raw_results.csv").size());
    EXPECT_EQ(read_file("results/crossover_analysis.csv"),
              read_file("whole/crossover_analysis.csv"));
  }
}

/// As a person's own is: it has no sizes, counts no work, and its calls can be ended.
class Search : public ScriptedTest {
 protected:
  Search() {
    using app::Counted;
    using app::Effort;
    const app::Family host{.name = "host",
                           .effort = Effort::Tuned,
                           .counted = Counted::threads,
                           .all_cores_by_default = true};
    const app::Family card{.name = "card", .effort = Effort::Tuned, .finds_own_gpu = true};
    script({{.model = {.name = "mine"},
             .sizes = {.flag = "--sizes"},
             .implementations = {{host}, {card}},
             .end_calls_in = [this](std::optional<double> ms) {
               cutoff_ms_ = ms ? now_ms + *ms : INFINITY;
             }}});
    hardware.gpu_wake_ms = 0;
    run_ms = [this](const app::Variant& variant, double n) {
      const double ms = call_ms(variant, n);
      if (now_ms + ms > cutoff_ms_) {
        now_ms = cutoff_ms_;
        throw app::BudgetOverrun();
      }
      return ms;
    };
  }

  /// Waking threads costs so much that one is the fastest, until the card wins from 20,000.
  static double threads_hurt(const app::Variant& variant, double n) {
    if (variant.family->finds_own_gpu) {
      return 2;
    }
    return (variant.threads() > 1 ? 6 : 0) + 0.02 + (n * 0.99e-4 / variant.threads());
  }

  static std::map<std::string, std::string> winners_in(const std::string& folder) {
    std::map<std::string, std::string> winners;
    for (const Row& row : read_rows(folder + "/verdict.csv")) {
      winners[row.at("InputSize")] = row.at("Winner") + " " + row.at("BestCpuVariant");
    }
    return winners;
  }

  static double crossover() {
    return std::stod(read_rows("results/crossover_analysis.csv",
                               {{"Baseline", "BestCpu"}, {"GpuVariant", "BestGpu"}})
                         .at(0)
                         .at("CrossoverSize"));
  }

  static std::vector<std::string> unsettled() {
    return reporting::load("results").runs.back().unsettled_tasks;
  }

  /// Its words after the first.
  static std::string next_flags(const Outcome& outcome) {
    std::smatch command;
    std::regex_search(outcome.err, command, std::regex("Next, .*:\n  \\S+ (.*)\n"));
    return command[1];
  }

  std::function<double(const app::Variant&, double size)> call_ms = threads_hurt;

 private:
  double cutoff_ms_ = INFINITY;
};

TEST_F(Search, EveryWayOfAskingGivesTheSameWinnerAtEverySize) {
  for (const int cores : {2, 192}) {
    set_cpu(cores, cores);
    EXPECT_STATUS(gpubench("--crossover --results-dir asked"), 0);
    EXPECT_STATUS(gpubench(""), 0);
    const auto winners = winners_in("results");
    EXPECT_EQ(winners.at("1"), "cpu host_1");
    EXPECT_EQ(winners.at("16384"), "cpu host_1");
    EXPECT_EQ(winners.at("4194304"), "gpu host");
    EXPECT_NEAR(crossover(), 21'000, 1'000);
    EXPECT_THAT(unsettled(), testing::IsEmpty());
    EXPECT_EQ(winners_in("asked"), winners);

    std::string sizes;
    for (const auto& entry : winners) {
      sizes += " " + entry.first;
    }
    EXPECT_STATUS(gpubench("--results-dir swept --sizes" + sizes), 0);
    EXPECT_EQ(winners_in("swept"), winners);
  }
}

TEST_F(Search, IsOneRunThatWritesOneRawFile) {
  EXPECT_STATUS(gpubench(""), 0);
  EXPECT_EQ(reporting::load("results").runs.size(), 1U);
  EXPECT_FALSE(std::filesystem::exists("results/crossover_raw_results.csv"));
  expect_same_after_recalc();
}

TEST_F(Search, ALargeMachineDropsTheCountsThatFallBehindAndKeepsItsBudget) {
  set_cpu(192, 384, 2);
  EXPECT_STATUS(gpubench("--budget 30"), 0);
  EXPECT_LE(now_ms, 30'000);
  EXPECT_THAT(distinct(raw_file, "Threads", {{"InputSize", "1"}, {"DeviceType", "cpu"}}),
              UnorderedElementsAre("1", "4", "16", "64", "96", "192", "384"));
  EXPECT_THAT(distinct(skips_file, "Reason", {{"Variant", "host_1"}, {"InputSize", "16777216"}}),
              ElementsAre(HasSubstr("far behind host;")));
  EXPECT_THAT(distinct(raw_file, "InputSize"), Contains("268435456"));
}

TEST_F(Search, ASweepOnALargeMachineDoesNotWaitForOneThread) {
  set_cpu(192, 192);
  EXPECT_STATUS(gpubench("--sizes 2^31"), 0);
  EXPECT_THAT(distinct(skips_file, "Variant"), ElementsAre("host_1", "host_4"));
}

TEST_F(Search, AHangIsWaitedForOnceAndOneThreadThatIsTooSlowIsNoFailure) {
  for (const int hanging : {12, 1}) {
    int hangs = 0;
    call_ms = [&](const app::Variant& variant, double) {
      if (!variant.family->finds_own_gpu && variant.threads() <= hanging) {
        ++hangs;
        throw app::CallTimedOut("it hangs");
      }
      return 2.0;
    };
    EXPECT_STATUS(gpubench("--sizes 8"), hanging == 1 ? 0 : 1);
    EXPECT_EQ(hangs, 1);
    EXPECT_THAT(distinct(skips_file, "Kind", {{"Variant", "host_1"}}), ElementsAre("too_slow"));
  }
}

TEST_F(Search, AVariantWithALargeFixedCostComesBackWhenItCouldWin) {
  set_cpu(2, 2);
  call_ms = [](const app::Variant& variant, double n) {
    if (variant.family->finds_own_gpu) {
      return 1 + (n * 0.8e-3);
    }
    // From size 100, it starts its threads.
    return variant.threads() == 1 || n < 100 ? 0.02 + (n * 1e-3) : 100 + (n * 1e-4);
  };
  EXPECT_STATUS(gpubench(""), 0);
  EXPECT_THAT(distinct(skips_file, "InputSize", {{"Variant", "host"}}), Contains("512"));
  EXPECT_EQ(winners_in("results").at("262144"), "cpu host");
}

TEST_F(Search, NoiseNeitherBreaksTheBudgetNorMovesTheCrossoverFar) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    set_cpu(2, 2);
    call_ms = [this, random = std::mt19937(seed)](const app::Variant& variant, double n) mutable {
      const double drift = 1.5 + (0.5 * std::sin(now_ms / 700));
      return threads_hurt(variant, n) * drift * std::lognormal_distribution(0.0, 0.2)(random);
    };
    const double start_ms = now_ms;
    EXPECT_STATUS(gpubench("--budget 10"), 0);
    EXPECT_LE(now_ms - start_ms, 12'500);
    EXPECT_NEAR(crossover(), 20'000, 4'000) << seed;
  }
}

TEST_F(Search, ACardThatOneVariantHasWokenIsNotWokenAgainForTheNext) {
  std::vector<app::Implementation>& implementations = program.workloads.front().implementations;
  implementations.push_back(implementations.back());
  implementations.back().family.name = "other";
  hardware.gpu_wake_ms = 250;
  EXPECT_STATUS(gpubench("--variants gpu --sizes 8"), 0);
  EXPECT_LT(now_ms, 2 * 250);
}

TEST_F(Search, FirstCallsAreNotCounted) {
  std::set<std::string> compiled;
  call_ms = [&](const app::Variant& variant, double n) {
    return compiled.insert(variant.name()).second ? 100'000 : threads_hurt(variant, n);
  };
  EXPECT_STATUS(gpubench("--budget 10"), 0);
  EXPECT_LE(now_ms - (100'000 * static_cast<double>(compiled.size())), 10'000);
  EXPECT_NEAR(crossover(), 21'000, 1'000);
}

TEST_F(Search, ACallThatOverrunsTheBudgetByAQuarterIsEndedAsASkip) {
  call_ms = [](const app::Variant&, double n) { return n < 64 ? 1 : 1e6; };
  const Outcome outcome = gpubench("--budget 8");
  EXPECT_STATUS(outcome, 0);
  EXPECT_NEAR(now_ms, 10'000, 10);
  EXPECT_THAT(distinct(skips_file, "Kind"), ElementsAre("too_slow"));
  EXPECT_THAT(distinct(skips_file, "InputSize"), ElementsAre("64"));
  EXPECT_THAT(unsettled(), ElementsAre("mine"));
}

TEST_F(Search, TakesLongStepsWhileAllIsFixedCost) {
  call_ms = [](const app::Variant&, double n) { return 20 + (n * 1e-3); };
  EXPECT_STATUS(gpubench("--variants host --threads 1 --budget 4"), 0);
  EXPECT_THAT(distinct(raw_file, "InputSize"), testing::IsSupersetOf({"4", "16", "64", "65536"}));
  EXPECT_THAT(distinct(raw_file, "InputSize"), Not(Contains("32")));
}

TEST_F(Search, AnUnsettledAnswerIsRecordedAndTheNextCommandSettlesIt) {
  launcher = {{"my tools/gpubench"}};
  const Outcome outcome = gpubench("--budget 1 --machine box --variants all --results-dir results");
  EXPECT_THAT(unsettled(), ElementsAre("mine"));
  EXPECT_THAT(outcome.err,
              HasSubstr("\n  'my tools/gpubench' --variants all --machine box --budget 60\n"));
  EXPECT_THAT(gpubench("--recalc").err, HasSubstr("--budget 60"));
  const Outcome longer = gpubench("--variants all --machine box --budget 60");
  EXPECT_THAT(unsettled(), testing::IsEmpty());
  EXPECT_THAT(longer.err, Not(HasSubstr("--crossover")));
}

TEST_F(Search, TheNextCommandKeepsTheTasksSettingsAndDeviceOfASweep) {
  script({app::matmul_workload(), app::matmul_fp64_workload(), app::life_workload()});
  add_gpu("First");
  add_gpu("Second");
  const std::string flags =
      next_flags(gpubench("--sizes 8 --precision fp64 --seed 7 --gpu 1 --variants simd_1,cuda "
                          "--runs 1 --results-dir a"));
  EXPECT_EQ(flags,
            "--crossover --seed 7 --variants simd_1,cuda --gpu 1 --tasks MatrixMultiplyFp64 "
            "--results-dir a");
  EXPECT_STATUS(gpubench(flags), 0);
  EXPECT_THAT(distinct("a/crossover_raw_results.csv", "Device", {{"Variant", "Cuda"}}),
              ElementsAre("Second"));
}

TEST_F(Search, AnExceptionMovesOnUntilOneSizeHasWorked) {
  call_ms = [](const app::Variant& variant, double n) {
    return n < (variant.family->finds_own_gpu ? 4096 : 5) ? throw std::runtime_error("too small")
                                                          : threads_hurt(variant, n);
  };
  const Outcome outcome = gpubench("");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.err, HasSubstr("host does not work at size 4, so it starts at 8"));
  EXPECT_EQ(read_rows(raw_file).front().at("InputSize"), "8");
  EXPECT_THAT(distinct(skips_file, "Kind"), ElementsAre("behind"));
  EXPECT_NEAR(crossover(), 21'000, 1'000);
}

TEST_F(Search, TheStepFromAFalseStartIsNotTakenForGrowth) {
  call_ms = [](const app::Variant& variant, double n) {
    return n < 50 ? throw std::runtime_error("too small") : threads_hurt(variant, n);
  };
  is_right = [this](const app::Variant&) { return (now_ms += 60) > 0; };
  EXPECT_STATUS(gpubench("--budget 10 --threads 1"), 0);
  EXPECT_THAT(distinct(raw_file, "InputSize"), testing::Contains("1024"));
}

TEST_F(Search, AVariantThatNeverWorksFailsOnceAndAHangFailsAtOnce) {
  const auto sizes_failed = [this](const auto& error, const std::string& flags) {
    call_ms = [=](const app::Variant& variant, double n) {
      return variant.family->finds_own_gpu ? throw error : threads_hurt(variant, n);
    };
    EXPECT_STATUS(gpubench(flags), 1);
    return distinct(skips_file, "InputSize", {{"Kind", "failed"}});
  };
  EXPECT_THAT(sizes_failed(std::runtime_error("it broke"), ""), ElementsAre("4096"));
  EXPECT_THAT(sizes_failed(std::runtime_error("it broke"), "--budget 0.5"), testing::SizeIs(1));
  EXPECT_THAT(sizes_failed(app::CallTimedOut("it hangs"), ""), ElementsAre("1"));
}

TEST_F(Search, AVariantNamedLikeAnothersThreadCountIsRefused) {
  std::vector<app::Implementation>& implementations = program.workloads.front().implementations;
  implementations.push_back(implementations.front());
  implementations.back().family.name = "host_1";
  expect_refusal(gpubench(""), "rename host or host_1");
}

}  // namespace
}  // namespace gpubench::test
