#include <gtest/gtest.h>

#include "tests/scaling/made_up.hpp"

namespace gpubench::scaling {
namespace {

using made_up::steady;
using made_up::study_of;
using made_up::timed;

VerdictRow judged(std::vector<CaseSamples> cases) {
  return made_up::analyse(Study::Strong, std::move(cases)).verdict.sizes.at(0);
}

CaseSamples computing(double time_ms, double compute_ms) {
  CaseSamples measured = steady("Cuda", 8, time_ms);
  measured.phases.compute_ms = {compute_ms};
  return measured;
}

/// The GPU's time at sizes 1, 2, ..., against a CPU that always takes 10 ms.
CrossoverRow crossover_of(const std::vector<double>& gpu_ms) {
  std::vector<CaseSamples> cases;
  for (std::int64_t size = 1; size <= std::ssize(gpu_ms); ++size) {
    cases.push_back(steady("Simd_2", size, 10));
    cases.push_back(steady("Cuda", size, gpu_ms[size - 1]));
  }
  return made_up::analyse(Study::Strong, cases).verdict.crossovers.back();
}

TEST(Verdict, SetsTheBestValidCasesAgainstEachOther) {
  const VerdictRow row =
      judged({steady("Sequential", 8, 900), timed("Simd_4", 8, {8, 9, 10, 11, 12}),
              made_up::invalid(steady("CudaTuned", 8, 0.1)), timed("Cuda", 8, {1, 2, 2, 2, 4}),
              steady("CudaLibrary", 8, 3)});
  EXPECT_EQ(row.cpu_variant, "Simd_4");
  EXPECT_EQ(row.gpu_variant, "Cuda");
  EXPECT_EQ(row.speedup, 5);
  EXPECT_EQ(row.speedup_low, 2);
  EXPECT_EQ(row.speedup_high, 12);
  EXPECT_EQ(row.winner, Winner::Gpu);
  EXPECT_EQ(row.sequential_ms, 900);
  EXPECT_EQ(row.overhead_percent, std::nullopt);
}

TEST(Verdict, CallsATieATie) {
  const auto winner = [](const std::vector<double>& cpu, const std::vector<double>& gpu) {
    return judged({timed("Simd_1", 8, cpu), timed("Cuda", 8, gpu)}).winner;
  };
  const std::vector<double> five(5, 10.0);
  EXPECT_EQ(winner(five, {5, 5, 5, 5, 10}), Winner::Tie);
  EXPECT_EQ(winner(five, std::vector(5, 9.0)), Winner::Gpu);
  EXPECT_EQ(winner(five, std::vector(5, 11.0)), Winner::Cpu);
  EXPECT_EQ(winner(five, std::vector(4, 9.0)), Winner::Tie);
  EXPECT_EQ(winner({10}, {12}), Winner::Tie);
  EXPECT_EQ(winner({10}, {13}), Winner::Cpu);
  EXPECT_EQ(winner({10}, {7.9}), Winner::Gpu);
}

TEST(Verdict, HasNoWinnerWithOneSide) {
  EXPECT_EQ(judged({steady("Simd_1", 8, 1)}).winner, std::nullopt);
  const VerdictRow row = judged({computing(10, 1)});
  EXPECT_EQ(row.winner, std::nullopt);
  EXPECT_EQ(row.overhead_percent, 90);
  EXPECT_EQ(row.break_even_reuse, std::nullopt);
}

TEST(Verdict, BreakEvenIsTheFirstReuseThatPays) {
  const auto reuse = [](double gpu_ms, double compute_ms) {
    return judged({steady("Simd_1", 8, 4), computing(gpu_ms, compute_ms)}).break_even_reuse;
  };
  EXPECT_EQ(reuse(3, 1), 1);
  EXPECT_EQ(reuse(9, 1), 3);
  EXPECT_EQ(reuse(10, 1), 4);  // At three uses it is a draw.
  EXPECT_EQ(reuse(10, 4), std::nullopt);
  EXPECT_EQ(reuse(3, 3.1), 1);
}

TEST(Verdict, BreakEvenIsThatOfTheBestVariantForReuse) {
  CaseSamples fast_kernel = steady("CudaLibrary", 8, 11);
  fast_kernel.phases.compute_ms = {1};
  const VerdictRow row = judged({steady("Simd_1", 8, 4), computing(10, 3.5), fast_kernel});
  EXPECT_EQ(row.gpu_variant, "Cuda");
  EXPECT_EQ(row.overhead_percent, 65);
  EXPECT_EQ(row.break_even_reuse, 4);
  EXPECT_EQ(row.reuse_variant, "CudaLibrary");
}

TEST(Verdict, LeavesOutWhatIsNotOneMachinesGpu) {
  CaseSamples repeated = steady("MultiCuda_2", 8, 1);
  repeated.device = "A100" + std::string(repeated_device_suffix);
  const VerdictRow row = judged({repeated, steady("MpiCuda_4", 8, 1), steady("Mpi_4", 8, 1),
                                 steady("OpenCL", 8, 5), steady("Simd_1", 8, 6)});
  EXPECT_EQ(row.gpu_variant, "");
  EXPECT_EQ(row.cpu_variant, "OpenCL");
}

TEST(Verdict, OffersOneGpuAndSeveralApart) {
  std::vector cases{steady("Simd_1", 8, 8), steady("Cuda", 8, 4), steady("MultiCuda_1", 8, 5)};
  EXPECT_TRUE(made_up::analyse(Study::Strong, cases).one_gpu.sizes.empty());
  cases.push_back(steady("MultiCuda_8", 8, 1));
  const Analysis analysis = made_up::analyse(Study::Strong, cases);
  EXPECT_EQ(analysis.verdict.sizes.at(0).gpu_variant, "MultiCuda_8");
  EXPECT_EQ(analysis.one_gpu.sizes.at(0).gpu_variant, "Cuda");
  EXPECT_EQ(analysis.several_gpus.crossovers.back().max_speedup, 8);
}

TEST(Verdict, JudgesAgainstImportedRowsOfTheSameProblem) {
  CaseSamples rented = steady("Cuda", 8, 2);
  rented.machine = "cloud";
  Results results{.studies = {{Study::Strong, study_of({steady("Simd_1", 8, 8)})}}};
  made_up::add_cases(results, gpu_results_dataset, {rented});
  const Analysis analysis = analyse(results);
  ASSERT_EQ(analysis.verdict.sizes.size(), 1U);
  EXPECT_EQ(analysis.verdict.sizes[0].machine, "box");
  EXPECT_EQ(analysis.verdict.sizes[0].gpu_machine, "cloud");
  EXPECT_EQ(analysis.verdict.sizes[0].speedup, 4);
  EXPECT_TRUE(analysis.summary.back().imported);

  results.studies[Study::Strong].settings[Origin::Sweep][made_up::matmul]["seed"] = "1";
  results.studies[Study::Strong].settings[Origin::GpuResults][made_up::matmul]["seed"] = "2";
  EXPECT_EQ(analyse(results).verdict.sizes.at(0).speedup, std::nullopt);
}

TEST(Verdict, PairsMachinesOnlyUpToItsLimit) {
  const auto analysed = [](int pairs_of_machines) {
    std::vector<CaseSamples> cases;
    for (int machine = 0; machine < 2 * pairs_of_machines; ++machine) {
      cases.push_back(steady(machine % 2 == 0 ? "Cuda" : "Simd_1", 8, 2));
      cases.back().machine = std::to_string(machine);
      cases.back().foreign = true;
    }
    return made_up::analyse(Study::Strong, cases);
  };
  EXPECT_EQ(analysed(100).verdict.sizes.size(), most_machine_pairs);
  const Analysis beyond = analysed(101);
  EXPECT_EQ(beyond.verdict.sizes.size(), 202U);
  EXPECT_EQ(beyond.excluded.at(0).reason, ExcludedRows::Reason::TooManyPairs);
}

TEST(Crossover, FollowsTheLastSizeThatTheCpuHolds) {
  const CrossoverRow row = crossover_of({20, 5, 10, 2, 4});
  EXPECT_EQ(row.baseline, best_cpu);
  EXPECT_EQ(row.gpu_variant, best_gpu);
  EXPECT_EQ(row.last_cpu_win_size, 3);
  EXPECT_EQ(row.crossover_size, 4);
  EXPECT_EQ(row.max_speedup, 5);
  EXPECT_EQ(row.max_speedup_size, 4);
}

TEST(Crossover, EitherEndCanBeMissing) {
  const CrossoverRow always = crossover_of({5, 4});
  EXPECT_EQ(always.last_cpu_win_size, std::nullopt);
  EXPECT_EQ(always.crossover_size, 1);
  const CrossoverRow never = crossover_of({40, 20});
  EXPECT_EQ(never.last_cpu_win_size, 2);
  EXPECT_EQ(never.crossover_size, std::nullopt);
  EXPECT_EQ(never.max_speedup, 0.5);
}

Results swept_and_searched() {
  Results results;
  made_up::add_cases(results, Study::Strong,
                     {steady("Simd_1", 64, 1), timed("Cuda", 64, {2}), steady("Simd_1", 128, 8),
                      steady("Cuda", 128, 3)});
  made_up::add_cases(results, search_dataset,
                     {timed("Cuda", 64, {4}), steady("Simd_1", 90, 3), steady("Cuda", 90, 2.5)});
  return results;
}

TEST(Crossover, DrawsOnTheSearchAndTheSweep) {
  const Analysis analysis = analyse(swept_and_searched());
  EXPECT_EQ(analysis.summary.size(), 4U);
  ASSERT_EQ(analysis.cases.size(), 6U);
  EXPECT_EQ(analysis.cases[1].origin, Origin::Sweep);
  EXPECT_EQ(analysis.cases[2].origin, Origin::Search);
  EXPECT_EQ(analysis.verdict.sizes.at(0).gpu_ms, 3);
  EXPECT_EQ(analysis.verdict.crossovers.back().crossover_size, 90);
}

TEST(Crossover, LeavesOutASearchOfAnotherProblemDeviceInputOrCode) {
  Results problem = swept_and_searched();
  problem.studies[Study::Strong].settings[Origin::Sweep][made_up::matmul]["seed"] = "1";
  problem.studies[Study::Strong].settings[Origin::Search][made_up::matmul]["seed"] = "2";
  Results device = swept_and_searched();
  device.studies[Study::Strong].cases.back().device = "H100";
  Results input = swept_and_searched();
  Results code = swept_and_searched();
  for (const Origin origin : {Origin::Sweep, Origin::Search}) {
    const std::string id = origin == Origin::Sweep ? "old" : "new";
    code.runs.push_back({.id = id, .options = {{fingerprint_key(made_up::matmul), id}}});
  }
  for (CaseSamples& measured : input.studies[Study::Strong].cases) {
    measured.problem.bytes_in = measured.origin == Origin::Sweep ? 8 : 16;
  }
  for (CaseSamples& measured : code.studies[Study::Strong].cases) {
    measured.run_id = measured.origin == Origin::Sweep ? "old" : "new";
  }
  using enum ExcludedRows::Reason;
  for (const auto& [results, reason] : {std::pair(problem, OtherProblem),
                                        {device, OtherDevice},
                                        {input, OtherInput},
                                        {code, OtherCode}}) {
    const Analysis analysis = analyse(results);
    EXPECT_EQ(analysis.verdict.crossovers.back().crossover_size, 128);
    ASSERT_EQ(analysis.excluded.size(), 1U);
    EXPECT_EQ(analysis.excluded[0].reason, reason);
  }
}

}  // namespace
}  // namespace gpubench::scaling
