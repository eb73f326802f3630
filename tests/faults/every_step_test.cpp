// Each command that changes a folder goes wrong at each of its steps in turn.

#include <algorithm>
#include <csignal>
#include <sstream>

#include "tests/faults/disk_faults.hpp"
#include "tests/faults/forked_test.hpp"

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;

constexpr int fault_not_reached = 98;
constexpr unsigned seed = 15;

const std::string six_columns = "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\n";
const std::string two_cases = "--variants seq --sizes 8,16 --runs 2";

using Rows = std::multiset<std::string>;

/// The first five columns of each whole line, which are the same in every spelling of a file.
Rows rows_in(const fs::path& file) {
  Rows rows;
  std::istringstream lines(fs::exists(file) ? read_file(file) : "");
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    std::istringstream fields(line);
    std::string row;
    std::string field;
    for (int column = 0; column < 5 && std::getline(fields, field, ','); ++column) {
      row += field + ',';
    }
    rows.insert(row);
  }
  return rows;
}

Rows rows_in_history() {
  Rows rows;
  std::error_code absent;
  for (const fs::path& earlier : fs::directory_iterator("results/history", absent)) {
    rows.merge(rows_in(earlier / "raw_results.csv"));
  }
  return rows;
}

/// Whether a person's file is in the folder or its history, under its own name.
bool is_kept(const std::string& name, const std::string& contents) {
  return std::ranges::any_of(snapshot("results"), [&](const auto& file) {
    return fs::path(file.first).filename() == name && file.second == contents;
  });
}

std::size_t count_runs() {
  const std::string text = fs::exists("results/run.json") ? read_file("results/run.json") : "";
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find("\"command_line\"", at)) != std::string::npos; ++at) {
    ++count;
  }
  return count;
}

/// What must not depend on whether a command went wrong before its retry.
struct Ending {
  Rows rows = rows_in(raw_file);
  Rows imported_rows = rows_in("results/imported_raw_results.csv");
  std::string summary = read_file("results/summary.csv");
  std::size_t runs = count_runs();
  std::set<std::string> names = [] {
    std::set<std::string> found;
    for (const fs::path& entry : fs::directory_iterator("results")) {
      found.insert(entry.filename());
    }
    found.erase("history");  // A retry may add to it.
    found.erase(
        ".gpubench-attempts");  // A kill at the very end leaves it, for the next run to remove.
    return found;
  }();
};

class EveryStep : public ForkedTest {
 protected:
  /// Saves a run whose times differ from those of the command under test.
  void save(const std::string& flags) {
    run_ms = [](auto&&...) { return 7.0; };
    ASSERT_EQ(forked(flags).status, 0);
    run_ms = [](auto&&...) { return 2.0; };
  }

  void add_own_file(const std::string& name) {
    own_files_[name] = "a person's own " + name;
    write_file("results/" + name, own_files_[name]);
  }

  void try_every_step(const std::string& command) {
    fs::rename("results", "start");
    restore();
    stored_ = rows_in(raw_file);
    const Outcome outcome = forked(command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Ending clean;
    keeps_rows_in_place_ = std::ranges::includes(clean.rows, stored_);

    int step = 0;
    for (; !HasFailure(); ++step) {
      // The seed chooses between the two ways to fail, and the lengths of torn writes.
      const DiskFault failure = (step + seed) % 2 == 0 ? DiskFault::Once : DiskFault::Full;
      if (!try_fault(command, failure, step, clean) ||
          !try_fault(command, DiskFault::Kill, step, clean)) {
        break;
      }
    }
    EXPECT_GT(step, 20);
    RecordProperty("steps", step);
  }

  /// For a command that measures, the retry is --resume once the run has begun.
  std::string mark_of_new_run;

 private:
  static void restore() {
    fs::remove_all("results");
    fs::copy("start", "results", fs::copy_options::recursive);
  }

  void expect_nothing_lost() const {
    Rows present = rows_in(raw_file);
    if (!keeps_rows_in_place_) {
      present.merge(rows_in_history());
    }
    EXPECT_TRUE(std::ranges::includes(present, stored_));
    for (const auto& [name, contents] : own_files_) {
      EXPECT_TRUE(is_kept(name, contents)) << name;
    }
  }

  int retry(const std::string& command) {
    if (!mark_of_new_run.empty()) {
      const int status = gpubench("--resume").status;
      if (read_file("results/run.json").find(mark_of_new_run) != std::string::npos) {
        return status;
      }
    }
    return gpubench(command).status;
  }

  /// False once the command has no such step.
  bool try_fault(const std::string& command, DiskFault fault, int step, const Ending& clean) {
    SCOPED_TRACE(testing::Message() << "step " << step << ", fault " << static_cast<int>(fault));
    restore();
    const int status = in_child([&] {
      plan_disk_fault(fault, step, seed + step);
      const int own_status = gpubench(command).status;
      return disk_fault_happened() ? own_status : fault_not_reached;
    });
    if (status == fault_not_reached) {
      return false;
    }
    if (fault == DiskFault::Kill) {
      EXPECT_EQ(status, -SIGKILL);
    } else {
      EXPECT_THAT(status, testing::AnyOf(0, 2));  // A copy stands in for a link that failed.
    }
    expect_nothing_lost();

    EXPECT_EQ(status == 0 ? 0 : in_child([&] { return retry(command); }), 0);
    expect_nothing_lost();
    const Ending retried;
    EXPECT_EQ(retried.rows, clean.rows);
    EXPECT_EQ(retried.imported_rows, clean.imported_rows);
    EXPECT_EQ(retried.summary, clean.summary);
    EXPECT_EQ(retried.runs, clean.runs);
    EXPECT_EQ(retried.names, clean.names);
    return true;
  }

  Rows stored_;
  bool keeps_rows_in_place_ = false;
  std::map<std::string, std::string> own_files_;
};

TEST_F(EveryStep, OfARunThatReplacesAnother) {
  save("--variants seq --sizes 4 --runs 2");
  add_own_file("system_info.txt");
  mark_of_new_run = "8,16";
  try_every_step(two_cases);
}

TEST_F(EveryStep, OfAnAppendToAFileWithOtherLineEnds) {
  save("--variants seq --sizes 8 --runs 2");
  std::string crlf;
  for (const char byte : read_file(raw_file)) {
    crlf += byte == '\n' ? std::string("\r\n") : std::string(1, byte);
  }
  write_file(raw_file, crlf);
  mark_of_new_run = "--append";
  try_every_step(two_cases + " --append");
}

TEST_F(EveryStep, OfAResumeThatCutsOffATornCase) {
  ASSERT_EQ(in_child([&] {
              run_ms = [](const app::Variant&, double size) {
                return size == 16 ? raise(SIGKILL) : 2.0;
              };
              return gpubench(two_cases).status;
            }),
            -SIGKILL);
  write_file(raw_file, read_file(raw_file) + "MatrixMultiply,Sequential,16,1,2.0");
  try_every_step("--resume");
}

TEST_F(EveryStep, OfAMerge) {
  save("--variants seq --sizes 4,8 --runs 2");
  save(two_cases + " --results-dir theirs");
  write_file("alice.csv", six_columns + "Sort,Sequential,8,1,5,True\n");
  try_every_step("--merge theirs alice.csv");
}

TEST_F(EveryStep, OfAnImportWithCardsAndSides) {
  save(two_cases);
  write_file("sort.csv", "N,old_ms,new_ms\n8,5,1\n");
  try_every_step("--import sort.csv --gpu-variants new --what-if t4");
}

TEST_F(EveryStep, OfImportingACorrectedFileAgain) {
  save(two_cases);
  write_file("sort.csv", "N,cpu_ms,gpu_ms\n8,5,2\n");
  save("--import sort.csv --append");
  write_file("sort.csv", "N,cpu_ms,gpu_ms\n8,5,200\n");
  try_every_step("--import sort.csv --append");
}

TEST_F(EveryStep, OfJudgingSavedRowsAgainstAGpu) {
  save(two_cases);
  write_file("theirs.csv", six_columns + "MatrixMultiply,ILGPU_Cuda,8,1,1.5,True\n");
  try_every_step("--recalc --gpu-results theirs.csv");
}

TEST_F(EveryStep, OfARecalculationBesideOtherPeoplesFiles) {
  save(two_cases);
  add_own_file("summary.csv");
  add_own_file("report.html");
  try_every_step("--recalc");
}

TEST_F(EveryStep, OfARunAgainstAnotherMachinesGpu) {
  save("--variants seq --sizes 4 --runs 2");
  write_file("theirs.csv", six_columns + "MatrixMultiply,ILGPU_Cuda,8,1,1.5,True\n");
  mark_of_new_run = "--gpu-results";
  try_every_step("--gpu-results theirs.csv --variants seq --runs 2");
}

}  // namespace
}  // namespace gpubench::test
