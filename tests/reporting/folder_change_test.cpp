// What a change to a folder keeps: rows, other people's files, links and modes.

#include "reporting/store/folder_change.hpp"

#include "reporting/store/layout.hpp"
#include "reporting/store/merge.hpp"
#include "reporting/store/verify.hpp"
#include "reporting/store/what_if_files.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using scaling::Study;

class FolderChanges : public testing::Test {
 protected:
  /// The contents of each copy of a file in the history.
  [[nodiscard]] std::vector<std::string> copies_of(const std::string& name) const {
    std::vector<std::string> copies;
    std::error_code absent;
    for (const fs::path& earlier : fs::directory_iterator(path / "history", absent)) {
      if (fs::exists(earlier / name)) {
        copies.push_back(read_file(earlier / name));
      }
    }
    return copies;
  }

  void delete_last_row() const {
    const std::string csv = read_file(raw);
    write_file(raw, csv.substr(0, csv.rfind('\n', csv.size() - 2) + 1));
  }

  Scratch scratch;
  fs::path path = scratch / "results";
  fs::path raw = path / "raw_results.csv";
};

TEST_F(FolderChanges, OneThatIsNotCommittedLeavesNoTrace) {
  save_run(path, {rows("Sequential", 8, 1)});
  const auto before = snapshot(path);
  {
    FolderChange change(path);
    change.write("summary.csv", "new");
    change.move_to_history("raw_results.csv");
  }
  EXPECT_EQ(snapshot(path), before);

  write_file(path / "history", "a file in the way");
  const auto blocked = snapshot(path);
  EXPECT_TRUE(says(refusal([&] { save_run(path, {rows("Sequential", 8, 2)}); }), "history"));
  EXPECT_EQ(snapshot(path), blocked);
}

TEST_F(FolderChanges, ARawFileThatWouldLoseAByteIsKeptUnasked) {
  write_file(raw, "a\n");
  for (const char* contents : {"a\nb\n", "b\n"}) {
    FolderChange change(path);
    change.write("raw_results.csv", contents);
    change.commit();
  }
  EXPECT_EQ(copies_of("raw_results.csv"), std::vector<std::string>{"a\nb\n"});
}

TEST_F(FolderChanges, AReaderFinishesOneThatWasCommittedAndKeepsWhatWasEditedSince) {
  write_file(raw, six_columns + "Sort,Sequential,8,1,1,True\n");
  write_file(path / "summary.csv", "mine");
  write_file(path / "notes.txt", "mine");
  write_file(path / ".gpubench-change/replace.raw_results.csv",
             six_columns + "Sort,Sequential,8,1,2,True\n");
  write_file(path / ".gpubench-change/remove.summary.csv", "");
  write_file(path / ".gpubench-change/remove.notes.txt", "");
  EXPECT_EQ(strong_cases(path).at(0).times_ms, std::vector{2.0});
  EXPECT_EQ(copies_of("raw_results.csv").size(), 1U);
  EXPECT_EQ(copies_of("summary.csv"), std::vector<std::string>{"mine"});
  EXPECT_EQ(read_file(path / "notes.txt"), "mine");
  EXPECT_FALSE(fs::exists(path / ".gpubench-change"));
}

TEST_F(FolderChanges, AnEditOfAnyFileIsKeptAndNothingElseIs) {
  const auto write_all = [&](const std::string& card) {
    keep_what_if(path, {{*scaling::find_card(scaling::built_in_cards(), card)}, {{"cpu", 1}}});
    save_run(path, {rows("Sequential", 8, 1), rows("Cuda", 8, 1)}, run_on(), Start::Append);
    write_derived(path, scaling::analyse(load(path)), Scope::All, "a report with " + card);
  };
  fs::create_directory(path);
  write_all("t4");
  write_all("a100");
  EXPECT_FALSE(fs::exists(path / "history"));

  for (const auto& [name, contents] : snapshot(path)) {
    if (name != "raw_results.csv") {
      write_all("a100");
      const std::string edited = name == "skipped.csv"
                                     ? replaced(read_file(path / name), "\n", ",Mine\n")
                                     : read_file(path / name) + "\n";
      write_file(path / name, edited);
      fs::remove_all(path / "history");
      write_all("t4");
      EXPECT_EQ(copies_of(name), std::vector{edited}) << name;
      EXPECT_EQ(snapshot(path / "history").size(), 2U) << name;
    }
  }
}

TEST_F(FolderChanges, ADerivedFileOfAnEarlierReleaseMayHaveBeenEditedAndIsKeptOnce) {
  fs::copy(version1, path);
  recalc(path);
  recalc(path);
  EXPECT_EQ(copies_of("summary.csv"), std::vector{read_file(version1 / "summary.csv")});
}

TEST_F(FolderChanges, AVerdictThatTwoStudiesShareIsDroppedOnlyIfItIsGpubenchs) {
  save_run(path, {rows("Sequential", 8, 1)}, run_on(), Start::Replace, scaling::search_dataset);
  save_run(path, {rows("Sequential", 8, 1)});
  write_file(path / "verdict.csv", "mine");
  save_run(path, {rows("Sequential", 8, 1)});
  EXPECT_EQ(copies_of("verdict.csv"), std::vector<std::string>{"mine"});
  EXPECT_TRUE(copies_of("crossover_analysis.csv").empty());
}

TEST_F(FolderChanges, ALinkedRawFileStaysReadableInTheHistoryAndWhereItLies) {
  const std::string csv = six_columns + "Sort,Sequential,8,1,1,True\n";
  write_file(scratch / "data.csv", csv);
  fs::create_directory(path);
  fs::create_symlink("../data.csv", raw);
  save_run(path, {rows("Sequential", 8, 1)});
  EXPECT_EQ(copies_of("raw_results.csv"), std::vector{csv});
  EXPECT_EQ(read_file(scratch / "data.csv"), csv);
}

TEST_F(FolderChanges, ALinkToGpubenchsOwnOutputIsWrittenThroughAndAnotherIsNot) {
  save_run(path, {rows("Sequential", 8, 1)});
  fs::rename(path / "summary.csv", scratch / "published.csv");
  fs::create_symlink("../published.csv", path / "summary.csv");
  write_file(scratch / "mine.csv", "mine");
  fs::remove(path / "verdict.csv");
  fs::create_symlink("../mine.csv", path / "verdict.csv");
  save_run(path, {rows("Simd_1", 8, 1)}, run_on(), Start::Append);
  EXPECT_TRUE(says(read_file(scratch / "published.csv"), "Simd_1"));
  EXPECT_EQ(read_file(scratch / "mine.csv"), "mine");
}

TEST_F(FolderChanges, PrivateFilesStayPrivate) {
  constexpr fs::perms private_mode = fs::perms::owner_read | fs::perms::owner_write;
  save_run(scratch / "theirs", {rows("Sequential", 8, 1)});
  save_run(path, {rows("Sequential", 8, 1)});
  for (const fs::path& file : fs::directory_iterator(path)) {
    fs::permissions(file, private_mode);
  }
  write_file(raw, replaced(read_file(raw), "\n", "\r\n"));
  save_run(path, {rows("Sequential", 8, 1)}, run_on(), Start::Append);
  merge({scratch / "theirs"}, path);
  recalc(path);
  save_run(path, {rows("Sequential", 8, 1)});
  for (const fs::path& file : fs::recursive_directory_iterator(path)) {
    EXPECT_EQ(mode_of(file).value_or(private_mode), private_mode) << file;
  }
}

TEST_F(FolderChanges, AShortLastCaseIsCutOnlyIfItsRunDiedInItAndThenHasACopy) {
  for (const bool noted : {true, false}) {
    fs::remove_all(path);
    {
      ResultsFolder folder(path);
      folder.begin_run(run_on(), Start::Replace);
      folder.append_case(rows("Sequential", 8, 1));
      folder.append_case(rows("Sequential", 16, 1));
      scaling::RunRecord record = folder.run();
      record.case_notes.push_back({matmul, "Sequential", noted ? 16 : 8});
      folder.update_run(record);
    }
    delete_last_row();
    const std::string before = read_file(raw);
    save_run(path, {rows("Sequential", 32, 1)}, run_on(), Start::Append);
    EXPECT_EQ(strong_cases(path).size(), noted ? 3U : 2U);
    EXPECT_EQ(copies_of("raw_results.csv"), std::vector(noted ? 0 : 1, before));
  }
}

TEST_F(FolderChanges, RowsCanBeAppendedToEachRawFileOfRelease1) {
  fs::copy(version1, path);
  const scaling::Results before = load(path);
  for (const scaling::Dataset study : before.datasets()) {
    if (!has_samples(study)) {
      continue;
    }
    const auto saved = before.cases_of(study);
    scaling::RunRecord record = before.runs.at(0);
    record.id.clear();
    save_run(path, {rows("Sequential", 999, 1)}, record, Start::Append, study);
    const scaling::Results after = load(path);
    const auto cases = after.cases_of(study);
    ASSERT_EQ(cases.size(), saved.size() + 1);
    for (const scaling::CaseSamples& earlier : saved) {
      EXPECT_TRUE(std::ranges::any_of(cases, [&](const scaling::CaseSamples& now) {
        return now.variant == earlier.variant && now.times_ms == earlier.times_ms &&
               now.facts == earlier.facts && now.problem == earlier.problem;
      }));
    }
    EXPECT_EQ(copies_of(raw_file(study)), std::vector{read_file(version1 / raw_file(study))});
  }
  EXPECT_EQ(load(path).skips, before.skips);
  EXPECT_TRUE(copies_of("summary.csv").size() == 1 && verify(path).faults.empty());
}

TEST_F(FolderChanges, GivenRowsAreStoredAsARunWouldAndCountOnce) {
  const auto store = [&](double time_ms, Start start) {
    std::vector<scaling::Sample> given = rows("Sequential", 8, time_ms, 2);
    given[0].foreign = given[1].foreign = true;
    given[0].machine = given[1].machine = "theirs";
    Source source;
    source.rows[{}].for_each = [&given](const Source::Visit& visit) {
      std::ranges::for_each(given, [&](const scaling::Sample& row) { visit(row, 0); });
    };
    ResultsFolder(path).import_timings({source}, start);
  };
  save_run(path, {rows("Sequential", 64, 1)});
  store(1, Start::Replace);
  EXPECT_EQ(copies_of("raw_results.csv").size(), 1U);
  EXPECT_TRUE(load(path).runs.empty());
  store(2, Start::Append);
  store(1, Start::Append);
  EXPECT_EQ(strong_cases(path).at(0).times_ms, (std::vector{1.0, 1.01, 2.0, 2.02}));
  EXPECT_EQ(copies_of("raw_results.csv").size(), 1U);
  EXPECT_TRUE(verify(path).faults.empty());
}

TEST_F(FolderChanges, GpuRowsJoinSavedRowsAndThoseTheyReplaceHaveACopy) {
  save_run(path, {rows("Sequential", 8, 4)});
  for (const double time_ms : {1.0, 2.0}) {
    save_run(scratch / "theirs", {rows("Cuda", 8, time_ms)});
    ResultsFolder(path).import_gpu_rows(load_gpu_rows(scratch / "theirs"));
  }
  const scaling::Results results = load(path);
  const auto imported = results.cases_of(scaling::gpu_results_dataset);
  EXPECT_EQ(imported[0].machine, "box (imported)");
  EXPECT_EQ(imported[0].times_ms.front(), 2);
  EXPECT_TRUE(says(copies_of("imported_raw_results.csv").at(0), ",1.01000,"));
}

}  // namespace
}  // namespace gpubench::reporting
