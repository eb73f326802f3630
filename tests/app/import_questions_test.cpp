// What --import asks, and what the command that it prints does once it is filled in.

#include <fmt/format.h>

#include "tests/app/printed_command.hpp"

namespace gpubench::test {
namespace {

struct Doubt {
  std::string csv;
  std::string asked;
  std::vector<std::string> answers;
  std::string speedup;
};

class ImportQuestions : public ScriptedTest {
 protected:
  static std::string first_speedup() {
    return read_rows("results/verdict.csv").at(0).at("Speedup");
  }

  void expect_settled(const Doubt& doubt) {
    SCOPED_TRACE(doubt.csv);
    std::filesystem::remove_all("results");
    write_file("t.csv", doubt.csv);
    const Outcome asked = gpubench("--import t.csv");
    expect_question(asked, doubt.asked);
    expect_refusal(gpubench(flags_printed_in(asked.err)), "in place of CHOOSE");
    EXPECT_FALSE(std::filesystem::exists("results"));
    const Outcome answered = gpubench(flags_printed_in(asked.err, doubt.answers));
    ASSERT_NE(answered.status, 2) << asked.err << answered.err;
    EXPECT_EQ(first_speedup(), doubt.speedup);
  }
};

TEST_F(ImportQuestions, APartOfATimeNeverStandsForTheWhole) {
  for (const Doubt& doubt : std::vector<Doubt>{
           {"N,cpu_ms,gpu_ms,h2d_ms,d2h_ms\n9,50,1,49,50\n",
            "h2d_ms and d2h_ms",
            {"cpu_ms", "gpu_ms+h2d_ms+d2h_ms"},
            "0.500000"},
           {"N,CPU (ms),GPU kernel (ms),GPU total (ms)\n9,30,1,60\n",
            "parts of one time",
            {"\"GPU total (ms)\""},
            "0.500000"},
           {"N,cpu_ms,gpu_ms,gpu_with_transfer_ms\n9,30,1,60\n",
            "parts of one time",
            {"gpu_with_transfer_ms"},
            "0.500000"},
           {"N,cpu_ms,gpu_compute_ms,gpu_copy_ms\n9,30,1,59\n",
            "parts of one time",
            {"gpu_compute_ms+gpu_copy_ms"},
            "0.500000"},
           {"N,cpu_ms,gpu_kernel_ms\n9,30,1\n", "is whole", {"gpu_kernel_ms"}, "30.0000"},
           {"backend,n,time_s\ncpu,9,3\ngpu_launch,9,1\ngpu_all,9,6\n",
            "parts of one time",
            {"gpu_all"},
            "0.500000"},
           {"backend,n,a_ms,b_ms\ncpu,9,30,0\ngpu,9,1,59\n",
            "is the whole time",
            {"a_ms+b_ms", "cpu", "gpu"},
            "0.500000"}}) {
    expect_settled(doubt);
  }
}

TEST_F(ImportQuestions, AColumnThatIsNotUnderstoodIsNeitherPooledNorPassedOver) {
  for (const Doubt& doubt : std::vector<Doubt>{
           {"N,pass,cpu_ms,gpu_ms\n9,1,8,2\n9,2,8,2\n", "what pass is", {"run"}, "4.00000"},
           {"N,bits,cpu_ms,gpu_ms\n9,32,8,2\n9,64,8,16\n", "what bits is", {"task"}, "4.00000"},
           {"threads,cpu_ms,gpu_ms\n1,8,2\n", "which column is the size", {"1000"}, "4.00000"},
           {"N,cpu time (min),gpu_s\n9,2,30\n", "the unit of cpu time", {"minutes"}, "4.00000"},
           {"N,cpu,gpu\n9,8,2\n", "the unit of cpu and gpu", {"s"}, "4.00000"},
           {"N,cpu_ms,gpu_ms,status\n9,8,1,1\n10,8,2,0\n",
            "which value of status",
            {"1"},
            "8.00000"}}) {
    expect_settled(doubt);
  }
}

TEST_F(ImportQuestions, AColumnThatMarksFailuresIsNotReadBackwards) {
  for (const auto& [good, bad] :
       std::map<std::string, std::string>{{"0", "1"}, {"False", "True"}, {"", "out of memory"}}) {
    write_file("t.csv", fmt::format("N,cpu_ms,gpu_ms,oom\n9,1,2,{}\n10,8,1,{}\n", good, bad));
    const Outcome asked = gpubench("--import t.csv --columns valid=oom");
    expect_question(asked, "which value of oom");
    EXPECT_STATUS(gpubench(flags_printed_in(asked.err, {good})), 1);
    EXPECT_THAT(distinct("results/verdict.csv", "Speedup"), ElementsAre("0.500000", "N/A"));
  }
}

TEST_F(ImportQuestions, TheMessageShowsEachColumnAndKeepsTheOtherFlags) {
  write_file("my t.csv", "N,cpu_ms,tiled_ms,speedup\n9,30,2,15\n");
  const Outcome asked = gpubench("--import \"my t.csv\" --task Fft --cpu-variants cpu_ms");
  EXPECT_THAT(asked.err, testing::ContainsRegex("N +9 +the size\n +cpu_ms +30 +a time of the CPU\n "
                                                "+tiled_ms +2 +\\? .*speedup +15 +nothing"));
  EXPECT_THAT(asked.err, HasSubstr("--import 'my t.csv' --task Fft --cpu-variants cpu_ms,CHOOSE "
                                   "--gpu-variants CHOOSE\n"));
}

TEST_F(ImportQuestions, AHeadingStaysText) {
  write_file("t.csv", "N,cpu_ms,$(x) \x1b[2J ms\n9,30,2\n");
  EXPECT_THAT(gpubench("--import t.csv").err, testing::Not(HasSubstr("\x1b")));
  write_file("t.csv", "N,cpu $(x) ms,b_ms\n9,30,2\n");
  EXPECT_THAT(gpubench("--import t.csv").err, HasSubstr("'cpu $(x) ms,CHOOSE'"));
}

TEST_F(ImportQuestions, AStoredFileOpensAndOnlyTheTaskInDoubtHasNoVerdict) {
  write_file("results/raw_results.csv",
             "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\n"
             "A,cpu,9,1,30,True\nA,tiled,9,1,1,True\nA,gpu,9,1,60,True\n"
             "B,cpu,9,1,30,True\nB,slow,9,1,99,True\nB,gpu,9,1,3,True\n");
  const std::string raw = read_file(raw_file);
  const Outcome opened = gpubench("--recalc");
  EXPECT_STATUS(opened, 0);
  EXPECT_THAT(opened.out, HasSubstr("A has no verdict"));
  EXPECT_THAT(distinct("results/verdict.csv", "TaskName"), ElementsAre("B"));
  EXPECT_EQ(read_rows("results/summary.csv").size(), 6U);

  expect_refusal(gpubench(flags_printed_in(opened.err)), "in place of CHOOSE");
  EXPECT_STATUS(gpubench(flags_printed_in(opened.err, {"slow", "tiled"})), 0);
  EXPECT_EQ(first_speedup(), "30.0000");
  EXPECT_THAT(gpubench("--recalc --cpu-variants cpu --gpu-variants gpu").out,
              HasSubstr("leaves out slow, tiled"));
  EXPECT_EQ(first_speedup(), "0.500000");
  expect_same_after_recalc();
  EXPECT_EQ(read_file(raw_file), raw);
}

}  // namespace
}  // namespace gpubench::test
