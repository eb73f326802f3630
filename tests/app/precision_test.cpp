// --precision: each is a task of its own, with a validator that tells it from the next lower one.

#include <bit>
#include <cmath>

#include "app/workloads/matmul/problem.hpp"
#include "app/workloads/registry.hpp"
#include "cpu/matmul/matmul.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

constexpr std::array full_and_spot_checks{app::largest_full_reference, std::size_t{0}};

/// The product in float32 of the inputs with `bits` of mantissa.
std::vector<float> product_of_rounded(const app::MatmulProblem<float>& problem, unsigned bits,
                                      bool truncate = false) {
  const std::uint32_t last_place = 1U << (23 - bits);
  const auto rounded = [&](const float* values) {
    return app::generate(problem.output_size(), [=](std::size_t i) {
      const auto raw = std::bit_cast<std::uint32_t>(values[i]) + (truncate ? 0 : last_place / 2);
      return std::bit_cast<float>(raw & ~(last_place - 1));
    });
  };
  const host::Buffer<float> a = rounded(problem.a().data);
  const host::Buffer<float> b = rounded(problem.b().data);
  std::vector<float> c(problem.output_size());
  cpu::matmul_sequential(cpu::square(a.data(), problem.side()),
                         cpu::square(b.data(), problem.side()), problem.as_matrix(c));
  return c;
}

TEST(PrecisionValidator, Float64RejectsAFloat32Product) {
  for (const std::size_t side : {2, 33, 200}) {
    for (const std::size_t full_up_to : full_and_spot_checks) {
      const app::MatmulProblem<double> problem(side, {}, full_up_to);
      std::vector<double> c(problem.output_size());
      cpu::matmul_sequential(problem.a(), problem.b(), problem.as_matrix(c));
      EXPECT_TRUE(problem.check(c).valid) << side;
      c.back() += 1e-9;
      EXPECT_FALSE(problem.check(c).valid) << side;
      std::ranges::copy(product_of_rounded(app::MatmulProblem<float>(side, {}), 23), c.begin());
      EXPECT_FALSE(problem.check(c).valid) << side;
    }
  }
}

TEST(PrecisionValidator, Tf32RejectsBfloat16AndOneWrongElement) {
  for (const std::size_t side : {64, 200}) {
    for (const std::size_t full_up_to : full_and_spot_checks) {
      const app::Tf32MatmulProblem problem(side, {}, full_up_to);
      EXPECT_TRUE(problem.check(product_of_rounded(problem, 10, true)).valid) << side;
      EXPECT_FALSE(problem.check(product_of_rounded(problem, 7)).valid) << side;
      std::vector<float> c = product_of_rounded(problem, 10);
      EXPECT_TRUE(problem.check(c).valid) << side;
      EXPECT_FALSE(problem.MatmulProblem::check(c).valid) << "the CPU is held to float32";
      c[side + 7] += full_up_to > 0 ? 0.05F : 1.0F;
      EXPECT_FALSE(problem.check(c).valid) << side;
    }
  }
}

using SimulatedPrecision = AppTest;

TEST_F(SimulatedPrecision, EveryVariantIsValidOnTheSameInputs) {
  cuda_sim::reset(cuda_sim::with_devices(2));
  const Outcome outcome =
      gpubench("--precision fp32,fp64,tf32 --sizes 1,33,100 --threads 2" + once);
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(
      distinct(raw_file, "Variant", {{"TaskName", "MatrixMultiplyFp64"}, {"Precision", "fp64"}}),
      testing::IsSupersetOf(
          {"Sequential", "Parallel_2", "Simd_2", "Eigen_2", "Cuda", "CudaLibrary", "MultiCuda_2"}));
  EXPECT_THAT(distinct(raw_file, "Variant", {{"Precision", "tf32"}}), ElementsAre("CudaLibrary"));
  const double checksum =
      std::stod(read_rows(raw_file, {{"InputSize", "100"}}).at(0).at("Checksum"));
  for (const Row& row : read_rows(raw_file, {{"InputSize", "100"}})) {
    EXPECT_NEAR(std::stod(row.at("Checksum")), checksum, 1e-3 * checksum) << row.at("Variant");
  }
  EXPECT_THAT(outcome.out, HasSubstr("Tf32: The sides differ in precision: fp32 on the CPU"));
  expect_same_after_recalc();
  EXPECT_STATUS(gpubench("--verify"), 0);
}

class Precision : public ScriptedTest {
 protected:
  Precision() { script(app::all_workloads()); }

  std::set<std::string> tasks_of(const std::string& flags) {
    const Outcome outcome = gpubench(flags + " --quick --variants simd_1");
    EXPECT_STATUS(outcome, 0);
    EXPECT_THAT(outcome.err, Not(HasSubstr("--sizes")));
    return distinct(raw_file, "TaskName");
  }
};

TEST_F(Precision, ChoosesAmongTheMatmulTasksAlone) {
  EXPECT_THAT(tasks_of("--sizes 64"), ElementsAre("MatrixMultiply"));
  EXPECT_THAT(tasks_of("--sizes 64 --precision FP64"), ElementsAre("MatrixMultiplyFp64"));
  EXPECT_THAT(tasks_of("--tasks MatrixMultiplyFp64"), ElementsAre("MatrixMultiplyFp64"));
  EXPECT_THAT(tasks_of("--tasks matmul,life --precision tf32,fp32"),
              ElementsAre("GameOfLife", "MatrixMultiply", "MatrixMultiplyTf32"));
  expect_refusal(gpubench("--tasks life --precision fp64"), "applies to matmul");
  expect_refusal(gpubench("--precision half"), "fp32, fp64, tf32");
}

TEST_F(Precision, WorksInTheOtherModes) {
  add_gpu("Card");
  for (const auto& [flags, file] :
       std::map<std::string, std::string>{{"--weak-scale", "weak"},
                                          {"--granularity", "granularity"},
                                          {"--crossover", "crossover"}}) {
    EXPECT_STATUS(gpubench(flags + " --quick --tasks matmul --precision fp64"), 0);
    EXPECT_THAT(distinct("results/" + file + "_raw_results.csv", "Precision"), ElementsAre("fp64"));
  }
  EXPECT_STATUS(gpubench("--gpu-results results --results-dir mine"), 0);
  EXPECT_THAT(distinct("mine/verdict.csv", "TaskName"), ElementsAre("MatrixMultiplyFp64"));
}

TEST_F(Precision, AnOldGeForceSkipsTf32AndIsCalledSlowInFloat64) {
  add_gpu("GeForce");
  hardware.gpus.devices[0].compute_capability = 75;
  hardware.gpus.devices[0].fp32_to_fp64_ratio = 32;
  const Outcome outcome =
      gpubench("--sizes 64 --precision fp64,tf32 --variants simd_6,cuda_library");
  EXPECT_THAT(read_rows(skips_file, {{"TaskName", "MatrixMultiplyTf32"}}).at(0).at("Reason"),
              HasSubstr("8.0"));
  EXPECT_THAT(outcome.out, HasSubstr("slow float64: 1/32"));
}

}  // namespace
}  // namespace gpubench::test
