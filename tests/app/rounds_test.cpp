// How the cases of one size take turns, on a scripted machine and clock.

#include <algorithm>

#include "kernels/solver.hpp"
#include "reporting/store/file_error.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

class Rounds : public ScriptedTest {
 protected:
  /// Each variant is known by the first letter of its name.
  void log_runs(double ms) {
    run_ms = [this, ms](const app::Variant& variant, double /*size*/) {
      order += variant.name().front();
      return ms;
    };
  }

  /// The device fails a run while more than `room` of its variants hold memory.
  void limit_loaded(std::size_t room) {
    on_unload = [this](const app::Variant& variant) { loaded.erase(variant.name()); };
    run_ms = [this, room](const app::Variant& variant, double /*size*/) {
      if (!loaded.contains(variant.name()) && loaded.size() == room) {
        throw gpu::Unavailable("out of device memory");
      }
      loaded.insert(variant.name());
      most_loaded = std::max(most_loaded, loaded.size());
      return 2.0;
    };
  }

  std::string order;
  std::set<std::string> loaded;
  std::size_t most_loaded = 0;
};

TEST_F(Rounds, GoThereAndBackFromAStartThatMoves) {
  log_runs(500);
  EXPECT_STATUS(gpubench("--variants seq,eigen_1,blas_1 --sizes 8 --warmup 1 --runs 6"), 0);
  EXPECT_EQ(order, std::string("SSEEBB") + "SEB" + "BES" + "EBS" + "SBE" + "BSE" + "ESB");
  for (const Row& row : read_rows(raw_file)) {
    EXPECT_EQ(row.at("Round"), row.at("RunNumber"));
  }
}

TEST_F(Rounds, AShortCaseRunsOnceUnrecordedAfterAnotherHasRun) {
  run_ms = [this](const app::Variant& variant, double /*size*/) {
    return std::exchange(order, variant.name()) == variant.name() ? 2.0 : 9.0;
  };
  EXPECT_STATUS(gpubench("--variants seq,simd_1,simd_2 --sizes 8"), 0);
  EXPECT_THAT(distinct(raw_file, "TimeMs"), ElementsAre(StartsWith("2.0000")));
}

TEST_F(Rounds, TheThesisPresetKeepsItsCounts) {
  log_runs(500);
  EXPECT_STATUS(gpubench("--preset thesis --sizes 8 --threads 2"), 0);
  EXPECT_THAT(order, StartsWith("SSSSPPPP"));
  EXPECT_EQ(std::ranges::count(order, 'S'), 3 + 1 + 10);
  EXPECT_EQ(read_rows(raw_file, {{"Variant", "Parallel_2"}}).size(), 10U);
}

TEST_F(Rounds, ASlowCaseIsMeasuredInOnePieceOnlyIfItWouldHaveToGiveUpItsMemory) {
  log_runs(2000);
  EXPECT_STATUS(gpubench("--variants seq,blas_1 --sizes 8 --warmup 1 --runs 3"), 0);
  EXPECT_EQ(order, "SSBBSBBSBS");
  order.clear();
  EXPECT_STATUS(gpubench("--variants seq,blas_1 --sizes 16384 --warmup 1 --runs 3"), 0);
  EXPECT_EQ(order, "SSSSSBBBBB");
  EXPECT_EQ(distinct(raw_file, "Round").size(), 6U);
}

TEST_F(Rounds, LargeCasesHoldMemoryOneAtATime) {
  limit_loaded(9);
  EXPECT_STATUS(gpubench("--variants seq,simd_1,blas_1 --sizes 16384"), 0);
  EXPECT_EQ(most_loaded, 1U);
  EXPECT_EQ(distinct(raw_file, "Round").size(), 10U);
  EXPECT_STATUS(gpubench("--variants seq,simd_1,blas_1 --sizes 64"), 0);
  EXPECT_EQ(most_loaded, 3U);
}

TEST_F(Rounds, CasesThatDoNotFitInADeviceTogetherStillTakeTurns) {
  add_gpu("Card");
  limit_loaded(9);
  const std::string flags = "--variants cuda,cuda_tuned,cuda_library --sizes 1024";
  EXPECT_STATUS(gpubench(flags + " --vram-budget 64MiB"), 0);
  EXPECT_EQ(most_loaded, 1U);
  EXPECT_EQ(read_rows(raw_file).size(), 30U);

  limit_loaded(2);  // As when they need more than they said.
  EXPECT_STATUS(gpubench(flags), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 30U);
  EXPECT_EQ(distinct(raw_file, "Round").size(), 10U);
}

TEST_F(Rounds, AStopWithinARoundLosesOneSizeWhichResumeMeasuresInTurns) {
  run_ms = [this](const app::Variant& /*variant*/, double size) {
    order += size == 16 ? "x" : "";
    return order.size() == 15 ? throw reporting::FileError("results", "stopped") : 500.0;
  };
  EXPECT_STATUS(gpubench("--variants seq,simd_1 --sizes 8,16"), 2);
  EXPECT_THAT(distinct(raw_file, "InputSize"), ElementsAre("8"));
  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 40U);
  EXPECT_EQ(distinct(raw_file, "Round", {{"InputSize", "16"}}).size(), 10U);
}

TEST_F(Rounds, ACaseThatIsTriedAgainSharesNoRoundWithTheEarlierOnes) {
  run_ms = [](const app::Variant& variant, double /*size*/) {
    return variant.name() == "Simd_1" ? throw std::runtime_error("it broke") : 2.0;
  };
  EXPECT_STATUS(gpubench("--variants seq,simd_1 --sizes 8"), 1);
  log_runs(2);
  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_EQ(distinct(raw_file, "Round").size(), 20U);
}

TEST_F(Rounds, AColdCacheIsEvictedBeforeEachCallThatCountsOffTheClock) {
  add_gpu("Card");
  bool is_cached = true;
  bool is_on_card = true;
  on_evict = [&](auto&&) {
    is_cached = false;
    now_ms += 50;
  };
  hardware.open_eviction = [&](int /*device*/) { return [&] { is_on_card = false; }; };
  run_ms = [&](const app::Variant& variant, double /*size*/) {
    const bool is_warm = std::exchange(is_cached, true);
    return is_warm || (variant.family->runtime && std::exchange(is_on_card, true)) ? 0.1 : 0.4;
  };
  EXPECT_STATUS(gpubench("--variants simd_2,cuda --sizes 8 --cold-cache"), 0);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("CudaCold", "SimdCold_2"));
  EXPECT_THAT(distinct(raw_file, "TimeMs"), ElementsAre(StartsWith("0.4000")));
  EXPECT_THAT(read_file("results/report.html"), HasSubstr("evicted from the caches"));

  EXPECT_STATUS(gpubench("--variants simd_2,cuda --sizes 8"), 0);
  EXPECT_THAT(distinct(raw_file, "TimeMs"), ElementsAre(StartsWith("0.1000")));
  EXPECT_THAT(read_file("results/report.html"), HasSubstr("with warm caches"));
}

}  // namespace
}  // namespace gpubench::test
