// People edit raw files, and keep their own files beside them. No command loses any of it.

#include <algorithm>
#include <random>
#include <sstream>

#include "app/workloads/registry.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

const std::string sweep = "--variants seq,simd_1 --sizes 8,16 --runs 3";
const std::string small_batch = "--batch 4 --sizes 8 --variants seq,simd_1";

/// With no byte-order mark and no line ends.
Lines lines_of(const fs::path& file) {
  std::string text = fs::exists(file) ? read_file(file) : "";
  text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
  std::ranges::replace(text, '\r', '\n');
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  std::erase(lines, "");
  return lines;
}

/// Each row without its fourth column, which a merge renumbers.
std::multiset<std::string> rows_of(const fs::path& file) {
  std::multiset<std::string> rows;
  for (std::string line : lines_of(file)) {
    const std::size_t third = line.find(',', line.find(',', line.find(',') + 1) + 1);
    rows.insert(line.erase(third, line.find(',', third + 1) - third));
  }
  return rows;
}

void edit_rows(Lines& rows, std::mt19937& random) {
  switch (random() % 7) {
    case 0:
      rows.pop_back();
      break;
    case 1:  // One of the last case, or of the last batch.
      rows.erase(rows.end() - 1 -
                 static_cast<int>(random() % std::min<std::size_t>(rows.size(), 4)));
      break;
    case 2:
      rows.erase(rows.begin() + static_cast<int>(random() % rows.size()));
      break;
    case 3:
      std::ranges::sort(rows, std::greater{});
      break;
    case 4:
      std::shuffle(rows.begin(), rows.end(), random);
      break;
    case 5:  // Drops the first run of every case, as a warm-up.
      std::erase_if(rows, [](const std::string& row) {
        return row.find(",8,1,") != std::string::npos || row.find(",16,1,") != std::string::npos;
      });
      break;
    default:
      std::erase_if(rows, [](const std::string& row) {
        return row.find(",Sequential,") != std::string::npos;
      });
  }
}

void edit(const fs::path& file, std::mt19937& random) {
  Lines rows = lines_of(file);
  std::string text = (random() % 4 == 0 ? "\xef\xbb\xbf" : "") + rows.front();
  rows.erase(rows.begin());
  for (auto edits = 1 + (random() % 2); edits > 0; --edits) {
    edit_rows(rows, random);
  }
  const std::string end = std::array{"\n", "\n", "\r\n", "\r"}[random() % 4];
  for (const std::string& row : rows) {
    text += end + row;
  }
  write_file(file, text + (random() % 4 == 0 ? "" : end));
}

class EditedResults : public ScriptedTest {
 protected:
  EditedResults() {
    run_ms = [this](auto&&...) { return 2 + (runs / 64.0); };
  }

  /// Runs `command` on seeded edits of the folder's `file`.
  void expect_every_row_kept(const fs::path& file, const std::string& command, bool replaces) {
    for (unsigned seed = 0; seed < 14 && !HasFailure(); ++seed) {
      SCOPED_TRACE(command + ", seed " + std::to_string(seed));
      fs::remove_all("results");
      fs::copy("start", "results");
      std::mt19937 random(seed + (100 * commands_));
      edit(file, random);
      const auto before = rows_of(file);
      // --verify finds the gaps and the stale tables.
      EXPECT_THAT(gpubench(command).status, testing::AnyOf(0, command == "--verify" ? 1 : 0));
      const fs::path kept =
          replaces ? fs::directory_iterator("results/history")->path() / file.filename() : file;
      EXPECT_TRUE(std::ranges::includes(rows_of(kept), before)) << read_file(kept);
    }
    ++commands_;
  }

 private:
  unsigned commands_ = 0;
};

TEST_F(EditedResults, EveryRowOfACaseStays) {
  EXPECT_STATUS(gpubench(sweep + " --results-dir start"), 0);
  EXPECT_STATUS(gpubench(sweep + " --results-dir theirs"), 0);
  for (const std::string& command : Lines{sweep + " --append", "--merge theirs", "--merge start",
                                          "--recalc", "--resume", "--verify", "--export markdown -",
                                          "--weak-scale --weak-base 8 --variants seq --runs 2"}) {
    expect_every_row_kept(raw_file, command, false);
  }
  expect_every_row_kept(raw_file, sweep, true);
}

TEST_F(EditedResults, EveryRowOfARunThatStoppedBetweenCasesStays) {
  EXPECT_STATUS(gpubench(sweep + " --results-dir start"), 0);
  std::string record = read_file("start/run.json");
  const std::string finished = "\"finished\": true";
  write_file("start/run.json",
             record.replace(record.find(finished), finished.size(), "\"finished\": false"));
  expect_every_row_kept(raw_file, sweep + " --append", false);
  expect_every_row_kept(raw_file, "--resume", false);
}

TEST_F(EditedResults, EveryJobOfABatchStays) {
  program.workloads = app::all_workloads();  // A batch runs on threads of its own.
  program.clock = app::monotonic_ms;
  hardware = app::probe_hardware();
  EXPECT_STATUS(gpubench(small_batch + " --results-dir start"), 0);
  EXPECT_STATUS(gpubench(small_batch + " --results-dir theirs"), 0);
  for (const std::string& command :
       Lines{small_batch + " --append", "--merge theirs", "--recalc"}) {
    expect_every_row_kept(jobs_file, command, false);
  }
  expect_every_row_kept(jobs_file, small_batch, true);
}

TEST_F(EditedResults, ACaseThatLostItsFirstOrLastRowStillCounts) {
  for (const int from_end : {1, 3}) {
    EXPECT_STATUS(gpubench(sweep), 0);
    Lines lines = lines_of(raw_file);
    lines.erase(lines.end() - from_end);
    std::string text;
    for (const std::string& line : lines) {
      text += line + '\n';
    }
    write_file(raw_file, text);
    EXPECT_THAT(gpubench("--variants seq --sizes 4 --append").err, HasSubstr("2 of its 3 rows"));
    EXPECT_THAT(read_file(raw_file), StartsWith(text));
    EXPECT_EQ(read_rows("results/summary.csv", {{"Runs", "2"}}).size(), 1U);
  }
}

TEST_F(EditedResults, APersonsOwnFilesGoToTheHistory) {
  const auto expect_kept = [&](const Lines& names, const std::string& command) {
    fs::remove_all("history");
    for (const std::string& name : names) {
      write_file(name, "my " + name);
    }
    const Outcome outcome = gpubench(command + " --results-dir .");
    EXPECT_STATUS(outcome, 0);
    for (const std::string& name : names) {
      EXPECT_THAT(outcome.err,
                  testing::ContainsRegex("a person or another version wrote [^\n]*" + name));
      EXPECT_THAT(snapshot("history"),
                  Contains(testing::Pair(testing::EndsWith(name), "my " + name)));
    }
  };
  expect_kept({"report.html", "system_info.txt"}, sweep);
  expect_kept({"summary.csv", "report.html"}, "--recalc");
  fs::remove_all("history");
  EXPECT_STATUS(gpubench("--recalc --results-dir ."), 0);
  EXPECT_FALSE(fs::exists("history"));
}

TEST_F(EditedResults, APersonsOwnColumnNamedRoundIsNoError) {
  write_file(raw_file,
             "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,Round\n"
             "Sort,Sequential,8,1,100,True,before lunch\n");
  EXPECT_STATUS(gpubench("--recalc"), 0);
  EXPECT_THAT(distinct("results/summary.csv", "MedianMs"), ElementsAre("100.0000"));
  EXPECT_THAT(distinct(raw_file, "Round"), ElementsAre("before lunch"));
}

TEST_F(EditedResults, MergePoolsFilesUnderTheMachineThatIsGiven) {
  const std::string header = "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\n";
  write_file("alice.csv", header + "Sort,Sequential,8,1,100,True\n");
  write_file("bob.csv", header + "Sort,Sequential,8,1,2,True\n");
  EXPECT_STATUS(gpubench("--merge alice.csv bob.csv --machine lab"), 0);
  EXPECT_THAT(distinct("results/summary.csv", "MedianMs", {{"Machine", "lab"}}),
              ElementsAre("51.0000"));
}

}  // namespace
}  // namespace gpubench::test
