// Tables as people type them, with remarks, units and words in place of times.

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

class ImportAsTyped : public ScriptedTest {
 protected:
  Outcome imported(const std::string& table, const std::string& flags = "") {
    write_file("t.csv", table);
    return gpubench("--import t.csv " + flags);
  }

  static double cpu_ms(const std::string& size) {
    return std::stod(read_rows("results/verdict.csv", {{"InputSize", size}}).at(0).at("BestCpuMs"));
  }
};

TEST_F(ImportAsTyped, HoursMinutesAndSpreadsGiveTheirTimes) {
  EXPECT_STATUS(imported("N,CPU time (h),GPU time (s)\n100,2,20\n", "--unit s"), 0);
  EXPECT_EQ(cpu_ms("100"), 7.2e6);
  EXPECT_STATUS(
      imported("N,CPU,GPU\n1,4.5 min,1 s\n2,1 h,1 s\n3,12 ± 1 ms,1 s\n4,2 s +/- 5%,1 s\n"), 0);
  EXPECT_EQ(cpu_ms("1"), 270e3);
  EXPECT_EQ(cpu_ms("2"), 3.6e6);
  EXPECT_EQ(cpu_ms("3"), 12);
  EXPECT_EQ(cpu_ms("4"), 2000);
}

TEST_F(ImportAsTyped, AUnitFlagDoesNotOverruleMinutesInAHeading) {
  const std::string table = "N,CPU time (min),GPU time (s)\n100,2,20\n";
  expect_refusal(imported(table, "--unit s"), "may be in minutes");
  EXPECT_STATUS(imported(table, "--unit minutes"), 0);
  EXPECT_EQ(cpu_ms("100"), 120e3);
}

TEST_F(ImportAsTyped, ACaseThatRanOutOfMemoryIsKeptAsASkip) {
  EXPECT_STATUS(imported("| N | NumPy | CuPy |\n|--|--|--|\n| 1,024 | 12 ms | 8 ms |\n| 4,194,304 "
                         "| 13 s | OOM |\n"),
                0);
  EXPECT_EQ(cpu_ms("1024"), 12);
  EXPECT_THAT(distinct(skips_file, "Reason", {{"Variant", "CuPy"}, {"InputSize", "4194304"}}),
              ElementsAre("its file says OOM"));
}

TEST_F(ImportAsTyped, SomeoneElsesGpuKeepsItsMissingCasesUntilItsFileIsCorrected) {
  EXPECT_STATUS(imported("N,cpu_ms\n10,5\n"), 0);
  write_file("card.csv", "N,cupy_ms,torch_cuda_ms\n10,9,OOM\n");
  const std::string judging = "--recalc --gpu-results card.csv --task t";
  EXPECT_THAT(gpubench(judging).out, HasSubstr("may be left out: torch_cuda"));
  write_file("card.csv", "N,cupy_ms,torch_cuda_ms\n10,9,2\n");
  EXPECT_THAT(gpubench(judging).out, Not(HasSubstr("left out")));
  EXPECT_THAT(read_rows(skips_file), IsEmpty());
}

TEST_F(ImportAsTyped, RemarksAreQuotedAndTheAnswerSaysThatTransfersAreUnknown) {
  const std::string rows = "N,cpu_ms,gpu_ms\n10,5,1\n";
  const Outcome outcome = imported("Add 40 ms,,\n" + rows + rows + "# No copies\n");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.err, HasSubstr("for a remark: Add 40 ms\n"));
  EXPECT_THAT(outcome.err, HasSubstr("for a remark: # No copies\n"));
  EXPECT_THAT(outcome.err, HasSubstr("repeated on line 4"));
  EXPECT_THAT(outcome.out, HasSubstr("transfers."));
}

TEST_F(ImportAsTyped, ACpuTimeThatFallsIsNoSignOfAMissingWait) {
  const Outcome outcome = imported("N,cpu_ms,gpu_ms\n10,8000,950\n100,80,1200\n");
  EXPECT_THAT(outcome.out, HasSubstr("falls as the size grows"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("did not wait")));
}

TEST_F(ImportAsTyped, CpuVariantsWithinTheNoiseAreATie) {
  EXPECT_STATUS(imported("N,numpy_ms,mkl_ms\n10,100,105\n"), 0);
  EXPECT_THAT(gpubench("--recalc").out, HasSubstr("a tie with mkl"));
  EXPECT_THAT(imported("N,numpy_ms,mkl_ms\n10,100,200\n").out, Not(HasSubstr("a tie with")));
}

}  // namespace
}  // namespace gpubench::test
