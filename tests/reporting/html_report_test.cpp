#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>

#include "reporting/content/content.hpp"
#include "reporting/writers/html.hpp"
#include "tests/reporting/saved_results.hpp"
#include "tests/reporting/scripted_results.hpp"

namespace gpubench::reporting {
namespace {

using scripted::Folder;
using scripted::occurrences;
using scripted::reads;
using scripted::strong;
using scripted::timed;

std::string page_of(const Folder& folder) {
  return report_html(document_of(folder.results, folder.analysis));
}

std::vector<std::string> section_titles(const Folder& folder) {
  std::vector<std::string> titles;
  for (const Section& section : document_of(folder.results, folder.analysis).sections) {
    titles.push_back(section.title);
  }
  return titles;
}

std::map<std::string, Figure> figures_of(const Folder& folder) {
  std::map<std::string, Figure> figures;
  for (const Section& section : document_of(folder.results, folder.analysis).sections) {
    for (const Block& block : section.blocks) {
      if (const auto* figure = std::get_if<Figure>(&block.content)) {
        figures[figure->title] = *figure;
      }
    }
  }
  return figures;
}

TEST(Report, HasOnlySectionsWithData) {
  using Titles = std::vector<std::string>;
  EXPECT_EQ(section_titles(scripted::everything()),
            (Titles{"Verdict", "Machines compared", "Time and throughput", "Strong scaling",
                    "Weak scaling", "MPI communication", "GPU phases", "Granularity", "Limits",
                    "Batch", "Cases to check", "Tables", "Machine"}));
  EXPECT_EQ(section_titles(strong({timed("Sequential", 64, 1)})),
            (Titles{"Verdict", "Time and throughput", "Tables", "Machine"}));
  EXPECT_EQ(section_titles({}), Titles{});
}

TEST(Report, BeginsWithTheAnswerAndNamesTheCpuAndTheGpu) {
  const std::string page = page_of(strong({timed("Simd_8", 64, 4), timed("CudaTuned", 64, 1)}));
  EXPECT_TRUE(reads(page, "2 cases from box (Model C, 8 cores (16 CPUs); Model G), last run on"));
  EXPECT_TRUE(reads(page, "<main> <section id=\"answer\">"));
  EXPECT_TRUE(reads(page, "CPU: Model C, 8 cores (16 CPUs). GPU: Model G."));
}

TEST(Report, ShowsTheBestOfEachFamilyFirstAndKeepsEachVariantsLook) {
  const auto figures = figures_of(scripted::everything());
  const Figure& time = figures.at("MatrixMultiply on box: time");
  std::vector<std::string> shown;
  std::map<std::string, std::string> looks;
  const auto look = [](const Style& style) {
    return fmt::format("{} {} {}", static_cast<int>(style.marker), static_cast<int>(style.dash),
                       style.colour);
  };
  for (const Series& series : time.series) {
    EXPECT_TRUE(looks.emplace(look(series.style), series.name).second) << series.name;
    if (!series.hidden) {
      shown.push_back(series.name);
    }
  }
  std::sort(shown.begin(), shown.end());
  EXPECT_EQ(shown, (std::vector<std::string>{"Blas_4", "Cuda", "CudaTuned", "Custom", "Mpi_4",
                                             "MultiCudaNoP2p_4", "Parallel_8", "Sequential",
                                             "SimdPortable_8", "Simd_8"}));
  for (const char* other :
       {"MatrixMultiply on box: throughput", "MatrixMultiply on laptop: time"}) {
    for (const Series& series : figures.at(other).series) {
      if (series.style.marker != Marker::none) {
        EXPECT_EQ(looks[look(series.style)], series.name);
      }
    }
  }
}

TEST(Report, AFamilyHasOneColourWhateverElseRan) {
  const auto colour_among = [](std::vector<scaling::CaseSamples> cases) {
    cases.push_back(timed("Simd_2", 64, 1));
    const Figure time = figures_of(strong(cases)).at("MatrixMultiply (fp32): time");
    return std::string(std::ranges::find(time.series, "Simd_2", &Series::name)->style.colour);
  };
  EXPECT_EQ(colour_among({}), colour_among({timed("Sequential", 64, 9), timed("Blas_2", 64, 2)}));
}

TEST(Report, AmdahlsChartSaysWhatWasClampedAndAssumed) {
  scripted::Folder folder =
      strong({timed("Sequential", 64, 12), timed("Parallel_1", 64, 6), timed("Parallel_6", 64, 1)});
  folder.results.runs.clear();
  folder.analysis = scaling::analyse(folder.results);
  const std::string note = figures_of(folder).at("MatrixMultiply (fp32): Amdahl's law").note;
  EXPECT_TRUE(reads(note, "p = 1.100, which is clamped to 1"));
  EXPECT_TRUE(reads(note, "Parallel_1 runs 2.00× as fast as Sequential"));
  EXPECT_TRUE(reads(note, "assumes 6"));
}

TEST(Report, WithNoChartLibraryItHasItsTablesAndSaysWhy) {
  const scripted::Folder folder = scripted::everything();
  const std::string html = report_html(document_of(folder.results, folder.analysis), "");
  EXPECT_TRUE(reads(html, "built without Chart.js"));
  EXPECT_TRUE(reads(html, "<table>"));
  EXPECT_FALSE(reads(html, "<canvas"));
}

TEST(Report, PlotsMediansWithIntervalsAndMarksTheCrossover) {
  scaling::CaseSamples wrong = timed("Cuda", 400, 0.1);
  wrong.valid = false;
  const auto figures = figures_of(strong({timed("Simd_8", 100, 1), timed("Cuda", 100, 4),
                                          timed("Simd_8", 200, 8), timed("Cuda", 200, 5), wrong}));
  const Figure& time = figures.at("MatrixMultiply (fp32): time");
  EXPECT_TRUE(time.x.log && time.y.log);
  ASSERT_EQ(time.marks.size(), 1U);
  EXPECT_EQ(time.marks[0].x, 200);
  ASSERT_EQ(time.series[1].points.size(), 2U);
  EXPECT_DOUBLE_EQ(time.series[1].points[0].low, 4 * 0.995);
  const Point rate = figures.at("MatrixMultiply (fp32): throughput").series[0].points[0];
  EXPECT_DOUBLE_EQ(rate.y, 2);
  EXPECT_DOUBLE_EQ(rate.high, 2 / 0.995);
}

TEST(Report, PlotsTheShareOfMpiCommunication) {
  scaling::CaseSamples two = timed("Mpi_2", 64, 8);
  two.phases.comm_ms = {2};
  const auto figures = figures_of(strong({timed("Mpi_1", 64, 12), two}));
  EXPECT_DOUBLE_EQ(
      figures.at("MatrixMultiply (fp32): communication, strong scaling").series[0].points.back().y,
      25);
  EXPECT_DOUBLE_EQ(figures.at("MatrixMultiply (fp32): speedup by ranks").series[0].points.back().y,
                   1.5);
}

TEST(Report, StaysSmallAndSaysWhatItLeavesOut) {
  // Whether the many cases are sizes, variants, tasks or machines.
  for (int spread = 0; spread < 4; ++spread) {
    std::vector<scaling::CaseSamples> cases;
    for (int i = 0; i < 4000; ++i) {
      scaling::CaseSamples& measured =
          cases.emplace_back(timed(i % 2 == 0 ? "Simd_1" : "Cuda", 1, 1 + i));
      const std::array<std::string*, 4> names{nullptr, &measured.variant, &measured.task,
                                              &measured.machine};
      if (names[spread] != nullptr) {
        *names[spread] += std::to_string(i / 2);
      } else {
        measured.size += i / 2;
      }
    }
    const std::string page = page_of(strong(cases));
    EXPECT_LT(page.size(), 2'000'000U) << spread;
    EXPECT_GT(occurrences(page, "Showing 1,500 of 4,000 rows; summary.csv has all"), 0U);
  }
}

// Runs after the page's own scripts, uses its controls, and writes what it saw into the title.
constexpr std::string_view probe = R"(<script>
addEventListener("load", () => {
  const hasInk = (canvas) => {
    const { left, top, width, height } = Chart.getChart(canvas).chartArea;
    const box = [left, top, width, height].map((length) => length * canvas.width / canvas.clientWidth);
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(...box).data.buffer);
    const colours = Chart.getChart(canvas).data.datasets.flatMap((set) => [set.borderColor, set.backgroundColor]);
    return colours.filter((colour) => colour !== "#fff").some((colour) =>
      pixels.includes(parseInt("ff" + colour.match(/\w\w/g).reverse().join(""), 16)));
  };
  const drawn = [...document.querySelectorAll(".plot canvas")].filter(hasInk).length;

  const figure = document.querySelector("#time-and-throughput figure");
  const lines = () => Chart.getChart(figure.querySelector(".plot canvas")).getVisibleDatasetCount();
  const atFirst = lines();
  figure.querySelector(".legend .link").click();
  let saved = "";
  HTMLAnchorElement.prototype.click = function () { saved = this.href.slice(0, 14); };
  figure.querySelector("figcaption button").click();

  const table = [...document.querySelectorAll("details")].find((one) => one.textContent.startsWith("summary.csv"));
  const heading = [...table.querySelectorAll("th")].find((one) => one.textContent === "MedianMs");
  heading.firstChild.click();
  const times = [...table.querySelectorAll("tbody tr")].map((row) => +row.cells[heading.cellIndex].textContent.replaceAll(",", ""));
  const sorted = times.every((time, i) => i === 0 || times[i - 1] <= time);

  document.title = [`drawn ${drawn}`, `lines ${atFirst} then ${lines()}`, `saved ${saved}`, `sorted ${sorted}`,
    `requests ${performance.getEntriesByType("resource").length}`, `images ${document.images.length}`,
    `overflow ${document.documentElement.scrollWidth > innerWidth}`,
    `as text ${figure.textContent.includes("<" + "/script><img src=x onerror=alert(1)>")}`].join("; ");
});
</script>)";

bool succeeds(const std::string& command) {
  return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor): our own text.
}

struct Visit {
  std::string title;
  std::string console;
};

// The browser resolves no host name, so neither it nor the page can reach a network.
Visit visit(const std::string& page) {
  const made_up::Scratch scratch;
  std::ofstream(scratch / "report.html") << page;
  const std::string command = fmt::format(
      "cd '{}' && timeout 120 chromium --headless {} --disable-gpu --no-first-run --disable-sync "
      "--disable-quic --disable-background-networking --disable-component-update --no-proxy-server "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=500,900 "
      "--enable-logging=stderr --dump-dom \"file://$PWD/report.html\" >dom 2>log; "
      "grep :CONSOLE log >console; grep -m1 '<title>' dom >title",
      scratch.path().string(), geteuid() == 0 ? "--no-sandbox" : "");
  EXPECT_TRUE(succeeds(command)) << made_up::read_file(scratch / "log");
  return {made_up::read_file(scratch / "title"), made_up::read_file(scratch / "console")};
}

class Browser : public testing::Test {
  void SetUp() override {
    if (!succeeds("command -v chromium >/dev/null")) {
      GTEST_SKIP() << "chromium is not installed";
    }
  }
};

TEST_F(Browser, DrawsEveryChartWithNoErrorAndShowsHostileNamesAsText) {
  const std::string attack(scripted::script_attack);
  const Folder folder = scripted::everything(attack, "<!--<script>\"\\" + attack);
  const std::string page = page_of(folder);
  const Visit seen = visit(page + std::string(probe));
  EXPECT_EQ(seen.console, "");
  EXPECT_TRUE(reads(seen.title, fmt::format("drawn {}; lines 10 then 31; saved data:image/png; "
                                            "sorted true; requests 0; images 0; overflow false; "
                                            "as text true",
                                            figures_of(folder).size())));
}

// Also shows that the test above would notice an error or an attempt to load something.
TEST_F(Browser, ThePagesPolicyBlocksAnyRequest) {
  const Visit seen = visit(page_of({}) + "<img src=beside.png><script>planted()</script>");
  EXPECT_TRUE(reads(seen.console, "Content Security Policy"));
  EXPECT_TRUE(reads(seen.console, "planted is not defined"));
}

}  // namespace
}  // namespace gpubench::reporting
