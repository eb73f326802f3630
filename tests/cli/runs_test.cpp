#include <cstdlib>

#include "tests/cli/shell.hpp"

namespace gpubench::test {
namespace {

using Runs = Workspace;

TEST_F(Runs, QuickWritesEveryFileAndSkipsTheGpuWithAReason) {
  const Outcome outcome = shell("gpubench --quick");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\x1b")));
  EXPECT_THAT(outcome.err, HasSubstr("skipping Cuda"));
  for (const char* name :
       {"summary.csv", "parallel1_analysis.csv", "amdahl_analysis.csv", "scaling_analysis.csv",
        "verdict.csv", "crossover_analysis.csv", "run.json", "system_info.txt", "report.html"}) {
    EXPECT_TRUE(std::filesystem::exists(std::filesystem::path("results") / name)) << name;
  }
  EXPECT_THAT(
      read_file(raw_file),
      StartsWith("TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,Iterations,AllocMs,"
                 "UploadMs,ComputeMs,DownloadMs,MaxError,Checksum,DeviceType,Device,RunId,"));
  EXPECT_THAT(distinct(raw_file, "IsValid"), ElementsAre("True"));
  EXPECT_STATUS(shell("gpubench --verify"), 0);
}

TEST_F(Runs, EveryCpuVariantGivesTheKnownChecksums) {
  EXPECT_STATUS(shell("gpubench --sizes 1,7,64,100,128 --gol-sizes 1,2,3,8,12,33,64,100 "
                      "--reduction-sizes 1,1000,1024,65536,2^20 --threads 1,2" +
                      once),
                0);
  expect_known_checksums(raw_file);
  EXPECT_STATUS(
      shell("gpubench --variants simd --simd portable,avx2,avx512 --threads 1,3 --sizes 7,100 "
            "--gol-sizes 33,250,513,1000 --reduction-sizes 1000" +
            once),
      0);
  expect_known_checksums(raw_file);
}

TEST_F(Runs, SixThreadCountsRunOnOneCpuWithANote) {
  const std::string on_one_cpu = "taskset -c \"$(taskset -cp $$ | grep -oE '[0-9]+$')\" ";
  const Outcome outcome =
      shell(on_one_cpu + "gpubench --sizes 16 --variants parallel --threads 1,2,4,6,8,12" + once);
  EXPECT_EQ(distinct(raw_file, "Variant", {{"IsValid", "True"}}).size(), 6U);
  EXPECT_THAT(outcome.err, HasSubstr("threads are more than"));

  EXPECT_STATUS(shell(on_one_cpu + "gpubench --sizes 16 --variants parallel" + once), 0);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Parallel_1"));
}

TEST_F(Runs, OpenMpSettingsNeverMakeARowClaimThreadsThatDidNotRun) {
  EXPECT_STATUS(
      shell("OMP_THREAD_LIMIT=1 gpubench --sizes 16 --variants parallel --threads 1,2" + once), 0);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Parallel_1"));
  EXPECT_THAT(distinct(skips_file, "Variant"), ElementsAre("Parallel_2"));
  EXPECT_THAT(read_file("results/run.json"), HasSubstr("OMP_THREAD_LIMIT"));
  EXPECT_EQ(shell("OMP_PROC_BIND=true gpubench --quick --dry-run").out,
            shell("gpubench --quick --dry-run").out);
}

TEST_F(Runs, OtherEnvironmentVariablesAreNotRecorded) {
  EXPECT_STATUS(shell("MY_TOKEN=hunter2 gpubench --sizes 4 --variants seq" + once), 0);
  EXPECT_STATUS(shell("grep -r hunter2 results"), 1);
}

TEST_F(Runs, ACommaLocaleGivesTheSameBytes) {
  ASSERT_EQ(shell("localedef -i de_DE -f ISO-8859-1 ./de_DE\n"
                  "LOCPATH=$PWD LC_ALL=de_DE locale decimal_point")
                .out,
            ",\n");
  EXPECT_STATUS(shell("LOCPATH=$PWD LC_ALL=de_DE gpubench --sizes 16 --max-run-time 2.5"), 0);
  const auto in_german = snapshot("results");
  EXPECT_STATUS(shell("LC_ALL=C gpubench --recalc"), 0);
  EXPECT_TRUE(snapshot("results") == in_german);
  EXPECT_THAT(distinct(raw_file, "TimeMs"), Each(testing::MatchesRegex("[0-9]+\\.[0-9]+")));
}

TEST_F(Runs, OpenClGivesTheKnownChecksumsOnOneToFourDevices) {
  if (shell("gpubench --version").out.find("OpenCL") == std::string::npos) {
    GTEST_SKIP() << "built without OpenCL";
  }
  EXPECT_STATUS(shell(with_pocl(4) +
                      "gpubench --variants opencl,multi_opencl --gpu 1 --gpus 0,1,2,3 "
                      "--sizes 1,7,100 --gol-sizes 1,3,33 --reduction-sizes 1,1000" +
                      once),
                0);
  expect_known_checksums(raw_file);
  EXPECT_EQ(read_rows(raw_file).size(), 5U * 8);
  EXPECT_STATUS(shell(with_pocl(1) + "gpubench --granularity --gpu 0 --ept 8,1 --sizes 7" + once),
                0);
  expect_known_checksums("results/granularity_raw_results.csv");
}

TEST_F(Runs, TheThesisSuitesCommandLinesWork) {
  EXPECT_STATUS(shell("gpubench --quick --variants seq,parallel_4,ilgpu,computesharp "
                      "--sizes 64,128 --gol-sizes 8,16"),
                0);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Parallel_4", "Sequential"));
  EXPECT_THAT(distinct(skips_file, "Variant"), ElementsAre("Cuda", "OpenCL"));
  EXPECT_STATUS(shell("gpubench --weak-scale --weak-base 24 --weak-gustafson-strict" + once), 0);
  EXPECT_STATUS(shell("gpubench --recalc-weak"), 0);
  expect_refusal(
      shell("gpubench --ilgpu-scaling --ilgpu-ept 64,32,16,8,4,2,1 --sizes 512 --runs 5"),
      "nothing can run");
}

TEST_F(Runs, TheThesisDataVerifiesAndGivesItsVerdict) {
  if (std::getenv("GPUBENCH_THESIS_DATA") == nullptr) {
    GTEST_SKIP() << "GPUBENCH_THESIS_DATA is not set";
  }
  EXPECT_STATUS(shell("gpubench --verify --results-dir \"$GPUBENCH_THESIS_DATA\""), 0);
  const Outcome outcome = shell(
      "mkdir results; cat \"$GPUBENCH_THESIS_DATA/raw_results.csv\" "
      ">results/raw_results.csv; gpubench --recalc");
  EXPECT_STATUS(outcome, 0);
  for (const char* figure : {"637", "6,534", "259", "1,561"}) {
    EXPECT_THAT(outcome.out, HasSubstr(figure));
  }
}

TEST_F(Runs, EverySampleVerifies) {
  int samples = 0;
  for (const auto& sample : std::filesystem::directory_iterator(source_path("results/samples"))) {
    EXPECT_STATUS(shell("gpubench --verify --results-dir '" + sample.path().string() + "'"), 0);
    ++samples;
  }
  EXPECT_GT(samples, 0);
}

TEST_F(Runs, TheSampleOfVersionOneOpensWholeAndGivesTheSameTables) {
  for (const char* copy : {"old", "results"}) {
    std::filesystem::copy(source_path("tests/cli/fixtures/v1-sample"), copy);
  }
  const Outcome before = shell("gpubench --verify");
  EXPECT_STATUS(before, 0);
  EXPECT_THAT(before.out, HasSubstr("Not compared: 10; run --recalc."));
  const Outcome after = shell("gpubench --recalc && cp old/*.csv results && gpubench --verify");
  EXPECT_STATUS(after, 0);
  EXPECT_THAT(after.out, HasSubstr("Files checked: 13. Faults: 0.\n"));
}

TEST_F(Runs, CompletionOffersFlagsAndTheirChoices) {
  const auto complete = [](const std::string& words) {
    return shell("source <(gpubench --generate bash); _gpubench gpubench " + words +
                 " || true; echo \"${COMPREPLY[@]}\"")
        .out;
  };
  EXPECT_EQ(complete("--cros gpubench"), "--crossover\n");
  EXPECT_EQ(complete("seq,bl --variants"), "seq,blas\n");
}

}  // namespace
}  // namespace gpubench::test
