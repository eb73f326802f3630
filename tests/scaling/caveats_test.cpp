#include "scaling/caveats.hpp"

#include <gtest/gtest.h>

#include "tests/scaling/made_up.hpp"

namespace gpubench::scaling {
namespace {

using made_up::steady;

/// One run of gpubench's own, on a whole server of 192 cores.
class Caveats : public testing::Test {
 protected:
  void measure(std::vector<CaseSamples> cases, Dataset dataset = Study::Strong) {
    for (CaseSamples& measured : cases) {
      measured.run_id = "r";
    }
    results.studies.clear();
    made_up::add_cases(results, dataset, std::move(cases));
  }

  void skip(const std::string& variant, std::int64_t size, SkipKind kind) {
    results.skips = {{made_up::matmul, variant, size, "why", "r", "box", kind, DeviceType::Cpu,
                      made_up::facts_of(variant)}};
  }

  [[nodiscard]] std::vector<Caveat> all() const {
    return verdict_caveats(results, analyse(results), {made_up::matmul, "box", ""});
  }

  /// Throws unless there is just one, of this kind.
  template <typename Kind>
  [[nodiscard]] Kind only() const {
    const std::vector<Caveat> found = all();
    EXPECT_EQ(found.size(), 1U);
    return std::get<Kind>(found.at(0));
  }

  Results results{.runs = {{.id = "r",
                            .machine = {.name = "box",
                                        .cpu = {.logical_cpus = 384,
                                                .physical_cores = 192,
                                                .usable_cpus = 384,
                                                .usable_cores = 192,
                                                .fast_cores = 192},
                                        .devices = {{.name = "card"}}}}}};
  RunRecord& run = results.runs[0];
  CaseSamples gpu = steady("CudaTuned", 8, 1);
};

TEST_F(Caveats, AnHonestRunHasNone) {
  measure({steady("Simd_16", 8, 4), steady("Simd_192", 8, 9), gpu, steady("Simd_192", 16, 9),
           steady("CudaTuned", 16, 2)});
  skip("Simd_16", 16, SkipKind::Behind);
  EXPECT_TRUE(all().empty());
}

TEST_F(Caveats, AFlagOrASkipLeftNoTunedCaseOnAllCores) {
  measure({steady("Simd_16", 8, 4), steady("Parallel_192", 8, 90), gpu});
  EXPECT_EQ(only<caveat::IdleCores>().threads, 16);
  EXPECT_FALSE(only<caveat::IdleCores>().skip);
  skip("Simd_192", 8, SkipKind::Failed);
  EXPECT_EQ(only<caveat::IdleCores>().skip->variant, "Simd_192");
  skip("Simd_192", 8, SkipKind::Behind);
  EXPECT_TRUE(all().empty());
  skip("Simd_64", 8, SkipKind::Behind);
  EXPECT_EQ(only<caveat::IdleCores>().cores, 192);
}

TEST_F(Caveats, ALibraryHadFewerThreadsThanCoresOrIsUnknown) {
  run.build.blas_max_threads = 64;
  measure({steady("Blas_64", 8, 4), gpu});
  EXPECT_EQ(only<caveat::LibraryLimit>().threads, 64);
  measure({steady("Blas_64", 8, 4), steady("Eigen_192", 8, 9), gpu});
  EXPECT_EQ(only<caveat::LibraryLimit>().cores, 192);
  run.build.blas_recognised = false;
  run.build.blas_library = "mine";
  EXPECT_EQ(only<caveat::UnknownBlas>().library, "mine");
  measure({steady("Eigen_192", 8, 9), gpu});
  EXPECT_TRUE(all().empty());
}

TEST_F(Caveats, AQuotaOrAMaskGaveTheJobAPart) {
  measure({steady("Simd_96", 8, 4), gpu});
  run.machine.cpu.usable_cpus = 192;
  run.machine.cpu.usable_cores = 96;
  EXPECT_FALSE(only<caveat::PartOfMachine>().by_quota);
  run.machine.cpu.quota_cpus = 96;
  EXPECT_TRUE(only<caveat::PartOfMachine>().by_quota);
}

TEST_F(Caveats, Release1sUsableCoresAreOnlyTheFastOnes) {
  measure({steady("Simd_96", 8, 4), gpu});
  run.machine.cpu.usable_cores = 96;
  run.machine.cpu.fast_cores.reset();
  EXPECT_TRUE(all().empty());
}

TEST_F(Caveats, TheBestCpuVariantMayBeMissingOnlyIfSlowerOrInASearch) {
  const std::vector cases{steady("Simd_192", 8, 0.5), gpu, steady("Eigen_192", 16, 9),
                          steady("CudaTuned", 16, 2)};
  measure(cases);
  EXPECT_EQ(only<caveat::MissingVariant>().variant, "Simd_192");
  skip("Simd_192", 16, SkipKind::Failed);
  EXPECT_EQ(only<caveat::MissingVariant>().size, 16);
  skip("Simd_192", 16, SkipKind::TooSlow);
  EXPECT_TRUE(all().empty());
  results.skips.clear();
  measure(cases, search_dataset);
  EXPECT_TRUE(all().empty());
}

TEST_F(Caveats, ASearchNeedsAllCoresAtOneOfItsSizes) {
  measure({steady("Simd_4", 8, 9), gpu}, search_dataset);
  EXPECT_EQ(only<caveat::IdleCores>().threads, 4);
  skip("Simd_192", 4, SkipKind::Behind);
  EXPECT_TRUE(all().empty());
}

TEST_F(Caveats, TimeMustFallByHalfOverADoubledSizeAndBeyondTheNoise) {
  const auto falls = [&](std::int64_t size, std::vector<double> times_ms) {
    measure({steady("Simd_192", 100, 10), made_up::timed("Simd_192", size, std::move(times_ms))});
    return !all().empty();
  };
  EXPECT_TRUE(falls(200, {4.9}));
  EXPECT_FALSE(falls(200, {5}));
  EXPECT_FALSE(falls(199, {1}));
  EXPECT_FALSE(falls(200, {4, 4, 6}));
}

TEST_F(Caveats, OnlyAForeignTimeIsTooFastForTheLink) {
  CaseSamples split = steady("MultiCuda_2", 8, 1);
  split.problem.bytes_out = 130e6;
  measure({steady("Simd_192", 8, 4), split});
  EXPECT_TRUE(all().empty());
  split.foreign = true;
  measure({steady("Simd_192", 8, 4), split});
  EXPECT_EQ(only<caveat::NoTransfers>().gigabytes_per_second, 65);
}

TEST_F(Caveats, APersonsCodeGainsNothingFromTheCores) {
  measure({steady("numpy", 8, 40), gpu});
  CaseSamples& numpy = results.studies[Study::Strong].cases[0];
  numpy.facts.threads = 192;
  run.case_notes = {{.task = made_up::matmul, .variant = "numpy", .size = 8, .one_thread_ms = 42}};
  EXPECT_EQ(only<caveat::SerialCpu>().one_thread_ms, 42);
  run.case_notes[0].one_thread_ms = 80;
  EXPECT_TRUE(all().empty());

  std::vector counted{steady("numpy_1", 8, 40), steady("numpy_192", 8, 50)};
  counted[0].facts.effort = counted[1].facts.effort = Effort::Unknown;
  measure(counted);
  EXPECT_EQ(only<caveat::SerialCpu>().time_ms, 50);

  // No code gains from threads in so short a time.
  counted[0].times_ms = steady("numpy_1", 8, 4).times_ms;
  measure(counted);
  EXPECT_TRUE(all().empty());
}

TEST_F(Caveats, SlowFloat64ComesFromTheCardsRecordOrItsLimits) {
  gpu.device = "card";
  gpu.problem.precision = Precision::Fp64;
  measure({steady("Simd_192", 8, 4), gpu});
  EXPECT_TRUE(all().empty());
  results.limits = {{DeviceType::Gpu, "card", "Fp32", "", 3200, "", "r", "box"},
                    {DeviceType::Gpu, "card", "Fp64", "", 100, "", "r", "box"}};
  EXPECT_EQ(only<caveat::SlowFp64>().ratio, 1.0 / 32);
  run.machine.devices[0].fp64_ratio = 0.5;
  EXPECT_TRUE(all().empty());
}

}  // namespace
}  // namespace gpubench::scaling
