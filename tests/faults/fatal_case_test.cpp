// --resume gets past a case that ends the process.

#include <csignal>
#include <cstdlib>

#include "tests/faults/forked_test.hpp"

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;

class FatalCase : public ForkedTest {
 protected:
  void end_process_at(const std::set<double>& sizes, const std::function<void()>& end) {
    run_ms = [sizes, end](const app::Variant&, double size) {
      if (sizes.contains(size)) {
        end();
      }
      return 2.0;
    };
  }

  static std::set<std::string> measured() { return distinct(raw_file, "InputSize"); }

  const std::string sweep = "--variants seq --sizes 5,6,7,8 --runs 2";
};

TEST_F(FatalCase, ThatCrashedOrExitedFailsAndTheRestRun) {
  const std::vector<std::function<void()>> endings{[] { raise(SIGSEGV); }, std::abort,
                                                   [] { std::exit(1); }};
  for (const auto& ending : endings) {
    fs::remove_all("results");
    end_process_at({6}, ending);
    EXPECT_NE(forked(sweep).status, 0);
    EXPECT_THAT(measured(), ElementsAre("5"));

    const Outcome resumed = forked("--resume");
    EXPECT_STATUS(resumed, 1);
    EXPECT_THAT(resumed.err, HasSubstr("it ended the process"));
    EXPECT_THAT(distinct("results/summary.csv", "InputSize"), ElementsAre("5", "7", "8"));
    EXPECT_THAT(distinct(skips_file, "InputSize", {{"Kind", "failed"}}), ElementsAre("6"));

    end_process_at({}, ending);
    EXPECT_STATUS(forked("--resume"), 0);
    EXPECT_THAT(measured(), ElementsAre("5", "6", "7", "8"));
    EXPECT_THAT(read_rows(skips_file), IsEmpty());
    EXPECT_FALSE(fs::exists("results/.gpubench-attempts"));
  }
}

TEST_F(FatalCase, TwoOfThemTakeOneResumeEach) {
  end_process_at({5, 7}, std::abort);
  EXPECT_STATUS(forked(sweep), -SIGABRT);
  EXPECT_STATUS(forked("--resume"), -SIGABRT);
  EXPECT_STATUS(forked("--resume"), 1);
  EXPECT_THAT(measured(), ElementsAre("6", "8"));
  EXPECT_THAT(distinct(skips_file, "InputSize"), ElementsAre("5", "7"));
}

TEST_F(FatalCase, InWhichTheProcessWasKilledComesLastAndFailsAfterThreeKills) {
  end_process_at({6}, [] { raise(SIGKILL); });
  EXPECT_STATUS(forked(sweep), -SIGKILL);
  EXPECT_STATUS(forked("--resume"), -SIGKILL);
  EXPECT_THAT(measured(), ElementsAre("5", "7", "8"));
  EXPECT_STATUS(forked("--resume"), -SIGKILL);
  const Outcome last = forked("--resume");
  EXPECT_STATUS(last, 1);
  EXPECT_THAT(last.err, HasSubstr("killed 3 times"));
}

TEST_F(FatalCase, AKillFromOutsideCostsNoCaseAndRecalcSaysThatTheRunIsUnfinished) {
  end_process_at({7}, [] { raise(SIGKILL); });
  EXPECT_STATUS(forked(sweep), -SIGKILL);
  const Outcome recalculated = forked("--recalc");
  EXPECT_STATUS(recalculated, 0);
  EXPECT_THAT(recalculated.err, HasSubstr("--resume"));
  EXPECT_THAT(read_file("results/report.html"), HasSubstr("is unfinished (2 of its 4 cases"));

  end_process_at({}, [] {});
  const Outcome resumed = forked("--resume");
  EXPECT_STATUS(resumed, 0);
  EXPECT_THAT(read_file("results/report.html"), Not(HasSubstr("is unfinished")));
  EXPECT_THAT(measured(), ElementsAre("5", "6", "7", "8"));
}

TEST_F(FatalCase, AKillInTheFirstCaseLeavesAFolderThatNamesResume) {
  end_process_at({5}, [] { raise(SIGKILL); });
  EXPECT_STATUS(forked(sweep), -SIGKILL);
  expect_refusal(forked("--recalc"), "--resume");
}

}  // namespace
}  // namespace gpubench::test
