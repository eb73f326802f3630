// Whether verdicts and comparisons hold on a machine whose speed drifts, on a scripted clock.

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

/// How many times longer than at its best the machine takes, at a moment.
using Slowness = std::function<double(double ms)>;

/// 150 s of a shared virtual machine, repeated.
Slowness recorded_drift(const std::string& kernel) {
  std::map<double, double> by_ms;
  for (const Row& row : read_rows(source_path("tests/fixtures/drift.csv"))) {
    by_ms[1000 * std::stod(row.at("Seconds"))] = std::stod(row.at(kernel));
  }
  return [by_ms](double ms) {
    return std::prev(by_ms.upper_bound(std::fmod(ms, by_ms.rbegin()->first)))->second;
  };
}

Slowness square_wave(double period_ms) {
  return [period_ms](double ms) { return std::fmod(ms, period_ms) < period_ms / 2 ? 2 : 1; };
}

class DriftingMachine : public ScriptedTest {
 protected:
  static constexpr int sweeps = 200;

  DriftingMachine() {
    add_gpu("Card");
    hardware.time_control_kernel = [this] { return slowness(now_ms); };
  }

  /// What `work_ms` at full speed takes from now, with 2% of noise.
  double taken_ms(double work_ms) {
    double left = work_ms * (1 + (0.02 * std::normal_distribution()(random)));
    double taken = 0;
    while (left > 0) {
      const double factor = slowness(now_ms + taken);
      const double step = std::min(left, 5 / factor);
      taken += step * factor;
      left -= step;
    }
    return taken;
  }

  /// Each size stands for a sweep of its own, with runs of 2 to 300 ms.
  std::vector<Row> verdicts(double gpu_lead,
                            const std::vector<std::string>& launches = {"--variants simd_1,cuda"},
                            int sizes_in_launch = 20) {
    run_ms = [=, this](const app::Variant& variant, double size) {
      const double cpu_ms = 2 * std::pow(150, size / sweeps);
      return taken_ms(variant.family->runtime ? cpu_ms / gpu_lead : cpu_ms);
    };
    std::vector<Row> rows;
    for (int first = 1; first <= sweeps; first += sizes_in_launch) {
      std::string sizes = " --append --sizes " + std::to_string(first);
      for (int size = first + 1; size < first + sizes_in_launch; ++size) {
        sizes.append(",").append(std::to_string(size));
      }
      std::filesystem::remove_all("results");
      for (const std::string& flags : launches) {
        EXPECT_STATUS(gpubench(flags + sizes), 0);
      }
      std::ranges::copy(read_rows("results/verdict.csv"), std::back_inserter(rows));
    }
    EXPECT_EQ(rows.size(), sweeps);
    return rows;
  }

  static int count_won(const std::vector<Row>& rows, const std::string& winner) {
    return static_cast<int>(
        std::ranges::count_if(rows, [&](const Row& row) { return row.at("Winner") == winner; }));
  }

  static int count_holding(const std::vector<Row>& rows, double truth) {
    return static_cast<int>(std::ranges::count_if(rows, [&](const Row& row) {
      return std::stod(row.at("SpeedupLow")) <= truth && truth <= std::stod(row.at("SpeedupHigh"));
    }));
  }

  Slowness slowness = [](double /*ms*/) { return 1; };
  std::mt19937 random{1};
};

/// A column of the recording, or a square wave's period in milliseconds.
class UnderDrift : public DriftingMachine, public testing::WithParamInterface<std::string> {
 protected:
  UnderDrift() {
    slowness = std::isdigit(GetParam().front()) != 0 ? square_wave(std::stod(GetParam()))
                                                     : recorded_drift(GetParam());
  }
};

TEST_P(UnderDrift, EqualVariantsTieAndATwofoldLeadIsFoundWithinItsInterval) {
  const auto false_winners = sweeps - count_won(verdicts(1), "tie");
  const std::vector<Row> led = verdicts(2);
  RecordProperty("false_winners", false_winners);
  RecordProperty("found", count_won(led, "gpu"));
  RecordProperty("held", count_holding(led, 2));
  EXPECT_LE(false_winners, sweeps * 5 / 100);
  EXPECT_GE(count_won(led, "gpu"), sweeps * 90 / 100);
  EXPECT_GE(count_holding(led, 2), sweeps * 95 / 100);
}

INSTANTIATE_TEST_SUITE_P(Rounds, UnderDrift,
                         testing::Values("MatmulOneThread", "MatmulTwoThreads", "SumOneThread",
                                         "100", "300", "1000", "3000", "10000", "30000"),
                         [](const auto& drift) { return drift.param; });

/// A launch for each variant is the protocol of version 1.1: one burst, and then the next.
TEST_F(DriftingMachine, CasesThatAreMeasuredInOnePieceGetFalseWinners) {
  slowness = recorded_drift("MatmulOneThread");
  const std::vector<Row> rows = verdicts(1, {"--variants simd_1", "--variants cuda"}, 1);
  RecordProperty("false_winners", sweeps - count_won(rows, "tie"));
  EXPECT_LT(count_won(rows, "tie"), sweeps * 80 / 100);
}

TEST_F(DriftingMachine, AtSteadySpeedALeadOfATenthIsFound) {
  const std::vector<Row> rows = verdicts(1.1);
  RecordProperty("found", count_won(rows, "gpu"));
  RecordProperty("held", count_holding(rows, 1.1));
  EXPECT_GE(count_won(rows, "gpu"), sweeps * 90 / 100);
  EXPECT_GE(count_holding(rows, 1.1), sweeps * 95 / 100);
}

class DriftingCompare : public DriftingMachine {
 protected:
  /// A dozen cases, of which one may be slower.
  void launch(const std::string& flags, double slowdown = 1) {
    run_ms = [=, this](const app::Variant& variant, double size) {
      return taken_ms(size * (size == 4 && variant.name() == "Simd_1" ? slowdown : 1));
    };
    EXPECT_STATUS(gpubench("--variants seq,simd_1,simd_2 --sizes 2,4,8,16 " + flags), 0);
  }
};

TEST_F(DriftingCompare, LaunchesAtDifferentTimesSeldomAlarmAndCatchAThreefoldSlowdown) {
  slowness = recorded_drift("MatmulOneThread");
  int false_alarms = 0;
  int caught = 0;
  for (int trial = 0; trial < 20; ++trial) {
    launch("--results-dir old");
    launch("--results-dir same");
    launch("--results-dir slower", 3);
    false_alarms += gpubench("--compare old same").status;
    caught += gpubench("--compare same slower").status;
  }
  RecordProperty("caught", caught);
  EXPECT_LE(false_alarms, 1);
  EXPECT_GE(caught, 18);
}

TEST_F(DriftingCompare, AMachineThatHasSlowedIsInconclusiveAndNamesTheCommandThatDecides) {
  launch("--results-dir old");
  slowness = [](double /*ms*/) { return 2; };
  launch("--results-dir new");
  const Outcome outcome = gpubench("--compare old new");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Cannot rule out a slowdown in 12 of 12"));
  EXPECT_THAT(outcome.err,
              HasSubstr("do OLD --sizes 2,4,8,16 --variants seq,simd_1,simd_2 --append"));
  EXPECT_STATUS(gpubench("--compare old new --strict"), 1);
}

TEST_F(DriftingCompare, LaunchesInTurnsCatchASlowdownThatIsSmallerThanTheDrift) {
  for (int turn = 0; turn < 6; ++turn) {
    slowness = [turn](double /*ms*/) { return 1 + (turn % 3); };
    launch("--append --results-dir old");
    launch("--append --results-dir new", 1.25);
  }
  const Outcome outcome = gpubench("--compare old new");
  EXPECT_STATUS(outcome, 1);
  EXPECT_THAT(outcome.out, HasSubstr("Regression in 1 of 12"));
}

}  // namespace
}  // namespace gpubench::test
