// Which cases the flags ask for, on scripted machines.

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

class Plan : public ScriptedTest {
 protected:
  std::set<std::string> column_after(const std::string& flags,
                                     const std::string& column = "Variant") {
    EXPECT_STATUS(gpubench("--sizes 512 --runs 1 " + flags), 0);
    return distinct(raw_file, column);
  }
};

TEST_F(Plan, DefaultThreadsFollowTheUsableCpus) {
  EXPECT_THAT(column_after("--variants parallel"),
              UnorderedElementsAre("Parallel_1", "Parallel_2", "Parallel_4", "Parallel_6",
                                   "Parallel_8", "Parallel_12"));
  set_cpu(3, 3);
  EXPECT_THAT(column_after("--variants par,eigen"),
              ElementsAre("Eigen_1", "Eigen_3", "Parallel_1", "Parallel_2", "Parallel_3"));
  set_cpu(32, 64);
  EXPECT_THAT(column_after("--variants simd --quick"),
              UnorderedElementsAre("Simd_1", "Simd_4", "Simd_6", "Simd_32", "Simd_64"));
  EXPECT_THAT(
      column_after("--preset node"),
      testing::AllOf(Contains("Simd_16"), Contains("Blas_64"), Not(Contains("Sequential"))));
}

TEST_F(Plan, MoreThreadsThanCpusRunWithANoteUnlessOpenMpForbidsThem) {
  hardware.cpu.thread_limit = 16;
  const Outcome outcome = gpubench("--sizes 8 --variants parallel --threads 16,17");
  EXPECT_THAT(outcome.err, HasSubstr("16 threads are more than the 12 CPUs"));
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Parallel_16"));
  EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre("OMP_THREAD_LIMIT is 16"));
}

TEST_F(Plan, TokensIgnoreCaseSpacesAndTheKindOfSeparator) {
  add_gpu("Card");
  EXPECT_THAT(
      column_after(R"(--variants " SEQ, Parallel-4,threads:2,ILGPU,CudaTuned,multi cuda 1")"),
      ElementsAre("Cuda", "CudaTuned", "MultiCuda_1", "Parallel_2", "Parallel_4", "Sequential"));
  EXPECT_THAT(column_after("--variants gpu", "DeviceType"), ElementsAre("gpu"));
  EXPECT_THAT(column_after("--variants cpu", "DeviceType"), ElementsAre("cpu"));
}

TEST_F(Plan, SettingsThatChangeHowAVariantRunsChangeItsName) {
  add_gpu("Card");
  EXPECT_THAT(column_after("--variants simd_1 --simd portable,AVX2,avx512"),
              ElementsAre("SimdAvx2_1", "SimdPortable_1"));
  EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre("this CPU has no avx512"));
  EXPECT_THAT(column_after("--variants cuda,multi_cuda --p2p on,off --host-memory pageable,pinned"),
              UnorderedElementsAre("Cuda", "CudaPinned", "MultiCuda_1", "MultiCudaPinned_1",
                                   "MultiCudaNoP2p_1", "MultiCudaNoP2pPinned_1"));
}

TEST_F(Plan, TheSingleDeviceComesFromTheFlagTheEnvironmentOrThePolicy) {
  add_gpu("Small", 100 * mebibyte);
  add_gpu("Large", 900 * mebibyte);
  add_gpu("Middling", 500 * mebibyte);
  EXPECT_THAT(column_after("--variants cuda", "Device"), ElementsAre("Small"));
  EXPECT_THAT(column_after("--variants cuda --gpu-policy most-free", "Device"),
              ElementsAre("Large"));
  program.default_gpu = "2";
  EXPECT_THAT(column_after("--variants cuda --gpu-policy most-free", "Device"),
              ElementsAre("Middling"));
  EXPECT_THAT(column_after("--variants cuda --gpu 0", "Device"), ElementsAre("Small"));
  program.default_gpu = "first";
  expect_refusal(gpubench("--quick"), "GPUBENCH_GPU");
  EXPECT_STATUS(gpubench("--recalc"), 0);
}

TEST_F(Plan, TheOtherRuntimeUsesTheSameCardOrNone) {
  add_gpu("First");
  add_gpu("Second");
  add_gpu("Second, through OpenCL", 900 * mebibyte, gpu::Runtime::opencl);
  hardware.gpus.devices[1].same_card = 2;
  hardware.gpus.devices[2].same_card = 1;
  EXPECT_THAT(column_after("--variants cuda,opencl --gpu 1", "Device"),
              ElementsAre("Second", "Second, through OpenCL"));
  EXPECT_THAT(column_after("--variants cuda,opencl --gpu 0"), ElementsAre("Cuda"));
  EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre(HasSubstr("OpenCL does not see")));
}

TEST_F(Plan, AnOpenClCpuRunsOnlyWhenPickedAndIsNoGpu) {
  add_gpu("A CPU", 900 * mebibyte, gpu::Runtime::opencl);
  hardware.gpus.devices[0].is_cpu = true;
  expect_refusal(gpubench("--variants opencl"), "only CPU devices");
  EXPECT_THAT(column_after("--variants opencl --gpu 0", "DeviceType"), ElementsAre("cpu"));
  expect_refusal(gpubench("--variants opencl --gpu 0 --require-gpu"), "--require-gpu");
}

TEST_F(Plan, EightGpusGiveEightCountsAndRepeatedOnesNoVerdict) {
  for (int i = 0; i < 8; ++i) {
    add_gpu("Card");
  }
  run_ms = [](const app::Variant& variant, double) {
    return variant.family->runtime ? 80.0 / variant.workers : 40.0;
  };
  EXPECT_EQ(column_after("--variants simd_1,multi_cuda").size(), 9U);
  EXPECT_THAT(distinct("results/verdict.csv", "BestGpuVariant"), ElementsAre("MultiCuda_8"));

  EXPECT_THAT(column_after("--variants simd_1,multi_cuda --gpus 3,3", "Device"),
              Contains("Card (repeated device)"));
  EXPECT_THAT(distinct("results/verdict.csv", "BestGpuVariant"), ElementsAre("MultiCuda_1"));
}

TEST_F(Plan, RequireGpuRefusesOnlyWhenOneIsMissing) {
  expect_refusal(gpubench("--quick --require-gpu"), "no CUDA driver");
  add_gpu("Card");
  expect_refusal(gpubench("--quick --require-gpu --variants cuda,opencl"), "no OpenCL platform");
  EXPECT_FALSE(std::filesystem::exists("results"));
  EXPECT_STATUS(gpubench("--quick --require-gpu"), 0);
}

TEST_F(Plan, CasesThatDoNotFitAreSkippedWithWhatTheyNeed) {
  add_gpu("Card", 8 * mebibyte);
  hardware.available_memory = [] { return std::uint64_t{25'000'000'000}; };
  EXPECT_STATUS(gpubench("--variants seq,cuda --sizes 512,1024,46341"), 0);
  EXPECT_THAT(distinct(skips_file, "Reason", {{"InputSize", "46341"}}),
              ElementsAre("needs 24.0 GiB of host memory, and 23.3 GiB is available"));
  EXPECT_THAT(distinct(skips_file, "Reason", {{"InputSize", "1024"}}),
              ElementsAre("needs 12.0 MiB on device 0, and 8.00 MiB is available"));

  for (const std::string budget : {"2MiB", "25%", "0=2048kib,90%"}) {
    EXPECT_THAT(column_after("--variants seq,cuda --vram-budget " + budget),
                ElementsAre("Sequential"));
    EXPECT_THAT(distinct(skips_file, "Reason"), ElementsAre(HasSubstr("2.00 MiB is allowed")));
  }
  hardware.free_device_bytes = [](int) { return 1000; };
  EXPECT_THAT(column_after("--variants seq,cuda"), ElementsAre("Sequential"));
}

TEST_F(Plan, WeakScalingGrowsTheSizeWithThreadsAndDevices) {
  add_gpu("Card");
  add_gpu("Card");
  const std::filesystem::path weak = "results/weak_raw_results.csv";
  EXPECT_STATUS(gpubench("--weak-scale --weak-base 512 --runs 1"), 0);
  const std::set<std::string> scaled{"512", "645", "813", "930", "1024", "1172"};
  EXPECT_EQ(distinct(weak, "InputSize"), scaled);
  EXPECT_THAT(distinct(weak, "InputSize", {{"Variant", "Parallel_12"}}), ElementsAre("1172"));
  EXPECT_THAT(distinct(weak, "InputSize", {{"Variant", "MultiCuda_2"}}), ElementsAre("645"));
  EXPECT_THAT(distinct(weak, "InputSize", {{"Variant", "Sequential"}}), ElementsAre("512"));
  expect_same_after_recalc();

  EXPECT_STATUS(
      gpubench("--weak-scale --weak-base 512 --weak-gustafson-strict --variants parallel"), 0);
  EXPECT_EQ(distinct(weak, "InputSize", {{"Variant", "Sequential"}}), scaled);
  EXPECT_THAT(distinct("results/weak_gustafson_analysis.csv", "AlphaStrict"), Not(Contains("N/A")));
  EXPECT_STATUS(gpubench("--weak-scale --weak-base 1 --weak-gustafson-strict"), 0);
  EXPECT_STATUS(gpubench("--verify"), 0);
}

TEST_F(Plan, ADryRunShowsThePlanAndWritesNothing) {
  const Outcome outcome = gpubench("--dry-run --variants seq,cuda --sizes 2^6,100");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("64 100"), HasSubstr("no CUDA driver"),
                                          HasSubstr("2 to run, 2 to skip")));
  EXPECT_EQ(runs, 0);
  EXPECT_FALSE(std::filesystem::exists("results"));
}

}  // namespace
}  // namespace gpubench::test
