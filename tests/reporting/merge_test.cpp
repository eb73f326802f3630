// Merging files that say little about themselves.

#include "reporting/store/merge.hpp"

#include "reporting/store/dataset_of_file.hpp"
#include "reporting/store/layout.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using scaling::Study;
using TimesByMachine = std::map<std::string, std::vector<double>>;

class Merge : public testing::Test {
 protected:
  /// A six-column file of one case.
  fs::path file_of(const std::string& name, const std::vector<double>& times) {
    std::string csv = six_columns;
    int run = 0;
    for (const double time : times) {
      csv += "Sort,Sequential,8," + std::to_string(++run) + ',' + std::to_string(time) + ",True\n";
    }
    write_text(scratch / name, csv);
    return scratch / name;
  }

  [[nodiscard]] TimesByMachine merged() const {
    TimesByMachine times;
    for (const scaling::CaseSamples& measured : strong_cases(out)) {
      times[measured.machine] = measured.times_ms;
    }
    return times;
  }

  Scratch scratch;
  fs::path out = scratch / "out";
};

TEST_F(Merge, OfAFileThatGrewAddsOnlyItsNewRows) {
  for (const auto& machine : {std::optional<std::string>(), std::optional<std::string>("lab")}) {
    fs::remove_all(out);
    merge({file_of("mine.csv", {1, 1})}, out, machine);
    merge({file_of("mine.csv", {1, 1, 9, 9, 9})}, out, machine);
    merge({file_of("mine.csv", {1, 1})}, out, machine);
    EXPECT_EQ(merged(), (TimesByMachine{{machine.value_or("mine"), {1, 1, 9, 9, 9}}}));
  }
}

TEST_F(Merge, OfAFileThatLostOneRowAndGainedOthersKeepsEachOnce) {
  merge({file_of("mine.csv", {1, 2, 50})}, out);
  merge({file_of("mine.csv", {1, 2, 3, 4})}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"mine", {1, 2, 50, 3, 4}}}));
}

TEST_F(Merge, KeepsTwoPeoplesFilesApartUnlessTheyAreGivenOneMachine) {
  const std::vector inputs{file_of("alice.csv", {100}), file_of("bob.csv", {2})};
  EXPECT_TRUE(says(merge(inputs, out).at(0), R"(as "alice", "bob"; --machine)"));
  EXPECT_EQ(merged(), (TimesByMachine{{"alice", {100}}, {"bob", {2}}}));
  fs::remove_all(out);
  merge(inputs, out, "lab");
  EXPECT_EQ(merged(), (TimesByMachine{{"lab", {100, 2}}}));
}

TEST_F(Merge, KeepsFilesOfOneNameApartInOneCommandOrSeveral) {
  merge({file_of("a/times.csv", {1}), file_of("b/times.csv", {2})}, out);
  merge({file_of("c/times.csv", {3}), file_of("b/times.csv", {2, 4})}, out);
  merge({file_of("carol/raw_results.csv", {5}), file_of("dan/raw_results.csv", {6}).parent_path()},
        out);
  EXPECT_EQ(merged(), (TimesByMachine{{"times", {1}},
                                      {"times (2)", {2, 4}},
                                      {"times (3)", {3}},
                                      {"carol", {5}},
                                      {"dan", {6}}}));
}

TEST_F(Merge, KnowsACopyUnderAnyNameAndInAnySpelling) {
  const fs::path original = file_of("a.csv", {1.5, 2.5});
  write_text(scratch / "b.csv", replaced(read_text(original), ",", ";"));
  merge({original, scratch / "b.csv"}, out);
  merge({scratch / "b.csv"}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"a", {1.5, 2.5}}}));

  fs::remove_all(out);
  merge({original, scratch / "b.csv", file_of("c.csv", {1.5, 3.5})}, out, "lab");
  EXPECT_EQ(merged(), (TimesByMachine{{"lab", {1.5, 2.5, 1.5, 3.5}}}));
}

TEST_F(Merge, KnowsAFileThatRelease1MergedAsAnUnknownMachine) {
  write_text(out / "raw_results.csv",
             "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,RunId,Machine\n"
             "Sort,Sequential,8,1,1.50000,True,merged-0123456789abcdef,unknown\n");
  merge({file_of("mine.csv", {1.5})}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"unknown", {1.5}}}));
}

TEST_F(Merge, BringsBackTheRowThatACopyOfARunLacksAndIgnoresRounding) {
  const fs::path whole = scratch / "whole";
  save_run(whole, {rows("Sequential", 8, 1)});
  fs::copy(whole, out);
  std::string csv = read_text(whole / "raw_results.csv");
  const std::size_t first = csv.find('\n') + 1;
  write_text(out / "raw_results.csv",
             std::string(csv).erase(first, csv.find('\n', first) + 1 - first));
  merge({whole}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"box", {1.01, 1.02, 1}}}));

  write_text(whole / "raw_results.csv", replaced(csv, "1.02000", "1.0"));
  merge({whole}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"box", {1.01, 1.02, 1}}}));
}

TEST_F(Merge, KnowsAFilesStudyByItsColumns) {
  for (const Study study : {Study::Strong, Study::Weak, Study::Granularity, Study::WeakGranularity,
                            Study::Batch, Study::Limits}) {
    write_text(scratch / "alice.csv", read_text(version1 / raw_file(study)));
    fs::remove_all(out);
    merge({scratch / "alice.csv"}, out);
    EXPECT_EQ(find_raw_files(out),
              (std::map<scaling::Dataset, fs::path>{{study, out / raw_file(study)}}));
  }
  EXPECT_EQ(dataset_of_file(file_of("alice_weak_raw_results.csv", {1})), Study::Weak);
}

TEST_F(Merge, OfManyMachinesGivesOneNoteOfEachKind) {
  std::string csv = "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,Machine\n";
  for (int machine = 0; machine < 2000; ++machine) {
    csv += "Sort,Sequential,8,1,2,True,m" + std::to_string(machine) + '\n';
    csv += "Sort,Parallel_2,8,1,1,True,m" + std::to_string(machine) + '\n';
  }
  write_text(scratch / "many.csv", csv);
  const scaling::Analysis analysis = scaling::analyse(load(scratch / "many.csv"));
  ASSERT_EQ(analysis.notes().size(), 1U);
  EXPECT_TRUE(says(analysis.notes()[0], "1999 more"));

  std::vector<fs::path> inputs;
  for (int machine = 1; machine <= 6; ++machine) {
    const std::string name = std::to_string(machine);
    save_run(scratch / name, {rows("Sequential", 8, 1)}, run_on("localhost", "CPU " + name));
    inputs.insert(inputs.end(),
                  {scratch / name, scratch / name, file_of(name + ".csv", {1. * machine})});
  }
  EXPECT_EQ(merge(inputs, out).size(), 3U);
  EXPECT_EQ(merged().size(), 12U);
}

}  // namespace
}  // namespace gpubench::reporting
