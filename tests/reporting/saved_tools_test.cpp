// What works on saved results: recalculating, merging and verifying.

#include <algorithm>
#include <sstream>

#include "reporting/import/timings.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/merge.hpp"
#include "reporting/store/records/derived_versions.hpp"
#include "reporting/store/verify.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using scaling::Study;

std::string faults_of(const fs::path& source) {
  std::string text;
  for (const Fault& fault : verify(source).faults) {
    text += fault.text() + '\n';
  }
  return text;
}

/// A derived file without its last column, if that is the one that release 1 did not have.
std::string released_columns(const fs::path& file) {
  std::string csv = read_file(file);
  if (csv.find(",Precision\n") == std::string::npos) {
    return csv;
  }
  std::string kept;
  std::istringstream lines(csv);
  for (std::string line; std::getline(lines, line);) {
    kept += line.substr(0, line.rfind(',')) + '\n';
  }
  return kept;
}

void edit(const fs::path& file, const std::string& old, const std::string& with) {
  ASSERT_TRUE(says(read_file(file), old));
  write_file(file, replaced(read_file(file), old, with));
}

class SavedResults : public testing::Test {
 protected:
  std::string merge_refusal(const std::vector<fs::path>& inputs) {
    const auto before = snapshot(scratch.path());
    std::string message = refusal([&] { merge(inputs, out); });
    EXPECT_EQ(snapshot(scratch.path()), before);
    return message;
  }

  Scratch scratch;
  fs::path first = scratch / "first";
  fs::path second = scratch / "second";
  fs::path out = scratch / "out";
};

TEST_F(SavedResults, FormatVersion1OpensAndKeepsEveryReleasedColumn) {
  fs::copy(version1, out);
  for (const DerivedFile& file : derived_files()) {
    fs::remove(out / file.name);
  }
  recalc(out);
  EXPECT_EQ(snapshot(out).size(), snapshot(version1).size() + 1);
  for (const auto& [name, bytes] : snapshot(version1)) {
    EXPECT_EQ(released_columns(out / name), bytes) << name;
  }
  EXPECT_EQ(faults_of(version1), "");
  const scaling::Results results = load(version1);
  EXPECT_TRUE(results.notes.empty());
  EXPECT_EQ(cell_text(skips_table(results.skips).cell(0, 1)), results.skips.at(0).variant);
  EXPECT_FALSE(results.limits.empty());
}

// Version 1.1 wrote it, from a workload that only sleeps, an import, --gpu-results and --what-if.
const fs::path release2 = fs::path(GPUBENCH_FIXTURES) / "v1-release2";

TEST_F(SavedResults, AFolderOfRelease2GivesTheSameDerivedFiles) {
  fs::copy(release2, out);
  for (const DerivedFile& file : derived_files()) {
    fs::remove(out / file.name);
  }
  recalc(out);
  for (const auto& [name, bytes] : snapshot(release2)) {
    EXPECT_EQ(read_file(out / name), bytes) << name;
  }
  EXPECT_EQ(faults_of(out), "");
  const scaling::Analysis analysis = analyse(load(out));
  EXPECT_EQ(analysis.datasets.size(), 3U);
  for (const scaling::SummaryRow& row : analysis.cases) {
    EXPECT_EQ(row.foreign, row.task == "sort") << row.task;
  }
}

TEST_F(SavedResults, WhatRelease2StoredCountsOnceWhenItComesAgain) {
  fs::copy(release2, out);
  const fs::path table = fs::path(GPUBENCH_FIXTURES) / "import/release2_sort.csv";
  ResultsFolder(out).import_timings(read_timings({table}, {.task = "sort"}), Start::Append);
  merge({release2}, out);
  recalc(out);
  for (const char* name : {"summary.csv", "crossover_summary.csv", "verdict.csv"}) {
    EXPECT_EQ(read_file(out / name), read_file(release2 / name)) << name;
  }
}

TEST_F(SavedResults, EveryTableIsAKnownFileWithAMachine) {
  scaling::Analysis analysis;
  for (const scaling::Dataset dataset : all_datasets()) {
    analysis.datasets.insert(dataset);
  }
  for (const scaling::Dataset dataset : granularity_datasets) {
    analysis.granularity.try_emplace(dataset);
  }
  analysis.what_if.cards = scaling::built_in_cards();
  analysis.measured_cards = {{scaling::built_in_cards().front(), "box"}};
  const std::vector<Table> all = tables(analysis);
  write_derived(scratch.path(), analysis);
  EXPECT_TRUE(write_derived(scratch.path(), analysis).empty());
  EXPECT_EQ(snapshot(scratch.path()).size(), all.size() + 1);
  EXPECT_EQ(read_derived_versions(scratch.path()).size(), all.size());
  EXPECT_EQ(derived_files().size(), all.size());
  for (const Table& table : all) {
    EXPECT_EQ(std::ranges::count(table.columns(), "Machine"), 1) << table.name();
  }
}

TEST_F(SavedResults, RecalcDoesOneKindAndKeepsATableWhoseRawFileIsGone) {
  save_run(out, {rows("Sequential", 8, 1)});
  const auto write = [&](Scope scope) { write_derived(out, analyse(load(out)), scope); };
  EXPECT_TRUE(says(refusal([&] { write(Scope::Weak); }), "weak_raw_results.csv: no such file"));

  save_run(out, {rows("Sequential", 8, 1)}, run_on(), Start::Replace, Study::Weak);
  write_file(out / "summary.csv", "old");
  write_file(out / "weak_summary.csv", "old");
  write(Scope::Weak);
  EXPECT_EQ(read_file(out / "summary.csv"), "old");
  EXPECT_NE(read_file(out / "weak_summary.csv"), "old");

  fs::remove(out / "weak_raw_results.csv");
  write(Scope::All);
  EXPECT_TRUE(fs::exists(out / "weak_summary.csv"));
}

TEST_F(SavedResults, ARawFileAloneFindsItsRunOrSaysWhatItAssumes) {
  scaling::RunRecord record = run_on();
  record.settings[life]["steps"] = "7";
  save_run(out, {rows("Sequential", 8, 1, 3, life)}, record, Start::Replace, Study::Weak);
  const auto steps = [&] {
    return load(out / "weak_raw_results.csv").settings_of(Study::Weak).at(life).at("steps");
  };
  EXPECT_EQ(steps(), "7");
  fs::remove(out / "run.json");
  EXPECT_EQ(steps(), "100");
  EXPECT_TRUE(says(load(out).notes.at(0), "steps = 100"));
}

TEST_F(SavedResults, MergePoolsOneMachineAndCountsARunOnce) {
  save_run(first, {rows("Sequential", 8, 1)});
  save_run(second, {rows("Sequential", 8, 2)});
  const auto inputs = std::pair(snapshot(first), snapshot(second));
  EXPECT_TRUE(says(merge({first, second, first / "raw_results.csv"}, out).at(0), "count once"));
  const std::string once = read_file(out / "raw_results.csv");
  merge({second}, out);
  EXPECT_EQ(read_file(out / "raw_results.csv"), once);
  EXPECT_EQ(strong_cases(out).at(0).times_ms.size(), 6U);
  EXPECT_EQ(load(out).runs.size(), 2U);
  EXPECT_EQ(faults_of(out), "");
  EXPECT_EQ(std::pair(snapshot(first), snapshot(second)), inputs);
}

TEST_F(SavedResults, MergeOfEveryStudyWithItselfChangesNoRow) {
  merge({version1, version1}, out);
  recalc(out);
  for (const DerivedFile& file : derived_files()) {
    if (fs::exists(version1 / file.name)) {
      EXPECT_EQ(released_columns(out / file.name), read_file(version1 / file.name));
    }
  }
  EXPECT_EQ(load(out).skips, load(version1).skips);
  EXPECT_EQ(load(out).limits, load(version1).limits);
}

TEST_F(SavedResults, MergeKeepsApartTwoMachinesOfOneName) {
  save_run(first, {rows("Sequential", 8, 1)}, run_on("localhost", "Ryzen"));
  save_run(second, {rows("Sequential", 8, 2)}, run_on("localhost", "Xeon"));
  EXPECT_TRUE(says(merge({first, second}, out).at(0), "CPU: Ryzen, against Xeon"));
  save_run(second, {rows("Sequential", 8, 2)}, run_on("localhost", "Xeon"), Start::Append);
  merge({second}, out);
  const scaling::Results results = load(out);
  const auto& cases = results.of(Study::Strong).cases;
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[1].machine, "localhost (2)");
  EXPECT_EQ(cases[1].times_ms.size(), 6U);
  EXPECT_EQ(results.latest_run_on("localhost (2)")->machine.cpu.model, "Xeon");
}

TEST_F(SavedResults, MergeRefusesWhatMustNotMix) {
  std::vector samples = rows("Cuda", 8, 1, 1);
  samples[0].device = "A100";
  save_run(first, {samples});
  samples[0].device = "H100";
  save_run(second, {samples});
  EXPECT_TRUE(says(merge_refusal({first, second}), "two devices"));
  scaling::RunRecord reseeded = run_on("other");
  reseeded.settings[matmul]["seed"] = "1";
  save_run(second, {samples}, reseeded);
  EXPECT_TRUE(says(merge_refusal({first, second}), "seed: 1, against 42"));
  EXPECT_TRUE(says(merge_refusal({first, scratch / "absent"}), "no such file"));
  out = first;
  EXPECT_TRUE(says(merge_refusal({first / "."}), "an input never changes"));
  EXPECT_TRUE(says(merge_refusal({first / "raw_results.csv"}), "an input never changes"));
}

TEST_F(SavedResults, VerifyNamesEachFaultOfADerivedFile) {
  save_run(out, {rows("Sequential", 8, 2, 1), rows("Parallel_2", 8, 0.5, 1)});
  const fs::path summary = out / "summary.csv";
  const auto with = [&](const std::string& old, const std::string& edited) {
    recalc(out);
    edit(summary, old, edited);
    return faults_of(out);
  };
  EXPECT_EQ(with("Sequential,8,2.00000", "Sequential,8,2.00001"), "");
  EXPECT_EQ(with("Sequential,8,2.00000", "Sequential,8,2"), "");
  EXPECT_TRUE(says(with("Sequential,8,2.00000", "Sequential,8,2.00002"),
                   "summary.csv:2: MedianMs is 2.00002, but the raw rows give 2.00000"));
  EXPECT_TRUE(says(with("Parallel_2,8,0.500000", "Parallel_2,8,1"), "summary.csv:3: MedianMs"));
  EXPECT_TRUE(says(with("Parallel_2,8,0.500000", "Parallel_2,8,x"), "summary.csv:3: MedianMs"));
  EXPECT_TRUE(says(with("True", "False"), "summary.csv:2: IsValid"));
  const std::string renamed = with("Parallel_2", "Parallel_3");
  EXPECT_TRUE(says(renamed, "summary.csv:3: the raw rows give no such row"));
  EXPECT_TRUE(says(renamed, "a row is missing: MatrixMultiply, Parallel_2, 8"));
  EXPECT_TRUE(says(with("TaskName", "Task"), "summary.csv:1: the header has no column"));
  fs::remove(summary);
  EXPECT_EQ(faults_of(out), "");
}

/// Version 1.0 wrote the derived files of this fixture, by rules that have been corrected since.
TEST_F(SavedResults, VerifyComparesNoDerivedFileOfAnOlderVersionUntilItIsRecalculated) {
  const fs::path old = fs::path(GPUBENCH_FIXTURES) / "v1-corrected";
  fs::copy(old, out);
  const Verification before = verify(out);
  EXPECT_TRUE(before.faults.empty());
  EXPECT_EQ(before.files, std::vector<std::string>{"raw_results.csv"});
  EXPECT_EQ(before.not_compared.size(), 6U);
  EXPECT_TRUE(says(before.notes.back(), "Run --recalc"));

  recalc(out);
  EXPECT_EQ(read_file(out / "raw_results.csv"), read_file(old / "raw_results.csv"));
  EXPECT_EQ(verify(out).files.size(), 7U);
  EXPECT_EQ(faults_of(out), "");
  write_file(out / "verdict.csv", read_file(old / "verdict.csv"));
  EXPECT_TRUE(says(faults_of(out), "BreakEvenReuse"));
}

TEST_F(SavedResults, EachDerivedFileKeepsItsOwnVersion) {
  save_run(out, {rows("Sequential", 8, 1)});
  save_run(out, {rows("Sequential", 8, 1)}, run_on(), Start::Replace, Study::Weak);
  recalc(out);
  write_file(out / versions_file,
             derived_versions_csv({{"summary.csv", {"99.0.0"}}, {"weak_summary.csv", {"99.0.0"}}}));
  write_derived(out, analyse(load(out)), Scope::Weak);
  const Verification found = verify(out);
  EXPECT_EQ(std::ranges::count(found.not_compared, "summary.csv"), 1);
  EXPECT_EQ(std::ranges::count(found.files, "weak_summary.csv"), 1);

  write_file(out / versions_file, "a note of mine");
  EXPECT_EQ(verify(out).files.size(), 2U);
  recalc(out);
  EXPECT_TRUE(verify(out).not_compared.empty());
}

TEST_F(SavedResults, DerivedFilesInTheHistoryAreStillCompared) {
  save_run(out, {rows("Sequential", 8, 1)});
  recalc(out);
  save_run(out, {rows("Sequential", 8, 2)});
  const Verification found = verify(fs::directory_iterator(out / "history")->path());
  EXPECT_EQ(std::ranges::count(found.files, "summary.csv"), 1);
  EXPECT_TRUE(found.faults.empty());
}

TEST_F(SavedResults, VerifyNamesEachFaultOfARawFile) {
  write_file(out / "raw_results.csv", six_columns +
                                          "Sort,A,8,1,1,True\nSort,A,8,3,1,False\n"
                                          "Sort,B,8,1,1,True\nSort,B,8,1,1,True\nSort,B,8,2,");
  EXPECT_EQ(faults_of(out),
            "raw_results.csv:3: Sort A at size 8 gave an invalid result\n"
            "raw_results.csv:3: Sort A at size 8 has run 3 but no run 2\n"
            "raw_results.csv:5: Sort B at size 8 has run 1 twice\n"
            "raw_results.csv:6: left out the last line, which is cut short as by a killed run\n");
}

TEST_F(SavedResults, VerifyBlamesTheOddChecksum) {
  const auto faults_with = [&](const std::string& task, double checksum) {
    std::vector odd = rows("Sequential", 8, 1, 1, task);
    odd[0].checksum = checksum;
    save_run(out, {rows("Sequential", 8, 1, 1, task), rows("Simd_1", 8, 1, 1, task)});
    save_run(out, {odd}, run_on("other"), Start::Append);
    return faults_of(out);
  };
  EXPECT_EQ(faults_with(matmul, 1e6 + 9), "");
  EXPECT_TRUE(says(faults_with(matmul, 1e6 - 11), "raw_results.csv:4: the checksum"));
  EXPECT_TRUE(says(faults_with(life, 1e6 + 1), "1000001 for Sequential on other, but 1000000"));
}

class ThesisData : public SavedResults {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("GPUBENCH_THESIS_DATA");
    if (folder == nullptr || *folder == '\0') {
      GTEST_SKIP() << "GPUBENCH_THESIS_DATA is not set";
    }
    thesis = folder;
  }

  fs::path thesis;
};

TEST_F(ThesisData, GivesThePublishedTables) {
  EXPECT_EQ(faults_of(thesis), "");
  EXPECT_EQ(verify(thesis).files,
            (std::vector<std::string>{"raw_results.csv", "summary.csv", "parallel1_analysis.csv",
                                      "amdahl_analysis.csv"}));
  EXPECT_FALSE(verify(thesis, 4).faults.empty());
}

TEST_F(ThesisData, GivesThePublishedVerdict) {
  std::vector<std::string> found;
  const scaling::Analysis analysis = analyse(load(thesis));
  for (const scaling::CrossoverRow& row : analysis.verdict.crossovers) {
    if (row.gpu_variant == scaling::best_gpu) {
      found.push_back(row.task + ' ' + row.baseline + ' ' + std::to_string(*row.crossover_size) +
                      ' ' + std::to_string(std::lround(row.max_speedup)));
    }
  }
  EXPECT_EQ(found, (std::vector<std::string>{
                       "GameOfLife Sequential 32 1561", "GameOfLife BestCpu 64 259",
                       "MatrixMultiply Sequential 256 6534", "MatrixMultiply BestCpu 256 637"}));
  EXPECT_EQ(load_gpu_rows(thesis).samples.size(), 460U);
}

}  // namespace
}  // namespace gpubench::reporting
