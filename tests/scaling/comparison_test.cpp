#include "scaling/comparison.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "scaling/mann_whitney.hpp"
#include "scaling/paired_times.hpp"

namespace gpubench::scaling {
namespace {

using Values = std::vector<double>;

Values steps(double first, double step, int count) {
  Values values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) {
    values.push_back(first + step * i);
  }
  return values;
}

CaseSamples timed(std::int64_t size, Values times, std::string machine = "base") {
  return {.machine = std::move(machine),
          .task = "MatrixMultiply",
          .variant = "Simd_1",
          .size = size,
          .times_ms = std::move(times)};
}

/// Its runs were in the rounds of one run, as under --baseline.
CaseSamples in_turns(std::int64_t size, Values times) {
  CaseSamples measured = timed(size, std::move(times));
  for (const double ms : measured.times_ms) {
    measured.rounds.push_back({.round = std::ssize(measured.rounds) + 1, .ms = ms});
  }
  return measured;
}

Results strong(std::vector<CaseSamples> cases) {
  Results results;
  results.studies[Study::Strong].cases = std::move(cases);
  return results;
}

Results alike(int cases, int runs, double ms) {
  std::vector<CaseSamples> all;
  for (int size = 1; size <= cases; ++size) {
    all.push_back(timed(size, steps(ms, 0.01, runs)));
  }
  return strong(all);
}

bool mentions(const std::vector<std::string>& notes, std::string_view text) {
  return std::any_of(notes.begin(), notes.end(),
                     [&](const std::string& note) { return note.find(text) != std::string::npos; });
}

// By trying every way to split the pooled values.
double p_by_enumeration(const Values& first, const Values& second) {
  Values all = first;
  all.insert(all.end(), second.begin(), second.end());
  const auto distance = [&](unsigned chosen) {
    int balance = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (std::size_t j = 0; j < all.size(); ++j) {
        if ((chosen >> i & 1U) != 0 && (chosen >> j & 1U) == 0) {
          balance += static_cast<int>(all[i] > all[j]) - static_cast<int>(all[i] < all[j]);
        }
      }
    }
    return std::abs(balance);
  };
  const int observed = distance((1U << first.size()) - 1);
  double splits = 0;
  double as_far = 0;
  for (unsigned chosen = 0; chosen < 1U << all.size(); ++chosen) {
    if (std::popcount(chosen) == static_cast<int>(first.size())) {
      ++splits;
      as_far += distance(chosen) >= observed ? 1 : 0;
    }
  }
  return as_far / splits;
}

TEST(MannWhitney, AgreesWithSciPy) {
  EXPECT_NEAR(mann_whitney_p(steps(1, 2, 6), Values{4, 8, 10, 12, 13, 14, 15}), 0.0512820513, 1e-9);
  Values first;
  Values second;
  for (int i = 0; i < 45; ++i) {
    first.push_back(i % 17);
    second.push_back(i % 19 + 2);
  }
  first.resize(40);
  EXPECT_NEAR(mann_whitney_p(first, second), 0.0196942704, 1e-9);
}

TEST(MannWhitney, IsExactWithTies) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    Values first(1 + random() % 5);
    Values second(1 + random() % 6);
    for (Values* values : {&first, &second}) {
      std::generate(values->begin(), values->end(), [&] { return random() % 5; });
    }
    ASSERT_NEAR(mann_whitney_p(first, second), p_by_enumeration(first, second), 1e-12) << trial;
  }
}

TEST(MannWhitney, EqualTimesAreNeverSignificant) {
  EXPECT_EQ(mann_whitney_p(Values(10, 1.0), Values(10, 1.0)), 1);
  EXPECT_EQ(mann_whitney_p(Values(100, 1.0), Values(100, 1.0)), 1);
}

TEST(MannWhitney, HolmKeepsTheOrderOfTheValues) {
  EXPECT_EQ(holm_adjusted(Values{0.25, 0.0625, 0.1875, 0.75}),
            (Values{0.5625, 0.25, 0.5625, 0.75}));
}

TEST(PairedTimes, AgreeWithSciPy) {
  EXPECT_NEAR(student_p(1.5, 1), 0.3743340836, 1e-9);
  EXPECT_NEAR(student_p(2.5, 4), 0.0667665448, 1e-9);
  EXPECT_NEAR(student_t(0.05, 9), 2.2621571628, 1e-6);
}

TEST(PairedTimes, OnlyTimesOfOneRunAndRoundArePaired) {
  const std::vector<RoundTime> above{{1, 1, 4}, {1, 2, 6}, {2, 1, 8}, {1, 0, 5}};
  const std::vector<RoundTime> below{{1, 2, 2}, {1, 3, 1}, {3, 1, 1}, {1, 0, 1}};
  EXPECT_EQ(ratios_within_rounds(above, below), Values{3});
}

TEST(PairedTimes, OneInterruptionInTenHidesNoLead) {
  Values ratios = steps(1.2, 0.01, 9);
  ratios.push_back(0.01);
  EXPECT_GT(paired_ratio(ratios).interval.low, 1.15);
}

TEST(Comparison, InTurnsFindsOneSlowdownAmongAHundredCasesAndRarelyReportsAFalseOne) {
  constexpr int trials = 200;
  std::mt19937_64 random(42);
  std::normal_distribution noise(1.0, 0.03);
  const auto measure = [&](int slow_case) {
    std::vector<CaseSamples> cases;
    for (int i = 0; i < 100; ++i) {
      Values times(30);
      std::generate(times.begin(), times.end(),
                    [&] { return (i + 1) * (i == slow_case ? 1.12 : 1) * noise(random); });
      cases.push_back(in_turns(i + 1, times));
    }
    return strong(cases);
  };
  int found = 0;
  int false_alarms = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Results base = measure(-1);
    found +=
        compare(base, measure(trial % 100)).cases[trial % 100].outcome == Outcome::Slower ? 1 : 0;
    const Comparison unchanged = compare(base, measure(-1));
    false_alarms += unchanged.count(Outcome::Slower) + unchanged.count(Outcome::Faster) > 0 ? 1 : 0;
  }
  RecordProperty("found", found);
  RecordProperty("false_alarms", false_alarms);
  EXPECT_GE(found, trials * 95 / 100);
  EXPECT_LE(false_alarms, trials * 5 / 100);
}

TEST(Comparison, ASignificantChangeMustAlsoPassTheThreshold) {
  const Results base = alike(1, 10, 100);
  EXPECT_EQ(compare(base, alike(1, 10, 104)).cases[0].outcome, Outcome::Same);
  EXPECT_EQ(compare(base, alike(1, 10, 104), 3).cases[0].outcome, Outcome::Slower);

  const Comparison faster = compare(base, alike(1, 10, 80));
  EXPECT_EQ(faster.cases[0].outcome, Outcome::Faster);
  EXPECT_FALSE(faster.failed());
  EXPECT_NEAR(faster.cases[0].time->ratio, 0.8, 1e-3);
  EXPECT_LT(faster.cases[0].time->interval.low, faster.cases[0].time->ratio);
  EXPECT_GT(faster.cases[0].time->interval.high, faster.cases[0].time->ratio);
}

TEST(Comparison, OneLaunchMayBeLuckyHoweverSteadyItsRunsAre) {
  const auto launch = [](const std::string& id, double ms) {
    CaseSamples measured = in_turns(1, steps(ms, 0.01, 10));
    for (RoundTime& time : measured.rounds) {
      time.run = run_key(id);
    }
    Results results = strong({measured});
    results.runs.push_back({.id = id});
    return results;
  };
  EXPECT_EQ(compare(launch("a", 100), launch("b", 114)).cases[0].outcome, Outcome::Inconclusive);
  EXPECT_EQ(compare(launch("a", 100), launch("b", 120)).cases[0].outcome, Outcome::Slower);
}

TEST(Comparison, AWideIntervalIsInconclusiveAndNotTheSame) {
  const Results base = strong({timed(1, steps(5, 1, 10))});
  const Comparison comparison = compare(base, strong({timed(1, steps(5, 2, 10))}));
  const CaseChange& change = comparison.cases[0];
  EXPECT_NEAR(change.time->ratio, 1.47, 0.01);
  EXPECT_LT(change.time->interval.low, 1);
  EXPECT_EQ(change.outcome, Outcome::Inconclusive);
  EXPECT_FALSE(comparison.failed());
  EXPECT_EQ(comparison.possible_regressions(), 1U);

  EXPECT_EQ(compare(base, base).cases[0].outcome, Outcome::Inconclusive);
}

TEST(Comparison, ACaseThatCanOnlyBeFasterIsNoPossibleRegression) {
  const Comparison comparison =
      compare(strong({timed(1, steps(100, 1, 10))}), strong({timed(1, steps(90, 1, 10))}));
  EXPECT_EQ(comparison.cases[0].outcome, Outcome::Inconclusive);
  EXPECT_EQ(comparison.possible_regressions(), 0U);
}

TEST(Comparison, TheRunsThatItNamesUsuallyDecide) {
  std::mt19937_64 random(7);
  for (const auto& [slowdown, spread] : {std::pair(1.0, 0.08), std::pair(1.4, 0.4)}) {
    std::lognormal_distribution noise(0.0, spread);
    const auto measure = [&](double ms, std::size_t runs) {
      Values times(runs);
      std::generate(times.begin(), times.end(), [&] { return ms * noise(random); });
      return strong({in_turns(1, times)});
    };
    int advised = 0;
    int decided = 0;
    while (advised < 100) {
      const CaseChange first = compare(measure(1, 10), measure(slowdown, 10)).cases[0];
      if (const std::size_t runs = first.pairs_to_decide.value_or(0); runs > 0 && runs <= 500) {
        ++advised;
        // The advice holds for the change that was seen.
        const Comparison second = compare(measure(1, runs), measure(first.time->ratio, runs));
        decided += second.count(Outcome::Inconclusive) == 0 ? 1 : 0;
      }
    }
    RecordProperty(slowdown == 1 ? "decided_same" : "decided_slower", decided);
    EXPECT_GE(decided, 70) << slowdown;
  }
}

TEST(Comparison, VanishedAndInvalidCasesFailButNewAndMendedOnesPass) {
  const Results two = alike(2, 10, 100);
  Results broken = alike(2, 10, 50);
  broken.studies[Study::Strong].cases[1].valid = false;

  EXPECT_EQ(compare(two, alike(1, 10, 100)).cases[1].outcome, Outcome::Vanished);
  EXPECT_TRUE(compare(two, alike(1, 10, 100)).failed());
  EXPECT_EQ(compare(two, broken).cases[1].outcome, Outcome::Invalid);
  EXPECT_FALSE(compare(two, broken).cases[1].time);
  EXPECT_TRUE(compare(two, broken).failed());

  const Comparison mended = compare(broken, alike(3, 10, 50));
  EXPECT_EQ(mended.cases[1].outcome, Outcome::WasInvalid);
  EXPECT_EQ(mended.cases[2].outcome, Outcome::Added);
  EXPECT_FALSE(mended.failed());

  const Comparison unmended = compare(broken, broken);
  EXPECT_EQ(unmended.cases[1].outcome, Outcome::StillInvalid);
  EXPECT_EQ(unmended.regressions(), 0U);
  EXPECT_TRUE(unmended.failed());
  EXPECT_FALSE(compare(broken, alike(1, 10, 50)).failed());
}

TEST(Comparison, AGateThatCannotFireNamesTheLeastRunsThatCan) {
  Results slower = alike(100, 7, 100);
  slower.studies[Study::Strong].cases[0].times_ms = steps(900, 1, 7);
  const Comparison blind = compare(alike(100, 7, 100), slower);
  ASSERT_TRUE(blind.refusal);
  EXPECT_TRUE(mentions({*blind.refusal}, "--runs 8 "));

  slower = alike(100, 8, 100);
  slower.studies[Study::Strong].cases[0].times_ms = steps(900, 1, 8);
  const Comparison sighted = compare(alike(100, 8, 100), slower);
  EXPECT_FALSE(sighted.refusal);
  EXPECT_EQ(sighted.count(Outcome::Slower), 1U);
}

TEST(Comparison, AFewShortCasesGetANoteAndTheRestAreJudged) {
  const Results mixed = strong({timed(1, steps(1, 0.01, 10)), timed(2, steps(9e4, 1, 3))});
  const Comparison comparison = compare(mixed, mixed);
  EXPECT_FALSE(comparison.refusal);
  EXPECT_EQ(comparison.cases[1].outcome, Outcome::TooFewRuns);
  EXPECT_TRUE(mentions(comparison.notes, "1 of 2 cases"));
}

TEST(Comparison, HostNamesNeedNotMatchButOtherHardwareGetsANote) {
  const auto on = [](const std::string& host, const std::string& cpu) {
    Results results = strong({timed(1, steps(1, 0.001, 10), host)});
    results.runs.push_back({.machine = {.name = host, .cpu = {.model = cpu}}});
    return results;
  };
  const Comparison same = compare(on("runner-1", "Xeon"), on("runner-2", "Xeon"));
  EXPECT_EQ(same.count(Outcome::Same), 1U);
  EXPECT_FALSE(mentions(same.notes, "hardware"));
  EXPECT_TRUE(mentions(compare(on("runner-1", "Xeon"), on("runner-1", "Epyc")).notes, "Epyc"));
}

TEST(Comparison, SeveralMachinesArePairedByName) {
  const Values fast = steps(1, 0.001, 10);
  const Values slow = steps(2, 0.001, 10);
  const Results base = strong({timed(1, fast, "a"), timed(1, slow, "b")});
  const Comparison comparison = compare(base, strong({timed(1, slow, "a"), timed(1, slow, "b")}));
  EXPECT_EQ(comparison.cases[0].machine, "a");
  EXPECT_EQ(comparison.cases[0].outcome, Outcome::Slower);
  EXPECT_EQ(comparison.cases[1].outcome, Outcome::Same);
  EXPECT_TRUE(compare(base, strong({timed(1, fast, "c")})).refusal);
}

TEST(Comparison, ASizeThatASearchDidNotChooseAgainHasNotVanished) {
  const Results before = alike(3, 10, 1);
  Results after = alike(2, 10, 1);
  EXPECT_EQ(compare(before, after).count(Outcome::Vanished), 1U);
  after.runs.push_back({.searched_tasks = {"MatrixMultiply"}});
  EXPECT_FALSE(compare(before, after).failed());

  Results renamed = after;
  for (CaseSamples& measured : renamed.studies[Study::Strong].cases) {
    measured.variant = "Simd_2";
  }
  EXPECT_EQ(compare(before, renamed).count(Outcome::Vanished), 3U);
  after.skips.push_back({.task = "MatrixMultiply", .variant = "Simd_1", .kind = SkipKind::Failed});
  EXPECT_EQ(compare(before, after).count(Outcome::Vanished), 1U);
}

TEST(Comparison, ASearchedSizeThatCouldNotRunHasVanished) {
  Results after = alike(2, 10, 1);
  after.runs.push_back({.searched_tasks = {"MatrixMultiply"}});
  after.skips.push_back({"MatrixMultiply", "Simd_1", 3, "the cause"});
  for (const SkipKind kind : {SkipKind::Memory, SkipKind::Unavailable}) {
    after.skips[0].kind = kind;
    const CaseChange change = compare(alike(3, 10, 1), after).cases.at(2);
    EXPECT_EQ(change.outcome, Outcome::Vanished);
    EXPECT_EQ(change.skip_reason, "the cause");
  }
}

TEST(Comparison, AFailedCaseFailsThoughTheOldResultsHaveNoTimeForIt) {
  Results after = alike(2, 10, 1);
  after.skips.push_back(
      {.task = "MatrixMultiply", .variant = "Simd_1", .size = 3, .kind = SkipKind::Failed});
  Results was_wrong = alike(3, 10, 1);
  was_wrong.studies[Study::Strong].cases[2].valid = false;
  for (const Results& before : {alike(2, 10, 1), after, was_wrong}) {
    EXPECT_EQ(compare(before, after).count(Outcome::Failed), 1U);
    EXPECT_TRUE(compare(before, after).failed());
  }
  EXPECT_FALSE(compare(after, alike(3, 10, 1)).failed());
}

TEST(Comparison, ACaseThatWasSkippedByAPredictionHasNotVanished) {
  Results after = alike(2, 10, 1);
  after.skips.push_back({.task = "MatrixMultiply", .variant = "Simd_1", .size = 3});
  for (const SkipKind kind : {SkipKind::Behind, SkipKind::TooSlow, SkipKind::Unavailable}) {
    after.skips[0].kind = kind;
    EXPECT_EQ(compare(alike(3, 10, 1), after).failed(), kind == SkipKind::Unavailable);
  }
}

TEST(Comparison, DifferentProblemsAndEmptyResultsAreRefused) {
  Results before = alike(1, 10, 1);
  Results after = before;
  before.studies[Study::Strong].settings[Origin::Sweep]["MatrixMultiply"] = {{"steps", "100"}};
  after.studies[Study::Strong].settings[Origin::Sweep]["MatrixMultiply"] = {{"steps", "10"}};
  EXPECT_TRUE(mentions({compare(before, after).refusal.value_or("")}, "steps"));
  EXPECT_TRUE(compare({}, {}).refusal);
}

}  // namespace
}  // namespace gpubench::scaling
