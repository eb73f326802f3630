// The way into a folder, above all for files that say little about themselves.

#include "reporting/store/merge.hpp"

#include <fmt/ranges.h>

#include "reporting/import/timings.hpp"
#include "reporting/store/dataset_of_file.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/verify.hpp"
#include "scaling/caveats.hpp"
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
    write_file(scratch / name, csv);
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

/// --merge, and --import with --append, which must treat files alike.
class EitherWayIn : public Merge, public testing::WithParamInterface<bool> {
 protected:
  /// Returns the notes.
  std::string add(const fs::path& file, const std::optional<std::string>& machine = {}) {
    const std::vector<std::string> notes =
        GetParam() ? merge({file}, out, machine)
                   : ResultsFolder(out).import_timings(read_timings({file}, {.machine = machine}),
                                                       Start::Append, machine);
    return fmt::to_string(fmt::join(notes, "\n"));
  }

  /// The first file that is imported needs no name.
  [[nodiscard]] static std::string first(const std::string& label) {
    return GetParam() ? label : "unknown";
  }
};
INSTANTIATE_TEST_SUITE_P(MergeAndImport, EitherWayIn, testing::Bool());

TEST_P(EitherWayIn, KeepsTwoFilesApartThatComeOneAfterTheOther) {
  add(file_of("a.csv", {100}));
  add(file_of("b.csv", {2}));
  add(file_of("c.csv", {3}));
  EXPECT_EQ(merged(), (TimesByMachine{{first("a"), {100}}, {"b", {2}}, {"c", {3}}}));
  EXPECT_FALSE(fs::exists(out / "history"));
}

TEST_P(EitherWayIn, ACorrectedFileTakesThePlaceOfItsOldRows) {
  for (const auto& machine : {std::optional<std::string>(), std::optional<std::string>("lab")}) {
    fs::remove_all(out);
    add(file_of("mine.csv", {2}), machine);
    const std::string before = read_file(out / "raw_results.csv");
    EXPECT_TRUE(says(add(file_of("mine.csv", {200}), machine), "take the place"));
    const std::string name = machine.value_or(first("mine"));
    EXPECT_EQ(merged(), (TimesByMachine{{name, {200}}}));
    EXPECT_EQ(read_file(fs::directory_iterator(out / "history")->path() / "raw_results.csv"),
              before);

    for (const std::vector<double>& times :
         std::vector<std::vector<double>>{{200, 9, 9}, {9}, {2}, {2}}) {
      add(file_of("mine.csv", times), machine);
      EXPECT_EQ(merged(), (TimesByMachine{{name, times}}));
      EXPECT_TRUE(verify(out).faults.empty());
    }
  }
}

TEST_P(EitherWayIn, AnOldCopyOfTheFolderDoesNotUndoACorrection) {
  add(file_of("mine.csv", {2}), "lab");
  fs::copy(out, scratch / "old");
  add(file_of("mine.csv", {200}), "lab");
  const auto before = snapshot(out);
  EXPECT_TRUE(says(refusal([&] { merge({scratch / "old"}, out); }),
                   "another version of the rows of mine.csv,"));
  EXPECT_EQ(snapshot(out), before);
}

TEST_P(EitherWayIn, AFileThatIsReadAgainForAnotherMachineCountsOnce) {
  add(file_of("out.csv", {2}), "lba");
  EXPECT_TRUE(says(add(file_of("out.csv", {2}), "lab"), "under other names"));
  EXPECT_EQ(merged(), (TimesByMachine{{"lab", {2}}}));
  add(file_of("out.csv", {3}), "laptop");
  EXPECT_EQ(merged(), (TimesByMachine{{"lab", {2}}, {"laptop", {3}}}));
}

TEST_F(Merge, AFileThatIsReadAgainForAnotherTaskCountsOnce) {
  write_file(scratch / "t.csv", "n,cpu_ms\n8,2\n");
  for (const std::string task : {"srot", "sort"}) {
    ResultsFolder(out).import_timings(read_timings({scratch / "t.csv"}, {.task = task}),
                                      Start::Append, {});
    ASSERT_EQ(strong_cases(out).size(), 1U);
    EXPECT_EQ(strong_cases(out)[0].task, task);
  }
}

TEST_P(EitherWayIn, ACorrectedSideIsAChangeToo) {
  for (const auto side : {scaling::DeviceType::Cpu, scaling::DeviceType::Gpu}) {
    write_file(scratch / "a.csv", replaced(six_columns, "\n", ",DeviceType\n") +
                                      "Sort,mine,8,1,1,True," + std::string(name_of(side)) + "\n");
    add(scratch / "a.csv");
    EXPECT_EQ(strong_cases(out).size(), 1U);
    EXPECT_EQ(strong_cases(out).at(0).device_type, side);
  }
}

TEST_P(EitherWayIn, AFileThatIsWrittenAgainForEachSizeAddsToItsMachine) {
  for (const char* row : {"8,1,1", "16,1,2", "16,1,3"}) {
    write_file(scratch / "out.csv", six_columns + "Sort,Sequential," + row + ",True\n");
    add(scratch / "out.csv");
  }
  const std::vector<scaling::CaseSamples> cases = strong_cases(out);
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].machine, cases[1].machine);
  EXPECT_EQ(cases[1].times_ms, std::vector{3.0});
}

TEST_P(EitherWayIn, APersonsOwnRunIdsDoNotMakeTwoFilesOneRun) {
  for (const std::string time : {"1", "2"}) {
    write_file(scratch / (time + ".csv"),
               "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,RunId\n"
               "Sort,Sequential,8,1," +
                   time + ",True,1\n");
    add(scratch / (time + ".csv"), "lab");
  }
  EXPECT_EQ(merged(), (TimesByMachine{{"lab", {1, 2}}}));
}

TEST_P(EitherWayIn, RefusesRowsThatCannotJoinTheirCaseAndChangesNothing) {
  const auto file = [&](const std::string& name, const std::string& fields) {
    write_file(scratch / name,
               "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,BytesIn,Precision\n"
               "Sort,mine,8,1," +
                   fields + "\n");
    return scratch / name;
  };
  add(file("a.csv", "1,True,32,fp32"), "lab");
  const auto before = snapshot(out);
  EXPECT_TRUE(
      says(refusal([&] { add(file("b.csv", "2,True,64,fp32"), "lab"); }), "64 bytes, against 32"));
  EXPECT_TRUE(
      says(refusal([&] { add(file("c.csv", "3,True,32,fp64"), "lab"); }), "differ in Precision"));
  EXPECT_EQ(snapshot(out), before);
}

TEST_F(Merge, RefusesTwoVersionsOfAWorkloadOnOneMachineAndVerifyFindsThem) {
  const auto version = [](const std::string& machine, const std::string& code) {
    scaling::RunRecord run = run_on(machine);
    run.options[scaling::fingerprint_key(matmul)] = code;
    run.tasks.try_emplace(matmul);
    return run;
  };
  save_run(scratch / "old", {rows("mine", 8, 1)}, version("box", "first code"));
  save_run(scratch / "new", {rows("mine", 8, 2)}, version("box", "other code"));
  save_run(scratch / "laptop", {rows("mine", 8, 2)}, version("laptop", "other code"));
  EXPECT_TRUE(
      says(refusal([&] { merge({scratch / "old", scratch / "new"}, out); }), "the code of"));
  merge({scratch / "old", scratch / "laptop"}, out);
  EXPECT_TRUE(verify(out).faults.empty());

  write_file(out / "run.json", replaced(read_file(out / "run.json"), "laptop", "box"));
  EXPECT_TRUE(says(verify(out).faults.at(0).cause, "2 versions of its code"));
}

TEST_F(Merge, AnAppendOfAnotherInputIsRefusedAndVerifyFindsOneThatWasPooled) {
  const auto of_bytes = [](double bytes) {
    std::vector<scaling::Sample> samples = rows("mine", 8, 1);
    for (scaling::Sample& sample : samples) {
      sample.problem.bytes_in = bytes;
    }
    return samples;
  };
  scaling::RunRecord workload = run_on();
  workload.options[scaling::fingerprint_key(matmul)] = "its code";
  save_run(out, {of_bytes(4444)}, workload);
  const std::string runs = read_file(out / "run.json");
  EXPECT_TRUE(says(refusal([&] { save_run(out, {of_bytes(8888)}, workload, Start::Append); }),
                   "8888 bytes, against 4444"));
  EXPECT_EQ(read_file(out / "run.json"), runs);

  save_run(out, {of_bytes(4444)}, workload, Start::Append);
  std::string csv = read_file(out / "raw_results.csv");
  write_file(out / "raw_results.csv", csv.replace(csv.rfind(",4444,"), 6, ",8888,"));
  EXPECT_TRUE(says(verify(out).faults.at(0).cause, "two inputs of different length"));
}

TEST_F(Merge, RunsOfOneCaseInTwoPrecisionsAreNotPooled) {
  const auto in = [](scaling::Precision precision) {
    std::vector<scaling::Sample> samples = rows("mine", 8, 1);
    for (scaling::Sample& sample : samples) {
      sample.problem.precision = precision;
    }
    return samples;
  };
  save_run(out, {in(scaling::Precision::Fp32)});
  const auto append = [&] {
    save_run(out, {in(scaling::Precision::Fp64)}, run_on(), Start::Append);
  };
  EXPECT_TRUE(says(refusal(append), "differ in Precision"));
  save_run(scratch / "other", {in(scaling::Precision::Fp64)});
  EXPECT_TRUE(says(refusal([&] { merge({scratch / "other"}, out); }), "differ in Precision"));
  EXPECT_EQ(strong_cases(out).at(0).times_ms.size(), 3U);
}

TEST_F(Merge, KeepsTwoPeoplesFilesApartUnlessTheyAreGivenOneMachine) {
  const std::vector inputs{file_of("alice.csv", {100}), file_of("bob.csv", {2})};
  EXPECT_TRUE(says(merge(inputs, out).at(0), R"("alice" and "bob"; --machine)"));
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
  write_file(scratch / "b.csv", replaced(read_file(original), ",", ";"));
  merge({original, scratch / "b.csv"}, out);
  merge({scratch / "b.csv"}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"a", {1.5, 2.5}}}));

  fs::remove_all(out);
  merge({original, scratch / "b.csv", file_of("c.csv", {1.5, 3.5})}, out, "lab");
  EXPECT_EQ(merged(), (TimesByMachine{{"lab", {1.5, 2.5, 1.5, 3.5}}}));
}

TEST_F(Merge, KnowsAFileThatRelease1MergedAsAnUnknownMachine) {
  write_file(out / "raw_results.csv",
             "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid,RunId,Machine\n"
             "Sort,Sequential,8,1,1.50000,True,merged-0123456789abcdef,unknown\n");
  merge({file_of("mine.csv", {1.5})}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"unknown", {1.5}}}));
}

TEST_F(Merge, BringsBackTheRowThatACopyOfARunLacksAndIgnoresRounding) {
  const fs::path whole = scratch / "whole";
  save_run(whole, {rows("Sequential", 8, 1)});
  fs::copy(whole, out);
  std::string csv = read_file(whole / "raw_results.csv");
  const std::size_t first = csv.find('\n') + 1;
  write_file(out / "raw_results.csv",
             std::string(csv).erase(first, csv.find('\n', first) + 1 - first));
  merge({whole}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"box", {1, 1.01, 1.02}}}));

  write_file(whole / "raw_results.csv", replaced(csv, "1.02000", "1.0"));
  merge({whole}, out);
  EXPECT_EQ(merged(), (TimesByMachine{{"box", {1, 1.01, 1.02}}}));
}

TEST_F(Merge, ATaskThatIsSpeltAsInTheFlagsHasItsFactsAndKeepsItsName) {
  for (const std::string task : {"matmul", "Reduction", "life", "cholesky"}) {
    write_file(scratch / "t.csv", six_columns + task + ",gpu,64,1,1,True\n");
    EXPECT_EQ(strong_cases(scratch / "t.csv").at(0).task, task);
    EXPECT_GE(strong_cases(scratch / "t.csv").at(0).problem.bytes_in, 4 * 64);
  }
}

TEST_F(Merge, KnowsAFilesStudyByItsColumns) {
  for (const Study study : {Study::Strong, Study::Weak, Study::Granularity, Study::WeakGranularity,
                            Study::Batch, Study::Limits}) {
    write_file(scratch / "alice.csv", read_file(version1 / raw_file(study)));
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
  write_file(scratch / "many.csv", csv);
  const scaling::Results many = load(scratch / "many.csv");
  const auto caveats = scaling::all_caveats(many, scaling::analyse(many), {});
  ASSERT_EQ(caveats.size(), 2U);  // The first says that no GPU ran.
  EXPECT_EQ(std::get<scaling::caveat::AssumedCores>(caveats[1].caveat).machines.size(), 2000U);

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
