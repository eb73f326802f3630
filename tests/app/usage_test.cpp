// Bad input gets one line and status 2, before anything is measured or changed.

#include <sstream>

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

using Usage = AppTest;

TEST_F(Usage, BadInputIsRefusedInOneLineAndChangesNothing) {
  EXPECT_STATUS(gpubench("--variants seq --sizes 4 --runs 1"), 0);
  write_file("a-file", "");
  const auto before = snapshot(".");
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"--frobnicate", "unknown flag '--frobnicate'"},
      {"quick", "unknown argument 'quick'"},
      {"--variants turbo", "'turbo' is not one of all, cpu, gpu, seq"},
      {"--variants cuda_4", "'cuda_4' is not one of"},
      {"--variants parallel_0", "from 1 up"},
      {"--variants mpi", "gpubench-mpi"},
      {"--variants eigen --tasks life", "nothing can run"},
      {"--tasks sort", "'sort' is not one of matmul"},
      {"--sizes 0", "--sizes: '0' is not a whole number from 1 up"},
      {"--sizes -5", "'-5' is not a whole number"},
      {"--sizes 1.5", "'1.5' is not a whole number"},
      {"--sizes ,", "the list is empty"},
      {"--sizes", "--sizes"},
      {"--sizes 99999999999999999999", "overflows 64 bits"},
      {"--sizes 2^64", "overflows 64 bits"},
      {"--sizes 64,2^32", "byte count overflows 64 bits"},
      {"--reduction-sizes 2^62", "byte count overflows 64 bits"},
      {"--sizes 2^24", "TiB of host memory"},
      {"--weak-scale --weak-base 2^40", "overflows 64 bits"},
      {"--threads 4097", "over the limit of 4096"},
      {"--runs 1000001", "over the limit of 1000000"},
      {"--gol-steps 0", "--gol-steps"},
      {"--max-run-time nan", "--max-run-time"},
      {"--gpu 9", "there is no device 9"},
      {"--gpus 0,9", "there is no device 9"},
      {"--gpu-policy specific", "needs --gpu"},
      {"--gpu-policy most-free,round-robin", "only --batch"},
      {"--vram-budget 8", "with a unit"},
      {"--vram-budget 120%", "more than the whole device"},
      {"--vram-budget 1GiB,2GiB", "which device"},
      {"--quick --preset node", "give one"},
      {"--ept 4", "it goes with --granularity"},
      {"--weak-scale --sizes 64", "--sizes has no effect with --weak-scale"},
      {"--recalc --quick", "--quick has no effect with --recalc"},
      {"--recalc --crossover", "cannot be combined"},
      {"--export pdf out", "'pdf' is not one of"},
      {"--compare results", "--compare"},
      {"--recalc --results-dir absent", "raw_results.csv"},
      {"--resume --results-dir absent", "no run here"},
      {"--gpu-results absent", "absent"},
      {"--quick --results-dir a-file/results", "a-file"},
      {"--variants seq --sizes 4 --seed 7 --append", "seed"},
      {"--variants \"\x1b[2J\"", "\\x1b[2J"},
  };
  for (const auto& [flags, words] : refusals) {
    SCOPED_TRACE(flags);
    expect_refusal(gpubench(flags), words);
    EXPECT_TRUE(snapshot(".") == before);
  }
}

TEST_F(Usage, SizeFlagsPickTheirTasks) {
  EXPECT_STATUS(gpubench("--variants seq --runs 1 --gol-sizes 4, 8 --reduction-sizes=2^3"), 0);
  EXPECT_THAT(distinct(raw_file, "TaskName"), ElementsAre("GameOfLife", "VectorReduction"));
  EXPECT_THAT(distinct(raw_file, "InputSize"), ElementsAre("4", "8"));
  EXPECT_THAT(gpubench("--dry-run --tasks Life --sizes 8").err, HasSubstr("--sizes is unused"));
}

TEST_F(Usage, HelpFitsEightyColumnsAndPrintingWritesNothing) {
  const Outcome help = gpubench("--help");
  EXPECT_THAT(help.out, testing::AllOf(HasSubstr("\nDevices:\n"), HasSubstr("\nExamples:\n")));
  std::istringstream lines(help.out);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_LE(line.size(), 80U) << line;
  }
  EXPECT_THAT(gpubench("--version").out, testing::AllOf(HasSubstr("commit"), HasSubstr("CUDA")));
  EXPECT_THAT(gpubench("--generate man").out, HasSubstr("\\-\\-weak\\-base"));
  cuda_sim::reset(cuda_sim::with_devices(2));
  EXPECT_THAT(gpubench("--list-devices").out,
              testing::AllOf(HasSubstr("1  Simulated GPU"), HasSubstr("peer links to 0"),
                             HasSubstr("OpenCL: no devices")));
  EXPECT_FALSE(std::filesystem::exists("results"));
}

}  // namespace
}  // namespace gpubench::test
