// A workload and a family that app/ has never heard of.

#include <cmath>

#include "app/workloads/registry.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

/// It has no memory model, and takes only multiples of eight.
app::Workload blur_workload() {
  using app::Effort;
  const app::Family loop{"Loop", {}, Effort::Tuned, app::Counted::threads};
  const app::Family tile{"Tile_32", {}, Effort::Tuned, app::Counted::nothing, gpu::Runtime::cuda};
  return {.model = {.name = "Blur",
                    .throughput_unit = "Gpixel/s",
                    .work = [](std::int64_t n, const app::Settings&) { return std::pow(n, 2); },
                    .size_unit = "side"},
          .sizes = {.flag = "--blur-sizes",
                    .help = "Image sides",
                    .standard = {64, 256, 1024},
                    .nearest_allowed = [](std::size_t n) { return (n + 7) / 8 * 8; }},
          .implementations = {{loop}, {tile}}};
}

class NewWorkload : public ScriptedTest {
 protected:
  NewWorkload() {
    add_gpu("Card");
    script({app::matmul_workload(), blur_workload()});
    // Level at side 400 on six cores.
    run_ms = [](const app::Variant& variant, double n) {
      const double pixels = std::pow(n / 400, 2);
      return variant.family->runtime ? 8 + (2 * pixels)
                                     : 60 * pixels / std::min(variant.threads(), 6);
    };
  }
};

TEST_F(NewWorkload, GetsASweepACrossoverAVerdictAndAReportThatOutliveItsCode) {
  EXPECT_STATUS(gpubench("--tasks blur"), 0);
  const Row tile = read_rows(raw_file, {{"Variant", "Tile_32"}}).at(0);
  EXPECT_EQ(tile.at("Family"), "Tile_32");
  EXPECT_EQ(tile.at("Devices"), "1");
  EXPECT_EQ(tile.at("Threads"), "N/A");
  EXPECT_THAT(distinct("results/scaling_analysis.csv", "Family"), ElementsAre("Loop"));
  EXPECT_THAT(distinct("results/verdict.csv", "InputSize", {{"Winner", "gpu"}}),
              ElementsAre("1024"));

  const Outcome search = gpubench("--crossover --tasks blur --variants loop_6,tile_32");
  EXPECT_STATUS(search, 0);
  EXPECT_THAT(search.out, HasSubstr("Tile_32"));
  for (const std::string& size : distinct("results/crossover_raw_results.csv", "InputSize")) {
    EXPECT_EQ(std::stoi(size) % 8, 0);
  }
  const Row found = read_rows("results/crossover_analysis.csv",
                              {{"Baseline", "BestCpu"}, {"GpuVariant", "BestGpu"}})
                        .at(0);
  EXPECT_NEAR(std::stod(found.at("CrossoverSize")), 400, 40);
  EXPECT_THAT(read_file("results/report.html"),
              testing::AllOf(HasSubstr("Tile_32"), HasSubstr("Gpixel/s")));

  program.workloads = app::all_workloads();
  expect_same_after_recalc();
  EXPECT_STATUS(gpubench("--verify"), 0);
}

TEST_F(NewWorkload, ATypedSizeBecomesAnAllowedOneWithANote) {
  EXPECT_THAT(gpubench("--blur-sizes 61,64").err,
              HasSubstr("does not allow size 61; it runs at 64"));
  EXPECT_EQ(read_rows(raw_file, {{"Variant", "Tile_32"}}).size(), 10U);
  expect_refusal(gpubench("--tasks blur --weak-scale"), "how its size grows");
}

TEST_F(NewWorkload, AFlagCanBeClaimedOnlyOnce) {
  app::Workload& blur = program.workloads.back();
  blur.sizes.flag = "--sizes";
  expect_refusal(gpubench("--dry-run"), "MatrixMultiply and Blur both claim --sizes");
  blur.sizes.flag = "--runs";
  expect_refusal(gpubench("--dry-run"), "claims --runs");
  blur.sizes.flag = "";
  blur.parameters = {app::whole_number_parameter("--seed", "seed", "Another seed", 1, 0, 9)};
  expect_refusal(gpubench("--dry-run"), "both claim --seed");
  blur.parameters = {app::seed_parameter()};
  EXPECT_STATUS(gpubench("--dry-run"), 0);
}

TEST_F(NewWorkload, FromAFileIsLoadedOnceAndInTimeForTheFlagsToNameIt) {
  const app::Workload blur = program.workloads.back();
  script({app::matmul_workload(), app::life_workload()});
  int loads = 0;
  program.load_workloads = [&](auto&&...) {
    ++loads;
    return std::vector{blur};
  };
  EXPECT_STATUS(gpubench("--workload blur --variants tile_32,loop_1 --what-if t4"), 0);
  EXPECT_EQ(loads, 1);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Loop_1", "Tile_32"));
  EXPECT_STATUS(gpubench("--workload blur --tasks life --gol-sizes 8 --variants seq,loop_1"), 0);
  EXPECT_THAT(distinct(raw_file, "TaskName"), ElementsAre("Blur", "GameOfLife"));
  expect_refusal(gpubench("--workload blur --variants simd"), "all, cpu, gpu, Loop, Tile_32");
  EXPECT_STATUS(gpubench("--workload blur --gol-sizes 8 --variants loop_1"), 0);
}

TEST(BuiltInWorkloads, DeclareWhatTheReaderAssumesOfRowsThatDoNotSay) {
  int compared = 0;
  for (const app::Workload& workload : app::all_workloads()) {
    const scaling::TaskModel* const assumed = reporting::known_task(workload.name());
    if (assumed == nullptr) {
      continue;
    }
    ++compared;
    EXPECT_TRUE(assumed->facts() == workload.model.facts()) << workload.name();
    const app::Settings settings = workload.settings_from({});
    for (const std::int64_t size : {1, 7, 1000}) {
      EXPECT_TRUE(assumed->problem(size, settings, scaling::DeviceType::Gpu) ==
                  workload.model.problem(size, settings, scaling::DeviceType::Gpu))
          << workload.name() << " " << size;
    }
  }
  EXPECT_GE(compared, 5);
}

}  // namespace
}  // namespace gpubench::test
