// Config files, repeated flags, and the flags of --compare and --export.

#include <algorithm>

#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

using testing::AllOf;

class Config : public ScriptedTest {
 protected:
  Outcome with(const std::string& text, const std::string& flags = "") {
    write_file("study.toml", text);
    return gpubench("--config study.toml " + flags);
  }
};

TEST_F(Config, ItHoldsAStudyAndTypedFlagsWin) {
  write_file("study.toml", "sizes = [8, 16]\nvariants = \"seq,simd_2\"\nruns = 2\nquick = false\n");
  EXPECT_STATUS(gpubench("--config study.toml --runs 3"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 2U * 2 * 3);
  write_file("study.toml", "\xEF\xBB\xBFsizes = [8]\r\nvariants = [\"seq\"]\r\nquick = true\r\n");
  EXPECT_STATUS(gpubench("--config study.toml"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 5U);
  write_file("study.toml", "sises = [8]\n");
  expect_refusal(gpubench("--config study.toml"), "sises");
  expect_refusal(gpubench("--config absent.toml"), "absent.toml");
}

TEST_F(Config, ValidTomlIsReadAsItsStandardSays) {
  const Outcome outcome = with(R"(machine = "rack #4, Zo\u00eb"  # A comment.
sizes = [
  8,  # Small.
  1_0,
]
variants = 'seq'
max-run-time = 1_0.5
results_dir = "out"
)");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.err, Not(HasSubstr("TOML")));
  EXPECT_THAT(distinct("out/raw_results.csv", "Machine"), ElementsAre("rack #4, Zoë"));
  EXPECT_THAT(distinct("out/raw_results.csv", "InputSize"), ElementsAre("10", "8"));
}

TEST_F(Config, ANameThatLooksLikeANumberOrADateKeepsItsSpelling) {
  for (const std::string name : {"550.120", "2026-03-01", "true"}) {
    EXPECT_STATUS(with("# Zoë\nmachine = " + name + " # x\n", "--sizes 8 --variants seq"), 0);
    EXPECT_THAT(distinct(raw_file, "Machine"), ElementsAre(name));
  }
}

TEST_F(Config, ALineThatIsNotTomlIsRefusedWithAFixThatWorks) {
  const std::string machine = R"(machine = "box")";
  const std::string sizes = R"(sizes = [64, "2^7"])";
  for (const std::string line : {"machine = box", "sizes = 64,128", "sizes = [2^6, 2^7]",
                                 "quick = no", "; A comment.", "variants = 'simd'"}) {
    const Outcome outcome = with("variants = 'seq'\n" + line);
    expect_refusal(outcome, "study.toml:2: not TOML");
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(machine), HasSubstr(sizes)));
  }
  EXPECT_FALSE(std::filesystem::exists("results"));
  EXPECT_STATUS(with("variants = 'seq'\n" + machine + '\n' + sizes), 0);
  EXPECT_THAT(distinct(raw_file, "InputSize", {{"Machine", "box"}}), ElementsAre("128", "64"));
}

TEST_F(Config, ErrorsGiveTheFileAndTheLine) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"sises = [8]", "study.toml:2: sises: no such key"},
      {"sizes = [8, 0]", "study.toml:2: sizes: '0' is not a whole number"},
      {"quick = \"perhaps\"", "study.toml:2: quick"},
      {"quick = [true, false]", "study.toml:2: quick"},
      {"export = \"json\"", "study.toml:2: export"},
      {"ept = 4", "study.toml:2: ept has no effect"},
      {"config = \"study.toml\"", "study.toml:2: config"},
      {"[gpubench]\nsizes = 8", "study.toml:2: gpubench is a table"},
      {"sizes = [8, 16", "study.toml:2: not TOML"},
      {"machine = \"box", "study.toml:2: not TOML"},
      {"sizes: 8", "study.toml:2: not TOML"},
      {std::string("s\0i\0", 4), "UTF-16"},
  };
  for (const auto& [lines, words] : refusals) {
    SCOPED_TRACE(lines);
    expect_refusal(with("runs = 2\n" + lines), words);
  }
  expect_refusal(gpubench("--config ."), "cannot read");
  EXPECT_FALSE(std::filesystem::exists("results"));
}

TEST_F(Config, ARunResumesWithoutItsFile) {
  run_ms = [](auto&&...) -> double { throw std::runtime_error("it broke"); };
  EXPECT_STATUS(with("sizes = 8\nvariants = 'seq'\n", "--runs 5 --runs 3"), 1);
  std::filesystem::remove("study.toml");
  run_ms = [](auto&&...) { return 2.0; };
  EXPECT_STATUS(gpubench("--resume"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 3U);
}

using Flags = ScriptedTest;

TEST_F(Flags, ListsAddUpAndTheLastSingleValueWinsWithANote) {
  const Outcome outcome =
      gpubench("--variants seq --sizes 8 --runs 4 --sizes 16 --runs 2 --seed 7 --seed 7");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("--runs takes one value, so of '4', '2' the last"),
                                 Not(HasSubstr("--seed")), Not(HasSubstr("--sizes"))));
  EXPECT_EQ(read_rows(raw_file, {{"InputSize", "8"}}).size(), 2U);
  EXPECT_EQ(read_rows(raw_file, {{"InputSize", "16"}}).size(), 2U);
  expect_refusal(gpubench("--export json a.json --export markdown a.md"), "--export");
}

TEST_F(Flags, TheShortHelpIsOneScreen) {
  const std::string brief = gpubench("-h").out;
  EXPECT_LE(std::ranges::count(brief, '\n'), 23);
  EXPECT_THAT(brief, AllOf(HasSubstr("--quick"), HasSubstr("--results-dir"), HasSubstr("--help"),
                           Not(testing::ContainsRegex("[^\n]{81}"))));
  EXPECT_THAT(gpubench("-h --help").out, HasSubstr("--weak-base N"));
}

void write_times(const std::string& file, const std::vector<double>& times_ms) {
  std::string csv = "TaskName,Variant,InputSize,RunNumber,TimeMs,IsValid\n";
  int run = 0;
  for (const double ms : times_ms) {
    csv += "Sort,Sequential,8," + std::to_string(++run) + ',' + std::to_string(ms) + ",True\n";
  }
  write_file(file, csv);
}

TEST_F(Flags, StrictFailsOnlyWhereASlowdownCannotBeRuledOut) {
  write_times("old.csv", {9.9, 9.95, 10, 10.05, 10.1, 10.15, 9.85});
  write_times("noisy.csv", {8, 9, 9.5, 14.7, 17, 20, 21});
  write_times("faster.csv", {9.2, 9.25, 9.3, 9.4, 9.5, 9.55, 9.6});
  const Outcome lenient = gpubench("--compare old.csv noisy.csv");
  EXPECT_STATUS(lenient, 0);
  EXPECT_THAT(lenient.out, AllOf(HasSubstr("inconclusive"), HasSubstr("--baseline"),
                                 Not(HasSubstr("No regression"))));
  EXPECT_STATUS(gpubench("--compare old.csv noisy.csv --strict"), 1);
  EXPECT_STATUS(gpubench("--compare old.csv old.csv --strict"), 0);
  EXPECT_STATUS(gpubench("--compare old.csv faster.csv --strict"), 0);
  expect_refusal(gpubench("--strict"), "it goes with --baseline or --compare");
}

TEST_F(Flags, JsonMediansHasOneEntryForACase) {
  std::filesystem::create_directory("results");
  write_times(raw_file, {1, 2, 9});
  const std::string json = gpubench("--export json-medians -").out;
  EXPECT_THAT(json, HasSubstr("\"real_time\":2000000.0,"));
  EXPECT_EQ(json.find("\"real_time\""), json.rfind("\"real_time\""));
}

}  // namespace
}  // namespace gpubench::test
