#include "reporting/writers/terminal.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "reporting/content/content.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"
#include "tests/reporting/scripted_results.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Study;
using scripted::Folder;
using scripted::occurrences;
using scripted::printed;
using scripted::reads;
using scripted::strong;
using scripted::timed;

std::string comparison_text(const Folder& base, const Folder& head, const Terminal& terminal = {}) {
  return terminal_text(
      document_of(scaling::compare(base.results, head.results), base.results, head.results),
      terminal);
}

std::string all_text(const Folder& folder, const Terminal& terminal) {
  return printed(folder, terminal) + comparison_text(folder, folder, terminal) +
         table_text(skips_table(folder.results.skips), terminal);
}

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    widest = std::max(widest, display_width(line));
  }
  return widest;
}

TEST(Words, RoundBeforeChoosingTheUnit) {
  EXPECT_EQ(time_text(0.00084), "840 ns");
  EXPECT_EQ(time_text(0.9996), "1.00 ms");
  EXPECT_EQ(time_text(9.996), "10.0 ms");
  EXPECT_EQ(time_text(1234567), "1,235 s");
  EXPECT_EQ(ratio_text(6534.4), "6,534×");
  EXPECT_EQ(ratio_text(0.04214), "0.042×");
  EXPECT_EQ(number_text(-123456), "-123,456");
  EXPECT_EQ(number_text(1 / 0.0), "N/A");
  EXPECT_EQ(percent_text(99.97), "99.9%");
  EXPECT_EQ(change_text(0.877), "-12.3%");
  EXPECT_EQ(size_text(1 << 25), "2^25");
  EXPECT_EQ(size_text(4096), "4096");
  EXPECT_EQ(listed({"a", "b", "c", "d", "e"}), "a, b, c and 2 more");
}

TEST(Words, CutByColumnsAndNeverInsideACharacter) {
  EXPECT_EQ(display_width("µs×行列"), 7U);
  EXPECT_EQ(shortened("SimdPortable_128", 12), "SimdPor…_128");
  for (std::size_t width = 2; width < 16; ++width) {
    const std::string cut = shortened("行列の積é行列の積", width);
    EXPECT_TRUE(is_utf8(cut));
    EXPECT_LE(display_width(cut), width);
  }
}

TEST(Words, AccentsTakeNoColumnAndEmojiTwo) {
  EXPECT_EQ(display_width("Zoe\u0308"), 3U);
  EXPECT_EQ(display_width("\U0001F680"), 2U);
  EXPECT_EQ(leading_columns("Zoe\u0308y", 3), "Zoe\u0308");
}

TEST(Words, WrapAtSpacesAndNeverInsideAWord) {
  using Lines = std::vector<std::string_view>;
  EXPECT_EQ(wrapped("", 8), Lines{""});
  EXPECT_EQ(wrapped("one two three", 7), (Lines{"one two", "three"}));
  EXPECT_EQ(wrapped("行列 行列 の", 9), (Lines{"行列 行列", "の"}));
  EXPECT_EQ(wrapped("see /a/long/path/report.html now", 8),
            (Lines{"see", "/a/long/path/report.html", "now"}));
  EXPECT_EQ(wrapped("a b", 0), (Lines{"a", "b"}));
  EXPECT_EQ(hanging_paragraph("note: ", "one two three", 13), "note: one two\n      three\n");
}

TEST(Terminal, ShowsAStrongSweepAtAGlance) {
  Folder folder =
      strong({timed("Sequential", 64, 0.4), timed("Simd_8", 64, 0.02), timed("Cuda", 64, 0.1),
              timed("Sequential", 512, 2000), timed("Simd_8", 512, 8), timed("Cuda", 512, 2),
              timed("Simd_8", 4096, 900), timed("Cuda", 4096, 1)});
  folder.results.studies[Study::Strong].cases.back().valid = false;
  folder.results.skips = {{"MatrixMultiply", "Sequential", 4096, "too slow", "r1", "box"}};
  const std::string text = printed(folder.analyse());
  EXPECT_EQ(text.substr(0, text.find("Verdict")),
            "MatrixMultiply (fp32): median time by size\n"
            "Variant           64      512     4096  Speedup\n"
            "Sequential    400 µs   2.00 s  skipped    1.00×\n"
            "Simd_8       20.0 µs* 8.00 ms*  900 ms*    250×\n"
            "Cuda          100 µs* 2.00 ms* invalid   1,000×\n"
            "GPU speedup   0.200×    4.00×        -\n"
            "Winner           cpu      gpu        -\n"
            "* marks the best CPU and the best GPU variant. Speedup is over Sequential, at\n"
            "size 512.\n\n");
}

TEST(Terminal, FitsThirtyVariantsAtSeventeenSizesOnOneScreen) {
  const Folder folder = scripted::everything();
  EXPECT_LE(widest_line(all_text(folder, {})), 80U);
  EXPECT_LE(widest_line(all_text(folder, {.width = 50})), 50U);
  EXPECT_TRUE(reads(printed(folder, {.width = 64}), "4 of 17 sizes"));

  const std::string text = printed(folder, {}, Study::Strong);
  const std::size_t start = text.find("MatrixMultiply on box: median time");
  const std::string first_table = text.substr(start, text.find("\n\n", start) - start);
  EXPECT_LE(occurrences(first_table, "\n"), 24U);
  EXPECT_TRUE(reads(first_table, "of 31 variants and 6 of 17 sizes"));
  for (const char* family : {"Sequential", "Parallel_", "Simd_", "Blas_", "Mpi_", "CudaTuned"}) {
    EXPECT_TRUE(reads(first_table, family));
  }
}

TEST(Terminal, HasATableForEachStudyAndPrintsOnlyTheOneAskedFor) {
  const Folder folder = scripted::everything();
  const std::vector<std::pair<Study, std::string>> signs{
      {Study::Strong, "GPU speedup"},        {Study::Weak, "Gustafson speedup"},
      {Study::Granularity, "Cuda, 4096"},    {Study::Strong, "320 Simd_8"},
      {Study::Limits, "Fp32 8 threads 800"}, {Study::Batch, "round-robin 1 40 1,000"}};
  for (const auto& asked : signs) {
    const std::string text = printed(folder, {}, asked.first);
    for (const auto& [study, sign] : signs) {
      EXPECT_EQ(static_cast<bool>(reads(text, sign)), study == asked.first) << sign << '\n' << text;
    }
  }
}

TEST(Terminal, ColoursOnlyWhenAsked) {
  const Folder folder = scripted::everything();
  const std::string plain = all_text(folder, {});
  std::string coloured = all_text(folder, {.colour = true});
  EXPECT_EQ(occurrences(plain, "\x1b"), 0U);
  EXPECT_GT(occurrences(coloured, "\x1b[32m"), 0U);
  EXPECT_EQ(occurrences(coloured, "\n"), occurrences(plain, "\n"));
}

TEST(Terminal, LetsNoControlCodeOrLongNameBreakTheLayout) {
  const std::string text = all_text(
      scripted::everything("\x1b]0;title\a\r\n", "\x1b[2J\xc2\x9b" + std::string(9000, 'x')), {});
  EXPECT_EQ(std::count_if(text.begin(), text.end(),
                          [](unsigned char byte) { return byte < ' ' && byte != '\n'; }),
            0);
  EXPECT_EQ(occurrences(text, "\xc2\x9b"), 0U);
  EXPECT_TRUE(reads(text, "\\x1b]0;title"));
  EXPECT_LE(widest_line(text), 80U);
}

TEST(Terminal, PrintsAWideTableWholeInBlocks) {
  const Folder folder = strong({timed("Sequential", 64, 4)});
  for (const Table& table : tables(folder.analysis)) {
    const std::string text = table_text(table, {});
    EXPECT_LE(widest_line(text), 80U) << text;
    for (const std::string& column : table.columns()) {
      EXPECT_TRUE(reads(text, column));
    }
  }
}

TEST(Terminal, EndsAComparisonWithItsWorstCases) {
  const Folder base = strong({timed("Simd_8", 1, 10), timed("Simd_8", 2, 10),
                              timed("Simd_8", 3, 10), timed("Simd_8", 4, 10)});
  const Folder head =
      strong({timed("Simd_8", 1, 12), timed("Simd_8", 2, 10), timed("Simd_8", 3, 5)});
  const std::string text = comparison_text(base, head);
  EXPECT_TRUE(reads(text, "Simd_8 3 10.0 ms 5.00 ms -50.0% -50.6% to -49.4% faster"));
  EXPECT_TRUE(reads(
      text,
      "Regression in 2 of 4 cases, at a threshold of 5%: 1 slower, 1 vanished, 1 faster, 1 same."));
  EXPECT_TRUE(reads(text, "- MatrixMultiply Simd_8 at size 1: slower, +20.0%"));
  EXPECT_TRUE(reads(comparison_text(base, base), "No regression"));
}

TEST(Terminal, SaysNothingOfNothing) { EXPECT_EQ(printed({}), ""); }

}  // namespace
}  // namespace gpubench::reporting
