#include "reporting/export/export.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "reporting/content/content.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/writers/pgfplots.hpp"
#include "tests/reporting/saved_results.hpp"
#include "tests/reporting/scripted_results.hpp"

namespace gpubench::reporting {
namespace {

namespace fs = std::filesystem;
using made_up::read_file;
using scripted::Folder;
using scripted::occurrences;
using scripted::reads;
using scripted::strong;
using scripted::timed;

std::string exported(ExportFormat format, const Folder& folder, const fs::path& path = "-") {
  return export_results(format, path, folder.results, folder.analysis);
}

std::string one_slower_and_one_gone(ExportFormat format, const std::string& variant) {
  const scaling::Results before = strong({timed(variant, 64, 10), timed(variant, 128, 10)}).results;
  const scaling::Results after = strong({timed(variant, 64, 15)}).results;
  const scaling::Comparison comparison = scaling::compare(before, after);
  return export_comparison(format, "-", comparison, document_of(comparison, before, after));
}

// Every row of a table must have as many cells as its heading. Returns the number of tables.
int checked_tables(const std::string& markdown) {
  int tables = 0;
  std::size_t columns = 0;
  std::istringstream lines(markdown);
  for (std::string line; std::getline(lines, line);) {
    std::size_t bars = 0;
    for (std::size_t i = 0; i < line.size(); i += line[i] == '\\' ? 2 : 1) {
      bars += line[i] == '|' ? 1 : 0;
    }
    EXPECT_TRUE(bars == 0 || (line.starts_with('|') && (columns == 0 || bars == columns))) << line;
    tables += bars > 0 && columns == 0 ? 1 : 0;
    columns = bars;
  }
  return tables;
}

TEST(Markdown, HasTheVerdictAndATableForEachStudy) {
  const std::string text = exported(ExportFormat::Markdown, scripted::everything());
  EXPECT_TRUE(reads(text, "### MatrixMultiply on box **The GPU wins from size"));
  EXPECT_TRUE(reads(text, "| Simd_8 |"));
  EXPECT_TRUE(reads(text, "### Caveats"));
  EXPECT_EQ(checked_tables(text), 17);
}

TEST(Markdown, KeepsNamesAsText) {
  const std::string text =
      exported(ExportFormat::Markdown,
               scripted::everything(std::string(scripted::script_attack), "a|b\\|\n_c_[d](e)"));
  EXPECT_EQ(checked_tables(text), 17);
  EXPECT_EQ(occurrences(text, "<"), 0U);
  EXPECT_TRUE(reads(text, R"(| a\|b\\\|\\x0a_c\_\[d\](e) |)"));
}

TEST(Markdown, DoesNotMarkAnInvalidCaseAsItMarksTheFastest) {
  scaling::CaseSamples wrong = timed("Cuda", 64, 1);
  wrong.valid = false;
  const std::string text =
      exported(ExportFormat::Markdown, strong({timed("Simd_8", 64, 10), wrong}));
  EXPECT_TRUE(reads(text, "| invalid |"));
}

TEST(Markdown, OfAComparisonLeadsWithTheOutcome) {
  const std::string text = one_slower_and_one_gone(ExportFormat::Markdown, "a|b");
  EXPECT_TRUE(reads(text, "**Regression in 2 of 2 cases"));
  EXPECT_TRUE(reads(text, "| a\\|b | 64 | 10.0 ms | 15.0 ms | +50.0% |"));
  EXPECT_EQ(checked_tables(text), 1);
}

TEST(BenchmarkJson, HasEveryRunThenTheAggregatesAndNoTimeForAnInvalidCase) {
  scaling::CaseSamples wrong = timed("Cuda\"\x1b", 64, 1);
  wrong.valid = false;
  const auto json =
      nlohmann::json::parse(exported(ExportFormat::Json, strong({timed("Simd_8", 64, 10), wrong})));
  EXPECT_EQ(json["context"]["host_name"], "box");
  EXPECT_TRUE(reads(json["context"]["caveats"].dump(), "1 case is invalid"));
  const nlohmann::json& entries = json["benchmarks"];
  ASSERT_EQ(entries.size(), 13U);
  EXPECT_EQ(entries[9]["name"], "MatrixMultiply/Simd_8/64");
  EXPECT_EQ(entries[9]["run_type"], "iteration");
  EXPECT_EQ(entries[9]["repetition_index"], 9);
  EXPECT_EQ(entries[9]["real_time"], 10 * 1.01 * 1e6);
  EXPECT_EQ(entries[9]["time_unit"], "ns");
  EXPECT_EQ(entries[11]["name"], "MatrixMultiply/Simd_8/64_median");
  EXPECT_EQ(entries[11]["run_name"], "MatrixMultiply/Simd_8/64");
  EXPECT_EQ(entries[11]["run_type"], "aggregate");
  EXPECT_EQ(entries[11]["cpu_time"], 1e7);
  EXPECT_EQ(json["left_out"][0]["name"], "MatrixMultiply/Cuda\"\x1b/64");
}

TEST(BenchmarkJson, OfMediansHasOneEntryForEachValidCase) {
  scaling::CaseSamples wrong = timed("Cuda", 64, 1);
  wrong.valid = false;
  const auto json = nlohmann::json::parse(
      exported(ExportFormat::JsonMedians,
               strong({timed("Simd_8", 64, 10), timed("Simd_8", 128, 30), wrong})));
  std::map<std::string, double> times;
  for (const nlohmann::json& entry : json["benchmarks"]) {
    EXPECT_TRUE(times.emplace(entry["name"], entry["real_time"]).second);
    EXPECT_EQ(entry["time_unit"], "ns");
  }
  EXPECT_EQ(times, (std::map<std::string, double>{{"MatrixMultiply/Simd_8/64", 1e7},
                                                  {"MatrixMultiply/Simd_8/128", 3e7}}));
  EXPECT_EQ(json["left_out"][0]["reason"], "invalid");
}

TEST(BenchmarkJson, NeverGivesTwoCasesOneName) {
  Folder folder = strong({timed("Simd_4", 64, 1), timed("Simd_4", 64, 2)});
  folder.results.studies[scaling::Study::Strong].cases[1].machine = "laptop";
  folder.results.studies[scaling::Study::Weak].cases = {timed("Simd_4", 64, 3)};
  const auto json = nlohmann::json::parse(exported(ExportFormat::Json, folder));
  std::map<std::string, int> families;
  for (const nlohmann::json& entry : json["benchmarks"]) {
    const int family = entry["family_index"];
    ASSERT_EQ(families.emplace(entry["run_name"], family).first->second, family) << entry;
  }
  EXPECT_TRUE(families.contains("laptop/MatrixMultiply/Simd_4/64"));
  EXPECT_TRUE(families.contains("weak_scaling/MatrixMultiply/Simd_4/64"));
}

TEST(BenchmarkJson, OfAComparisonHasEachChange) {
  const auto json = nlohmann::json::parse(one_slower_and_one_gone(ExportFormat::Json, "Simd_8"));
  EXPECT_EQ(json["context"]["regression"], true);
  EXPECT_EQ(json["benchmarks"][0]["change"], 0.5);
  EXPECT_EQ(json["benchmarks"][0]["outcome"], "slower");
  EXPECT_EQ(json["left_out"][0]["reason"], "vanished");
}

TEST(Latex, EscapesWhatTexWouldObeyOrChokeOn) {
  EXPECT_EQ(latex_text(R"(a_b 5% \input{x} #&$)"), R"(a\_b 5\% \textbackslash{}input\{x\} \#\&\$)");
  EXPECT_EQ(latex_text("--runs 2^5 [x]"), "-{}-runs 2\\textasciicircum{}5 {[}x{]}");
  EXPECT_EQ(latex_text("µs × Žižek 行"), "µs × Žižek {[}U+884C{]}");
}

TEST(Latex, IsAFolderWhoseMainFileInputsEveryOther) {
  const made_up::Scratch scratch;
  const Folder folder = scripted::everything("../..", "a_%\\");
  EXPECT_EQ(exported(ExportFormat::Latex, folder, scratch / "paper"), "");
  const std::string main = read_file(scratch / "paper/gpubench.tex");
  std::string inputs;
  std::size_t files = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(scratch / "paper")) {
    if (file.path().stem() != "gpubench") {
      EXPECT_TRUE(reads(main, "\\input{" + file.path().stem().string() + "}"));
      inputs += read_file(file);
      ++files;
    }
  }
  EXPECT_EQ(files, occurrences(main, "\\input{"));
  EXPECT_EQ(occurrences(inputs, "a_%"), 0U);
  EXPECT_EQ(occurrences(inputs, "{") - occurrences(inputs, "\\{"),
            occurrences(inputs, "}") - occurrences(inputs, "\\}"));

  const std::string whole = exported(ExportFormat::Latex, folder);
  EXPECT_EQ(occurrences(whole, "\\input{"), 0U);
  for (const char* part : {"\\begin{axis}", "\\toprule", "a\\_\\%\\textbackslash{}"}) {
    EXPECT_GT(occurrences(inputs, part), 0U) << part;
    EXPECT_EQ(occurrences(whole, part), occurrences(inputs, part)) << part;
  }
}

TEST(Latex, OfAComparisonIsATable) {
  EXPECT_TRUE(reads(one_slower_and_one_gone(ExportFormat::Latex, "Simd_8"),
                    "Simd\\_8 & 64 & 10.0 ms & 15.0 ms & +50.0\\%"));
}

TEST(Export, WritesThroughALinkButNeverOverARecordOrAFolder) {
  const made_up::Scratch scratch;
  const Folder folder = strong({timed("Sequential", 64, 1)});
  std::ofstream(scratch / "raw_results.csv") << "hours of work";
  std::ofstream(scratch / "summary.md") << "old";
  fs::create_symlink("summary.md", scratch / "link");
  fs::create_symlink("raw_results.csv", scratch / "trap");

  EXPECT_EQ(exported(ExportFormat::Markdown, folder, scratch / "link"), "");
  EXPECT_EQ(read_file(scratch / "summary.md"), exported(ExportFormat::Markdown, folder));
  for (const char* name : {"raw_results.csv", "trap", "run.json", "."}) {
    EXPECT_THROW(exported(ExportFormat::Json, folder, scratch / name), FileError) << name;
  }
  EXPECT_THROW(exported(ExportFormat::Latex, folder, scratch / "raw_results.csv"), FileError);
  EXPECT_EQ(read_file(scratch / "raw_results.csv"), "hours of work");
}

}  // namespace
}  // namespace gpubench::reporting
