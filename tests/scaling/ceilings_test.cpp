#include "scaling/ceilings.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "scaling/payoff.hpp"
#include "tests/scaling/made_up.hpp"

namespace gpubench::scaling {
namespace {

const Card& card(std::string_view id) { return *find_card(built_in_cards(), id); }

ProblemFacts product(double n, Precision precision) {
  const double matrix = (precision == Precision::Fp64 ? 8 : 4) * n * n;
  return {
      .flops = 2 * n * n * n, .bytes_in = 2 * matrix, .bytes_out = matrix, .precision = precision};
}

ProblemFacts sum(double n) {
  return {.flops = n - 1, .bytes_in = 4 * n, .bytes_out = 4, .precision = Precision::Fp32};
}

TEST(Cards, Fp32PeaksAreTwiceCoresTimesClock) {
  const std::map<std::string, std::pair<double, double>> cores_and_mhz{
      {"t4", {2560, 1590}},       {"l4", {7424, 2040}},       {"v100", {5120, 1530}},
      {"a100", {6912, 1410}},     {"h100", {16896, 1980}},    {"h200", {16896, 1980}},
      {"rtx3060", {3584, 1777}},  {"rtx4090", {16384, 2520}}, {"rtx5080", {10752, 2617}},
      {"rtx5090", {21760, 2407}}, {"mi300x", {38912, 2100}},  {"mi300a", {29184, 2100}},
      {"gh200", {16896, 1980}}};
  for (const Card& known : built_in_cards()) {
    const auto [cores, mhz] = cores_and_mhz.at(known.id);
    EXPECT_NEAR(2e-6 * cores * mhz / *known.fp32_tflops, 1, 0.006) << known.id;
  }
}

TEST(Cards, AreFoundInADevicesOrAVariantsName) {
  const auto id_in = [](std::string_view name) {
    const Card* const found = card_mentioned_in(name);
    return found == nullptr ? "" : found->id;
  };
  EXPECT_EQ(id_in("NVIDIA GH200 480GB"), "gh200");
  EXPECT_EQ(id_in("NVIDIA GeForce RTX 4090"), "rtx4090");
  EXPECT_EQ(id_in("cupy_T4_ms"), "t4");
  EXPECT_EQ(id_in("NVIDIA T400"), "");
  EXPECT_EQ(id_in("NVIDIA L40S"), "");
}

TEST(LeastTime, IsTheLaunchAndTheLongestTerm) {
  const LeastTime tiny = least_time(product(16, Precision::Fp32), card("a100"));
  EXPECT_NEAR(tiny.ms, 0.003065, 1e-6);
  EXPECT_EQ(tiny.bound, Bound::Launch);

  const LeastTime middle = least_time(product(1000, Precision::Fp32), card("a100"));
  EXPECT_NEAR(middle.ms, 0.256968, 1e-6);
  EXPECT_EQ(middle.bound, Bound::Link);
  EXPECT_NEAR(*middle.resident_ms, 0.088470, 1e-6);

  const LeastTime doubles = least_time(product(1000, Precision::Fp64), card("rtx4090"));
  EXPECT_NEAR(doubles.ms, 1.294990, 1e-6);
  EXPECT_EQ(doubles.bound, Bound::Arithmetic);

  // The link carries both ways at once.
  EXPECT_NEAR(least_time({.bytes_in = 63e6, .bytes_out = 126e6}, card("h100")).ms, 2.003, 1e-9);
}

TEST(LeastTime, LeavesOutWhatIsUnknownAndTheMemoryWhileTheCacheHoldsTheData) {
  EXPECT_FALSE(least_time({.bytes_in = 20 << 20, .bytes_out = 20 << 20}, card("a100")).resident_ms);
  EXPECT_NEAR(*least_time({.bytes_in = 2039e6}, card("a100")).resident_ms, 1.003, 1e-9);
  EXPECT_FALSE(least_time({.flops = 1e15}, card("a100")).counts_arithmetic);
  EXPECT_FALSE(least_time(product(8192, Precision::Tf32), card("t4")).counts_arithmetic);
  const LeastTime nothing = least_time({}, card("a100"));
  EXPECT_EQ(nothing.ms, 0.003);
  EXPECT_FALSE(nothing.counts_link || nothing.resident_ms);
  EXPECT_TRUE(least_time(sum(1e9), card("t4")).fits);
  EXPECT_FALSE(least_time(sum(5e9), card("t4")).fits);
}

// cuBLAS at 8192 is from RIKEN-RCCS/GEMMul8, commit 48958ab. Its GH200 has an H100's processor.
TEST(LeastTime, IsNotBeatenByPublishedRates) {
  struct Published {
    const char* card;
    double side;
    Precision precision;
    double tflops;
  };
  using enum Precision;
  for (const Published& run : std::vector<Published>{{"a100", 8192, Fp32, 18.9},
                                                     {"a100", 8192, Tf32, 126},
                                                     {"a100", 8192, Fp64, 18.0},
                                                     {"h100", 8192, Fp32, 51.4},
                                                     {"h100", 8192, Tf32, 412},
                                                     {"h100", 8192, Fp64, 62.0},
                                                     {"h100", 4096, Fp32, 51},
                                                     {"rtx5080", 8192, Fp32, 38.3},
                                                     {"rtx5080", 8192, Tf32, 59.7},
                                                     {"rtx5080", 8192, Fp64, 0.85}}) {
    const ProblemFacts problem = product(run.side, run.precision);
    const double ms = *problem.flops / run.tflops / 1e9;
    const double share = *least_time(problem, card(run.card)).resident_ms / ms;
    EXPECT_GT(share, 0.56) << run.card << ' ' << run.tflops;
    EXPECT_LT(share, 0.89) << run.card << ' ' << run.tflops;
  }
  // On an H100, CUB sums 3193 GB/s, and pinned memory arrives at 55 GB/s.
  const LeastTime gigabyte = least_time(sum(0.25e9), card("h100"));
  EXPECT_LT(*gigabyte.resident_ms, 1000.0 / 3193);
  EXPECT_LT(gigabyte.ms, 1000.0 / 55);
}

TEST(Ceilings, AreOverTheFastestValidCpuCaseInTheTasksPrecision) {
  std::vector cases{made_up::steady("Sequential", 4096, 9000),
                    made_up::steady("Simd_4", 4096, 400),
                    made_up::invalid(made_up::steady("Simd_8", 4096, 1)),
                    made_up::steady("Mpi_4", 4096, 2),
                    made_up::steady("Cuda", 4096, 3),
                    made_up::steady("Cuda", 8192, 30)};
  for (CaseSamples& measured : cases) {
    measured.problem = product(4096, Precision::Fp32);
  }
  Results results{.studies = {{Study::Strong, made_up::study_of(cases)}},
                  .what_if = {.cards = {card("a100")}}};
  const Analysis analysis = analyse(results, 4);
  ASSERT_EQ(analysis.ceilings.size(), 1U);
  EXPECT_EQ(analysis.ceilings[0].cpu_variant, "Simd_4");
  EXPECT_NEAR(analysis.ceilings[0].max_speedup(), 68.07, 0.01);

  results.studies[Study::Strong].tasks[made_up::matmul].precision = Precision::Tf32;
  EXPECT_EQ(analyse(results, 4).ceilings.at(0).least.bound, Bound::Link);
}

TEST(GpuCost, IsLowerOnlyWhereTheWholeIntervalClearsBreakEven) {
  std::vector<VerdictRow> rows;
  for (const double speedup : {1.0, 4.0, 3.1, 5.0, 8.0}) {
    rows.push_back({.size = std::ssize(rows) + 1,
                    .speedup = speedup,
                    .speedup_low = 0.9 * speedup,
                    .speedup_high = 1.1 * speedup});
  }
  rows.push_back({.size = 6});
  std::vector<const VerdictRow*> sizes(rows.size());
  std::ranges::transform(rows, sizes.begin(), [](const VerdictRow& row) { return &row; });

  const GpuCost cheap = gpu_cost_of(sizes, 3).value();
  EXPECT_EQ(cheap.cheaper_from, 4);
  EXPECT_EQ(cheap.largest->size, 5);
  const GpuCost level = gpu_cost_of(sizes, 8).value();
  EXPECT_TRUE(level.level && !level.cheaper_from);
  EXPECT_FALSE(gpu_cost_of(sizes, 9)->level);
  const GpuCost early = gpu_cost_of(std::span(sizes).first(3), 3).value();
  EXPECT_FALSE(early.cheaper_from);
  EXPECT_EQ(early.cheaper_sizes, std::vector<std::int64_t>{2});
  EXPECT_FALSE(gpu_cost_of(std::span(sizes).last(1), 3));
}

TEST(GpuCost, ASingleRunNearBreakEvenIsLevel) {
  const VerdictRow row{
      .size = 8, .speedup = 11.1, .speedup_low = 11.1, .speedup_high = 11.1, .has_few_runs = true};
  const std::vector<const VerdictRow*> sizes{&row};
  const GpuCost near = gpu_cost_of(sizes, 11).value();
  EXPECT_TRUE(near.level && !near.cheaper_from);
  EXPECT_EQ(gpu_cost_of(sizes, 8)->cheaper_from, 8);
}

}  // namespace
}  // namespace gpubench::scaling
