// Whole runs of the Cholesky workloads, with CUDA in the simulator.

#include <cmath>

#include "app/workloads/registry.hpp"
#include "cpu/library/blas.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

const std::vector<std::string> tasks{"CholeskySolve", "CholeskyInverse"};

/// Σ|X| for two right-hand sides and seed 42, computed in Python from the generator alone.
const std::map<std::string, double> known_checksums{
    {"1", 1.12297701836},   {"2", 2.82484900951},   {"37", 36.5664625168},
    {"63", 65.3813405037},  {"64", 62.2242844105},  {"65", 65.151216507},
    {"257", 261.131062746}, {"515", 510.319920421}, {"2048", 2060.307024}};

class CholeskyRun : public AppTest {
 protected:
  CholeskyRun() { cuda_sim::reset(cuda_sim::with_devices(4)); }
  void TearDown() override { EXPECT_THAT(cuda_sim::statistics().faults, IsEmpty()); }

  static void expect_right_answers() {
    for (const Row& row : read_rows(raw_file)) {
      SCOPED_TRACE(row.at("TaskName") + " " + row.at("InputSize") + " " + row.at("Variant"));
      EXPECT_EQ(row.at("IsValid"), "True");
      EXPECT_NEAR(std::stod(row.at("Checksum")) / known_checksums.at(row.at("InputSize")), 1,
                  1e-10);
    }
  }

  static void expect_in_both_tasks(const std::filesystem::path& file, const std::string& column,
                                   const std::vector<std::string>& values, Row where = {}) {
    for (const std::string& task : tasks) {
      where["TaskName"] = task;
      EXPECT_THAT(distinct(file, column, where), testing::IsSupersetOf(values)) << task;
    }
  }
};

TEST_F(CholeskyRun, TheLaplacianOfOrderEightSolvesToAllOnes) {
  EXPECT_STATUS(gpubench("--cholesky-sizes 8 --cholesky-matrix laplacian --threads 1,2" + once), 0);
  expect_in_both_tasks(
      raw_file, "Variant",
      {"Sequential", "Parallel_2", "Eigen_2", "CudaTuned", "CudaLibrary", "MultiCuda_4"});
  for (const Row& row : read_rows(raw_file)) {
    SCOPED_TRACE(row.at("TaskName") + " " + row.at("Variant"));
    EXPECT_EQ(row.at("IsValid"), "True");
    EXPECT_LT(std::stod(row.at("MaxError")), 1e-15);
    EXPECT_EQ(std::stod(row.at("Checksum")), 16);
  }
}

TEST_F(CholeskyRun, EveryCpuVariantIsValidAroundEveryBlockSize) {
  EXPECT_STATUS(gpubench("--cholesky-sizes 1,2,63,64,65,257 --variants cpu --threads 1,2" + once),
                0);
  expect_right_answers();
  for (const char* variant : {"Sequential", "Parallel_1", "Parallel_2", "Eigen_1", "Eigen_2"}) {
    expect_in_both_tasks(raw_file, "InputSize", {"1", "2", "63", "64", "65", "257"},
                         {{"Variant", variant}});
  }
}

TEST(CholeskyTrial, EveryCpuVariantIsValidAtALargeOrder) {
#ifdef __SANITIZE_ADDRESS__
  constexpr std::size_t order = 515;  // The textbook loops would take minutes at 2048.
#else
  constexpr std::size_t order = 2048;
#endif
  // Trials are run directly, which spares each its probe run.
  for (const app::Workload& workload :
       {app::cholesky_solve_workload(), app::cholesky_inverse_workload()}) {
    const std::unique_ptr<app::Problem> problem = workload.make_problem(order, {});
    for (const app::Implementation& implementation : workload.implementations) {
      const app::Variant variant{.family = &implementation.family, .workers = 2};
      if (variant.family->runtime ||
          (variant.family->uses_blas && (!cpu::blas_info() || cpu::blas_info()->max_threads < 2))) {
        continue;
      }
      SCOPED_TRACE(workload.name() + " " + variant.name());
      const std::unique_ptr<app::Trial> trial = implementation.open(*problem, variant);
      trial->reset();
      trial->run();
      const app::Check check = trial->check();
      EXPECT_TRUE(check.valid) << check.max_error;
      EXPECT_NEAR(check.checksum / known_checksums.at(std::to_string(order)), 1, 1e-10);
    }
  }
}

TEST_F(CholeskyRun, BothTasksTakePartInStrongScaling) {
  EXPECT_STATUS(gpubench("--cholesky-sizes 37,65 --threads 1,2 --physical-cores 2 --runs 2"), 0);
  expect_right_answers();
  EXPECT_THAT(distinct(raw_file, "UploadMs", {{"DeviceType", "gpu"}}), Not(Contains("N/A")));
  expect_in_both_tasks("results/summary.csv", "ThroughputUnit", {"GFLOP/s"});
  expect_in_both_tasks("results/amdahl_analysis.csv", "ThreadCount", {"2"});
  expect_in_both_tasks("results/scaling_analysis.csv", "Workers", {"1", "2", "3", "4"},
                       {{"Family", "MultiCuda"}});
  expect_in_both_tasks("results/verdict.csv", "InputSize", {"37", "65"});
  EXPECT_THAT(distinct("results/verdict.csv", "Winner"), Not(Contains("N/A")));
  expect_in_both_tasks("results/crossover_analysis.csv", "GpuVariant", {"CudaLibrary", "BestGpu"});
  EXPECT_THAT(read_file("results/report.html"),
              testing::AllOf(HasSubstr(tasks[0]), HasSubstr(tasks[1])));
  expect_same_after_recalc();
  EXPECT_STATUS(gpubench("--verify"), 0);
}

TEST_F(CholeskyRun, BothTasksTakePartInWeakScaling) {
  const std::filesystem::path weak_file = "results/weak_raw_results.csv";
  EXPECT_STATUS(gpubench("--weak-scale --weak-gustafson-strict --weak-base 30 --threads 1,2 "
                         "--tasks cholesky,inverse" +
                         once),
                0);
  EXPECT_THAT(distinct(weak_file, "IsValid"), ElementsAre("True"));
  expect_in_both_tasks(weak_file, "InputSize", {"38"}, {{"Variant", "Parallel_2"}});
  expect_in_both_tasks("results/weak_gustafson_analysis.csv", "ScaledSize", {"38"});
  expect_in_both_tasks("results/weak_scaling_analysis.csv", "ScaledSize", {"30", "38", "43", "48"},
                       {{"Family", "MultiCuda"}});
  expect_same_after_recalc();
}

TEST_F(CholeskyRun, TheTileAndPeerAccessShowInTheNameOfWhatTheyChange) {
  const std::string flags = "--cholesky-sizes 37 --variants cuda_library,multi_cuda_3" + once;
  EXPECT_STATUS(gpubench(flags + " --cholesky-tile 256"), 0);
  const std::size_t in_wide_tiles = cuda_sim::statistics().pageable_bytes;
  cuda_sim::reset(cuda_sim::with_devices(4));
  EXPECT_STATUS(gpubench(flags + " --cholesky-tile 2^2 --p2p off --append"), 0);
  // Narrower tiles follow the triangle more closely.
  EXPECT_LT(cuda_sim::statistics().pageable_bytes, in_wide_tiles);
  EXPECT_EQ(cuda_sim::statistics().peer_bytes, 0U);
  EXPECT_THAT(distinct(raw_file, "Variant"),
              UnorderedElementsAre("CudaLibrary", "MultiCuda_3", "MultiCudaTile4NoP2p_3"));
  expect_right_answers();
}

TEST_F(CholeskyRun, OneCardCanPlayThreeDevicesFromPinnedMemory) {
  cuda_sim::reset();
  EXPECT_STATUS(
      gpubench("--cholesky-sizes 65 --variants multi_cuda_3 --gpus 0,0,0 --host-memory pinned" +
               once),
      0);
  expect_in_both_tasks(raw_file, "Variant", {"MultiCudaPinned_3"});
  expect_right_answers();
  EXPECT_EQ(cuda_sim::statistics().pageable_bytes, 0U);
}

TEST_F(CholeskyRun, EveryVariantTakesMoreRightHandSidesThanATile) {
  const std::string flags = "--cholesky-sizes 19 --threads 2 --cholesky-tile 4" + once;
  EXPECT_STATUS(gpubench(flags + " --nrhs 131 --cholesky-matrix Laplacian"), 0);
  for (const Row& row : read_rows(raw_file)) {
    EXPECT_NEAR(std::stod(row.at("Checksum")), 19 * 131, 1e-7) << row.at("Variant");
  }
  // Another problem may not join these rows.
  EXPECT_STATUS(gpubench(flags + " --nrhs 131 --append"), 2);
  EXPECT_STATUS(gpubench(flags + " --cholesky-matrix laplacian --append"), 2);
}

TEST_F(CholeskyRun, AMissingLibraryIsASkipWithItsReason) {
  cuda_sim::reset({.vendor_libraries = false});
  EXPECT_STATUS(gpubench("--cholesky-sizes 8 --variants seq,gpu" + once), 0);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Sequential"));
  EXPECT_THAT(distinct(skips_file, "Reason", {{"Variant", "CudaLibrary"}}),
              ElementsAre(HasSubstr("libcusolver.so")));
  EXPECT_THAT(distinct(skips_file, "Reason", {{"Variant", "MultiCuda_1"}}),
              ElementsAre(HasSubstr("libcusolverMg.so")));
}

TEST_F(CholeskyRun, BadAndHugeSettingsAreRefused) {
  expect_refusal(gpubench("--nrhs 0"), "--nrhs");
  expect_refusal(gpubench("--nrhs 2^31"), "--nrhs");
  expect_refusal(gpubench("--cholesky-tile 0"), "--cholesky-tile");
  expect_refusal(gpubench("--cholesky-matrix hilbert"), "laplacian");
  expect_refusal(gpubench("--cholesky-sizes 2^32"), "overflows");
  expect_refusal(gpubench("--cholesky-sizes 2^16 --nrhs 2^30"), "iB of host memory");
}

using ScriptedCholesky = ScriptedTest;

TEST_F(ScriptedCholesky, TheCrossoverSearchCoversBothTasks) {
  script({app::cholesky_solve_workload(), app::cholesky_inverse_workload()});
  add_gpu("Card");
  run_ms = [](const app::Variant& variant, double order) {
    return variant.family->runtime ? 8.0 : std::pow(order / 150, 3);
  };
  EXPECT_STATUS(gpubench("--crossover"), 0);
  const std::vector<Row> rows = read_rows("results/crossover_analysis.csv",
                                          {{"Baseline", "BestCpu"}, {"GpuVariant", "BestGpu"}});
  EXPECT_EQ(rows.size(), 2U);
  for (const Row& row : rows) {
    EXPECT_NEAR(std::stod(row.at("CrossoverSize")), 300, 40);
  }
}

TEST_F(ScriptedCholesky, AMatrixTooLargeForOneDeviceRunsOnFour) {
  script({app::cholesky_solve_workload()});
  for (int card = 0; card < 4; ++card) {
    add_gpu("Card", std::size_t{1} << 32);
  }
  EXPECT_STATUS(
      gpubench("--cholesky-sizes 32768 --variants cuda_tuned,cuda_library,multi_cuda --runs 1"), 0);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("MultiCuda_3", "MultiCuda_4"));
  EXPECT_THAT(distinct(skips_file, "Reason"), Each(HasSubstr("iB on device 0")));
}

}  // namespace
}  // namespace gpubench::test
