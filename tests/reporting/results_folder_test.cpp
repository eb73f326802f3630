#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "reporting/store/verify.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using scaling::RunRecord;
using scaling::Study;

class ResultsFolderTest : public testing::Test {
 protected:
  /// The message with which `record` is refused, which must leave the folder as it was.
  std::string refused(const RunRecord& record, Start start) {
    const auto before = snapshot(path);
    std::string message = refusal([&] { ResultsFolder(path).begin_run(record, start); });
    EXPECT_EQ(snapshot(path), before);
    return message;
  }

  [[nodiscard]] RunRecord resuming() const {
    RunRecord record = run_on();
    record.id = resumable_run(path).value().id;
    return record;
  }

  [[nodiscard]] fs::path history() const { return *fs::directory_iterator(path / "history"); }

  Scratch scratch;
  fs::path path = scratch / "results";
};

TEST_F(ResultsFolderTest, WritesTheColumnsOfTheFormat) {
  RunRecord record = run_on();
  record.id = "r1";
  std::vector samples = rows("Cuda", 64, 1.5, 1);
  samples[0].iterations = 4;
  samples[0].facts = facts_of("Cuda");
  samples[0].problem = {524288, 32768, 16384, 137438953472000, 4096, scaling::Precision::Tf32};
  samples[0].phases = {0.1, 0.2, 0.3, 0.4};
  samples[0].checksum = 1234.567890123456;
  samples[0].device = "Big, \"fast\"";
  save_run(path, {samples}, record);
  EXPECT_EQ(
      read_file(path / "raw_results.csv"),
      "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,Iterations,AllocMs,UploadMs,"
      "ComputeMs,DownloadMs,MaxError,Checksum,DeviceType,Device,RunId,Machine,CaseRuns,CommMs,"
      "Family,Effort,Threads,Devices,Ranks,Precision,Flops,BytesIn,BytesOut,Validated,Work,"
      "Elements,ElementsPerThread,Foreign,SourceFile,Round,PrepareMs,ResidentBytes,"
      "ItemsPerCall\n"
      "MatrixMultiply,Cuda,64,1,1.50000,True,4,0.100000,0.200000,0.300000,0.400000,N/A,"
      "1234.56789012,gpu,\"Big, \"\"fast\"\"\",r1,box,1,N/A,"
      "Cuda,textbook,N/A,1,N/A,tf32,524288,32768,16384,True,137438953472000,4096,N/A,False,N/A,"
      "N/A,N/A,N/A,N/A\n");
  EXPECT_EQ(read_file(path / "skipped.csv"),
            "TaskName,Variant,InputSize,Reason,RunId,Machine,Kind,DeviceType,Family,Effort,Threads,"
            "Devices,Ranks\n");
  EXPECT_TRUE(says(read_file(path / "system_info.txt"), "Ryzen"));
}

TEST_F(ResultsFolderTest, KeepsEveryPartOfARunRecord) {
  const RunRecord record{
      "id",
      "time",
      Study::WeakGranularity,
      scaling::Origin::IlgpuSweep,
      {"gpubench", "--quick"},
      {{"runs", "5"}},
      {{life, {{"steps", "7"}}}},
      {{life, "Cuda_Ept8", 1LL << 40, 2}},
      {"box",
       {"Ryzen", 12, 6, 4, 2, 3, 7, 8, 9, 1, 3.5},
       1ULL << 40,
       "Debian",
       "Linux",
       "powersave",
       0.5,
       true,
       {{1, "OpenCL", "PoCL", scaling::DeviceType::Cpu, 5, "uuid", "3.1", 650.25, 0.5}},
       1.5},
      {"1.0.0", "abc", "g++", "-O3", "Release", {"CUDA"}, "OpenBLAS", "Zen", 64, false},
      {{"OMP_PROC_BIND", "true"}},
      8,
      {{life, "Cuda", 8, 1.5, {{"uuid", 1, 2, 3, 4, {"thermal"}}}, "CUDA", 2.5}},
      {"a note"},
      true,
      {{life, {"Gcell/s", "side", "Fp64", 0, scaling::Precision::Fp64}}},
      {life, matmul},
      {life}};
  save_run(path, {rows("Cuda_Ept8", 8, 1)}, record, Start::Replace, record.dataset());
  EXPECT_TRUE(load(path).runs.at(0) == record);
  EXPECT_TRUE(fs::exists(path / "weak_ilgpu_scaling_analysis.csv"));
}

TEST_F(ResultsFolderTest, RefusesANewerFormatAndABrokenRecord) {
  write_file(path / "run.json", R"({"format_version": 2, "runs": {}})");
  EXPECT_TRUE(says(refused(run_on(), Start::Replace), "format version 2"));
  write_file(path / "run.json", R"({"format_version": 1, "runs": [)");
  EXPECT_TRUE(says(refused(run_on(), Start::Replace), "run.json: not a record of runs"));
}

TEST_F(ResultsFolderTest, IsHeldByOneWriterAndNeedsAFolder) {
  {
    const ResultsFolder first(path);
    EXPECT_TRUE(says(refusal([&] { const ResultsFolder second(path); }), "another gpubench"));
  }
  EXPECT_EQ(refusal([&] { const ResultsFolder again(path); }), "");
  EXPECT_TRUE(fs::is_empty(path));
  write_file(scratch / "file", "");
  EXPECT_TRUE(
      says(refusal([&] { const ResultsFolder under(scratch / "file/x"); }), "cannot create"));
}

TEST_F(ResultsFolderTest, MovesOnlyItsOwnStudyToAWholeHistoryFolder) {
  for (const scaling::Dataset study :
       {scaling::Dataset(Study::Weak), scaling::search_dataset, {}}) {
    ResultsFolder folder(path);
    folder.begin_run(run_of(study), Start::Replace);
    folder.append_case(rows("Sequential", study == Study::Strong ? 64 : 32, 1));
    folder.append_skip({matmul, "Cuda", study == Study::Strong ? 64 : 32, "no GPU"});
  }
  recalc(path);
  const auto before = snapshot(path);
  save_run(path, {rows("Sequential", 128, 1)});

  EXPECT_EQ(read_file(history() / "raw_results.csv"), before.at("raw_results.csv"));
  EXPECT_EQ(read_file(history() / "summary.csv"), before.at("summary.csv"));
  const scaling::Results old = load(history());
  EXPECT_EQ(old.studies.size(), 1U);
  EXPECT_EQ(old.runs.size(), 1U);
  EXPECT_EQ(old.skips.at(0).size, 64);
  EXPECT_TRUE(verify(history()).faults.empty());

  const scaling::Results present = load(path);
  EXPECT_EQ(read_file(path / "weak_raw_results.csv"), before.at("weak_raw_results.csv"));
  EXPECT_EQ(present.of(Study::Strong).cases.at(0).size, 128);
  EXPECT_EQ(present.runs.size(), 3U);
  EXPECT_EQ(present.skips.size(), 2U);

  save_run(path, {rows("Sequential", 256, 1)});
  EXPECT_EQ(std::distance(fs::directory_iterator(path / "history"), {}), 2);
}

TEST_F(ResultsFolderTest, AppendGoesOnWithRunNumbersForEachMachine) {
  save_run(path, {rows("Sequential", 64, 1)});
  save_run(path, {rows("Sequential", 64, 2)}, run_on(), Start::Append);
  save_run(path, {rows("Sequential", 64, 3)}, run_on("other", "Xeon"), Start::Append);
  const auto cases = strong_cases(path);
  EXPECT_EQ(cases.at(0).last_run_number, 6);
  EXPECT_EQ(cases.at(1).last_run_number, 3);
  EXPECT_TRUE(verify(path).faults.empty());
  EXPECT_FALSE(fs::exists(path / "history"));
}

TEST_F(ResultsFolderTest, AppendRefusesToMix) {
  std::vector on_card = rows("Cuda", 64, 1, 1, life);
  on_card[0].device = "A100";
  save_run(path, {on_card});
  RunRecord steps = run_on();
  steps.settings[life]["steps"] = "7";
  EXPECT_TRUE(says(refused(steps, Start::Append), "GameOfLife (steps: 7, against 100)"));
  EXPECT_TRUE(says(refused(run_on("box", "Xeon"), Start::Append), "CPU: Xeon, against Ryzen"));

  ResultsFolder folder(path);
  EXPECT_TRUE(says(refusal([&] { folder.require_device(Study::Strong, "box", "Cuda", "H100"); }),
                   "two devices"));
  folder.require_device(Study::Strong, "box", "Cuda", "A100");
  steps.plan = {{matmul, "Cuda", 64}};
  folder.begin_run(steps, Start::Append);
  on_card[0].device = "H100";
  EXPECT_TRUE(says(refusal([&] { folder.append_case(on_card); }), "two devices"));
  EXPECT_THROW(folder.append_case(rows("Sequential", 8, 0)), std::invalid_argument);
}

TEST_F(ResultsFolderTest, AppendToAnotherSpellingKeepsTheOriginal) {
  const std::string original = replaced(six_columns, ",", ";") + "GameOfLife;GPU_A;8;1;0,5;True";
  write_file(path / "raw_results.csv", original);
  RunRecord steps = run_on();
  steps.settings[life]["steps"] = "7";
  EXPECT_TRUE(says(refused(steps, Start::Append), "steps: 7, against 100"));
  save_run(path, {rows("Sequential", 8, 1)}, run_on(), Start::Append);
  EXPECT_EQ(read_file(history() / "raw_results.csv"), original);
  EXPECT_EQ(strong_cases(path).at(1).times_ms, std::vector{0.5});
}

TEST_F(ResultsFolderTest, ResumeDropsTheTornCaseAndRetriesFailures) {
  {
    ResultsFolder folder(path);
    folder.begin_run(run_on(), Start::Replace);
    folder.append_case(rows("Sequential", 8, 1));
    folder.append_skip({matmul, "Cuda", 8, "no GPU"});
    folder.append_skip(
        {matmul, "Simd_1", 8, "failed: out of luck", "", "", scaling::SkipKind::Failed});
    folder.append_case(rows("Parallel_1", 8, 1));
  }
  fs::resize_file(path / "raw_results.csv", fs::file_size(path / "raw_results.csv") - 30);
  RunRecord other = resuming();
  other.build.commit = "def";
  EXPECT_TRUE(says(refused(other, Start::Resume), "another build (commit: abc, against def"));
  other.machine.cpu.model = "Xeon";
  EXPECT_TRUE(says(refused(other, Start::Resume), "other hardware (CPU: Ryzen, against Xeon"));

  RunRecord on_another_node = resuming();
  on_another_node.machine.name = "node2";
  ResultsFolder folder(path);
  EXPECT_TRUE(says(folder.begin_run(on_another_node, Start::Resume).at(0), "unfinished last case"));
  EXPECT_TRUE((folder.finished_cases() ==
               std::set<scaling::CaseKey>{{matmul, "Sequential", 8}, {matmul, "Cuda", 8}}));
  folder.append_case(rows("Parallel_1", 8, 1));
  const scaling::Results results = load(path);
  EXPECT_EQ(results.of(Study::Strong).cases.at(1).machine, "box");
  EXPECT_EQ(results.skips.size(), 1U);
  EXPECT_EQ(results.runs.size(), 1U);
  EXPECT_TRUE(verify(path).faults.empty());

  RunRecord done = folder.run();
  done.finished = true;
  folder.update_run(done);
  EXPECT_FALSE(resumable_run(path));
  folder.append_skip({matmul, "Simd_1", 8, "failed: again", "", "", scaling::SkipKind::Failed});
  EXPECT_TRUE(resumable_run(path));
}

constexpr std::int64_t planned_sizes = 250;

void start_or_resume(const fs::path& path) {
  ResultsFolder folder(path);
  RunRecord record = run_on();
  record.id = "only";
  folder.begin_run(record, resumable_run(path) ? Start::Resume : Start::Replace);
  const auto finished = folder.finished_cases();
  for (std::int64_t size = 1; size <= planned_sizes; ++size) {
    if (!finished.contains({matmul, "Sequential", size})) {
      folder.append_case(rows("Sequential", size, 1));
      usleep(1000);
    }
  }
}

TEST_F(ResultsFolderTest, SurvivesKillsAtRandomMoments) {
  std::mt19937 random(5);
  for (int kills = 0; kills < 50; ++kills) {
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      EXPECT_NO_THROW(start_or_resume(path));
      _exit(HasFailure() ? 1 : 0);
    }
    usleep(static_cast<useconds_t>(random() % 20000));
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    ASSERT_TRUE(status == 0 || WTERMSIG(status) == SIGKILL);
  }
  start_or_resume(path);
  const auto cases = strong_cases(path);
  ASSERT_EQ(std::ssize(cases), planned_sizes);
  for (const scaling::CaseSamples& measured : cases) {
    ASSERT_EQ(measured.times_ms.size(), 3U);
  }
}

TEST_F(ResultsFolderTest, AFullDiskLeavesWholeFiles) {
  ResultsFolder folder(path);
  folder.begin_run(run_on(), Start::Replace);
  folder.append_case(rows("Sequential", 8, 1));
  const auto before = snapshot(path);

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{before.at("raw_results.csv").size() + 100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string appending = refusal([&] { folder.append_case(rows("Simd_1", 8, 1)); });
  const std::string replacing =
      refusal([&] { write_atomically(path / "run.json", std::string(10000, ' ')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(says(appending, "raw_results.csv: cannot write"));
  EXPECT_TRUE(says(replacing, "run.json: cannot write"));
  EXPECT_EQ(snapshot(path), before);
  EXPECT_EQ(folder.finished_cases().size(), 1U);
}

TEST_F(ResultsFolderTest, AtomicWritesGoThroughALink) {
  write_file(scratch / "target", "old");
  fs::create_symlink("target", scratch / "link");
  write_atomically(scratch / "link", "new");
  EXPECT_TRUE(fs::is_symlink(scratch / "link"));
  EXPECT_EQ(read_file(scratch / "target"), "new");
}

TEST_F(ResultsFolderTest, BatchesResumeWhole) {
  const auto batch = [](const char* policy) {
    return std::vector<scaling::BatchJob>(3, {.task = matmul,
                                              .variant = "Cuda",
                                              .size = 8,
                                              .policy = policy,
                                              .device_index = 0,
                                              .wait_ms = 1,
                                              .time_ms = 2,
                                              .valid = true,
                                              .start_ms = 1});
  };
  {
    ResultsFolder folder(path);
    folder.begin_run(run_of(Study::Batch), Start::Replace);
    folder.append_batch(batch("round-robin"));
    folder.append_batch(batch("least-loaded"));
  }
  const fs::path raw = path / "batch_raw_results.csv";
  const std::string whole = read_file(raw);
  fs::resize_file(raw, whole.size() - 40);
  EXPECT_EQ(load(path).batch_jobs.size(), 3U);

  ResultsFolder folder(path);
  folder.begin_run(resuming(), Start::Resume);
  EXPECT_TRUE((folder.finished_cases() == std::set<scaling::CaseKey>{{"round-robin", "Cuda", 1}}));
  folder.append_batch(batch("least-loaded"));
  EXPECT_EQ(read_file(raw), whole);
  recalc(path);
  EXPECT_TRUE(
      says(read_file(path / "batch_summary.csv"), "Cuda,least-loaded,1,3,3,3.00000,1000.0000"));
}

TEST_F(ResultsFolderTest, ImportedGpuRowsRecalculateAndLeaveWithTheirRun) {
  std::vector wrong = rows("CudaTuned", 64, 0.1);
  wrong[1].valid = false;
  save_run(path, {rows("Sequential", 64, 9), rows("Cuda", 64, 1), wrong});
  const Timings imported = load_gpu_rows(path);
  EXPECT_EQ(imported.samples.size(), 3U);
  EXPECT_EQ(imported.settings.size(), 1U);
  {
    ResultsFolder folder(path);
    folder.begin_run(run_on(), Start::Replace);
    Timings reseeded = imported;
    reseeded.settings[matmul]["seed"] = "1";
    EXPECT_TRUE(says(refusal([&] { folder.import_gpu_rows(reseeded); }), "seed"));
    folder.import_gpu_rows(imported);
    folder.import_gpu_rows(imported);
    folder.append_case(rows("Simd_2", 64, 4));
  }
  recalc(path);
  const std::string verdict = read_file(path / "verdict.csv");
  EXPECT_TRUE(says(
      verdict, ",Machine,GpuMachine,Precision\nMatrixMultiply,64,Simd_2,4.04000,Cuda,1.01000,4.0"));
  EXPECT_TRUE(verdict.ends_with(",box,box (imported),fp32\n"));
  EXPECT_TRUE(verify(path).faults.empty());

  save_run(path, {rows("Simd_2", 64, 4)});
  EXPECT_FALSE(says(read_file(path / "verdict.csv"), "GpuMachine"));
  EXPECT_TRUE(says(refusal([&] { static_cast<void>(load_gpu_rows(path)); }), "no valid"));
}

}  // namespace
}  // namespace gpubench::reporting
