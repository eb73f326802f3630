#include <algorithm>
#include <locale>
#include <numeric>
#include <random>

#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "reporting/text/text.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using namespace std::string_literals;
using scaling::Sample;
using scaling::Study;

const std::string first_rows =
    "MatrixMultiply,Sequential,64,1,1.250,True\n"
    "MatrixMultiply,Sequential,64,2,0.5,True\n";
const std::string last_rows =
    "MatrixMultiply,Parallel_2,64,1,0.25,False\n"
    "MatrixMultiply,ILGPU_Cuda,64,1,0.125,True\n";
const std::string clean = six_columns + first_rows + last_rows;
const std::string bom(utf8_bom);

scaling::Results load_text(const std::string& csv) {
  const Scratch scratch;
  write_file(scratch / "raw_results.csv", csv);
  return load(scratch.path());
}

std::string derived_from(const std::string& csv) {
  const scaling::Results results = load_text(csv);
  const scaling::Analysis analysis = scaling::analyse(results);
  std::string all = std::to_string(results.notes.size());
  for (const Table& table : tables(analysis)) {
    all += to_csv(table);
  }
  return all;
}

std::string error_of(const std::string& csv) {
  return refusal([&] { static_cast<void>(load_text(csv)); });
}

std::string with_time(const std::string& time) { return replaced(clean, "0.5", time); }

TEST(RawReader, ReadsFilesAsPeopleSaveThem) {
  const std::string semicolons = replaced(clean, ",", ";");
  const std::string quoted = '"' + replaced(replaced(clean, ",", "\",\""), "\n", "\"\n\"") + '"';
  const std::vector<std::string> spellings{
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      bom + clean,
      bom + quoted,
      semicolons,
      replaced(semicolons, ".", ","),
      replaced(replaced(clean, ",", "\t"), ".", ","),
      replaced(clean, ",", "  , "),
      replaced(quoted, "\",\"", " \" , \" "),
      lower_case(clean),
      replaced(replaced(clean, "True", "TRUE"), "Parallel", "PARALLEL"),
      replaced(clean, "\n", ",\"a note,\nof two lines\"\n"),
      replaced(clean, "\n", ",,\n"),
      replaced(clean, "\n", "\n\n,,,,,\n \n"),
      replaced(clean, ",64,", ",64.0,"),
      with_time("5E-01"),
      clean.substr(0, clean.size() - 1),
      "Runs of the 5\" box; May\n\nby me,,\n" + clean,
      "sep=;\r\n" + semicolons,
      "sep=|\n" + replaced(clean, ",", "|"),
      six_columns + first_rows + bom + six_columns + last_rows,
      six_columns + first_rows + "IsValid,TimeMs,X,RunNumber,InputSize,Variant,TaskName\n" +
          "True,0.125,,1,64,ILGPU_Cuda,MatrixMultiply\nFalse,0.25,x,1,64,Parallel_2,"
          "MatrixMultiply"};
  const std::string expected = derived_from(clean);
  ASSERT_TRUE(says(expected, "MatrixMultiply,64,Sequential,0.875000,ILGPU_Cuda,0.125000,7.00000"));
  for (const std::string& spelling : spellings) {
    ASSERT_EQ(error_of(spelling), "") << spelling;
    EXPECT_EQ(derived_from(spelling), expected) << spelling;
  }
}

TEST(RawReader, ReadsValuesAsRWritesThem) {
  const std::string from_r =
      R"("","TaskName","Variant","InputSize","RunNumber","TimeMs","IsValid","ComputeMs","Iterations"
"1","Sort","A",1e+06,1,5e-04,1,NA,NaN
"2","Sort","B",1.25e+08,1,2,0,NaN,NA
)";
  const std::string plain =
      six_columns + "Sort,A,1000000,1,0.0005,True\nSort,B,125000000,1,2,False\n";
  EXPECT_EQ(derived_from(from_r), derived_from(plain));
  EXPECT_EQ(derived_from(replaced(replaced(from_r, ",", ";"), ".", ",")), derived_from(plain));

  const auto with_size = [](const std::string& size) { return replaced(clean, "64", size); };
  EXPECT_EQ(derived_from(with_size("1.048576000e+06")), derived_from(with_size("1048576")));
  EXPECT_EQ(derived_from(with_size("2.50E+06")), derived_from(with_size("2500000")));
  for (const char* rounded : {"1.05E+06", "1.04858e+06"}) {
    EXPECT_TRUE(says(error_of(with_size(rounded)), "may have been rounded"));
  }
  for (const char* wrong : {"1.25e+01", "1e+30", "NA", "1e"}) {
    EXPECT_TRUE(says(error_of(with_size(wrong)), ":2: InputSize"));
  }
}

TEST(RawReader, NamesTheLineAndTheCause) {
  const std::string semicolons = replaced(clean, ",", ";");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", ":1: the file is empty"},
      {six_columns, ":2: the file has a header but no rows"},
      {"\xff\xfeT\0a\0s\0k\0"s, ":1: it is UTF-16"},
      {with_time("0\0.5"s), ":3: the line has a NUL"},
      {first_rows, ":1: found no header"},
      {"Title\n" + replaced(clean, "TimeMs", "Time"), ":2: the header has no column TimeMs"},
      {replaced(clean, "IsValid", "IsValid,timems"), ":1: the header has two columns named TimeMs"},
      {first_rows + six_columns + last_rows, ":1: a row of data is above the header"},
      {with_time("0"), ":3: TimeMs is \"0\", which is not a positive finite number"},
      {replaced(with_time("-1"), "\n", "\r\n"), ":3: TimeMs is \"-1\""},
      {with_time("nan"), ":3: TimeMs is \"nan\""},
      {with_time("1e999"), ":3: TimeMs is \"1e999\""},
      {with_time(""), ":3: TimeMs is \"\""},
      {with_time("5 ms\x1b"), R"(:3: TimeMs is "5 ms\x1b")"},
      {with_time("0,5"), ":3: the row has 7 fields and the header has 6 (decimal commas"},
      {with_time("\"1,234\""), ":3: TimeMs is \"1,234\""},
      {with_time("\"0.5"), ":3: a quote opens here"},
      {with_time("0\"5"), ":3: a quote is out of place"},
      {replaced(semicolons, "0.5", "0,5"), "\"1.250\" on line 2 is ambiguous"},
      {replaced(semicolons, "0.5", "1.234,5"), ":3: TimeMs is \"1.234,5\""},
      {replaced(semicolons, "64", "1.000"), ":2: InputSize is \"1.000\", which is ambiguous"},
      {replaced(clean, "64", "2.68E+08"), ":2: InputSize"},
      {replaced(clean, "64", "0"), ":2: InputSize"},
      {replaced(clean, "64", "99999999999999999999"), ":2: InputSize"},
      {replaced(clean, "False", "No"), ":4: IsValid is \"No\""},
      {replaced(clean, ",False", ""), ":4: the row has 5 fields"},
      {replaced(clean, "Parallel_2", ""), ":4: Variant is \"\""},
      {replaced(clean, "Parallel_2", "Caf\xe9"), R"(:4: Variant is "Caf\xe9", which is not UTF-8)"},
      {with_time(std::string(max_field_bytes + 1, '1')), ":3: a field is over the limit of 64 KiB"},
      {with_time(std::string(20000, ',')), ":3: the row is over the limit"}};
  for (const auto& [csv, message] : faults) {
    EXPECT_TRUE(says(error_of(csv), message));
  }
}

TEST(RawReader, RefusesAHugeFileUnread) {
  const Scratch scratch;
  write_file(scratch / "big.csv", clean);
  fs::resize_file(scratch / "big.csv", max_file_bytes + 1);
  EXPECT_TRUE(says(refusal([&] { static_cast<void>(load(scratch / "big.csv")); }), "1 GiB"));
  EXPECT_TRUE(says(refusal([&] { static_cast<void>(load(scratch.path())); }), "no such file"));
}

TEST(RawReader, CountsLinesAcrossItsBuffers) {
  std::string csv = six_columns;
  for (int row = 1; row <= 20000; ++row) {
    csv += "Sort,Quick,8," + std::to_string(row) + ",1,True\r\n";
  }
  EXPECT_EQ(load_text(csv).of(Study::Strong).cases.at(0).times_ms.size(), 20000U);
  EXPECT_TRUE(says(error_of(csv + "Sort,Quick,8,1,x,True\n"), ":20002: TimeMs"));
}

TEST(RawReader, NotesARowThatATypoMovedToAnotherCase) {
  const auto notes = load_text(replaced(clean, "Sequential,64,1", "Sequential.,64,1")).notes;
  EXPECT_TRUE(says(notes.at(0), "MatrixMultiply Sequential at size 64 has 1 of runs 1 to 2"));
}

TEST(RawReader, KnowsGpusByNameOnlyWithoutADeviceType) {
  const auto type_of = [](const std::string& header, const std::string& row) {
    return load_text(header + row).of(Study::Strong).cases.at(0).device_type;
  };
  const std::string typed = replaced(six_columns, "\n", ",DeviceType\n");
  EXPECT_EQ(type_of(six_columns, "T,GPU_Mine,1,1,1,True\n"), scaling::DeviceType::Gpu);
  EXPECT_EQ(type_of(six_columns, "T,CudaTuned,1,1,1,True\n"), scaling::DeviceType::Gpu);
  EXPECT_EQ(type_of(six_columns, "T,Mine,1,1,1,True\n"), scaling::DeviceType::Cpu);
  EXPECT_EQ(type_of(typed, "T,Mine,1,1,1,True,GPU\n"), scaling::DeviceType::Gpu);
  EXPECT_EQ(type_of(typed, "T,OpenCL,1,1,1,True,cpu\n"), scaling::DeviceType::Cpu);
}

TEST(RawReader, RefusesTwoDevicesUnderOneVariant) {
  const std::string csv = replaced(six_columns, "\n", ",Device,Machine\n") +
                          "T,Cuda,1,1,1,True,A100,a\nT,Cuda,2,1,1,True,H100,";
  EXPECT_TRUE(says(error_of(csv + "a\n"), ":3: Cuda on machine \"a\" would mix two devices"));
  EXPECT_EQ(error_of(csv + "b\n"), "");
}

std::string two_whole_cases() {
  const Scratch scratch;
  std::vector<Sample> second = rows("Cuda", 64, 2, 10);
  for (Sample& sample : second) {
    sample.device = "A \"quoted\", device";
  }
  save_run(scratch.path(), {rows("Sequential", 64, 1), second});
  return read_file(scratch / "raw_results.csv");
}

TEST(RawReader, LeavesOutALastCaseCutAtAnyByte) {
  const std::string csv = two_whole_cases();
  const Scratch scratch;
  write_file(scratch / "cut.csv", csv);
  const std::string run_id = load(scratch / "cut.csv").of(Study::Strong).cases.at(0).run_id;
  write_file(scratch / "run.json",
             R"({"format_version": 1, "runs": [{"finished": false, "id": ")" + run_id + "\"}]}");
  for (std::size_t size = csv.size() - 1; size > csv.find("MatrixMultiply,Cuda"); --size) {
    fs::resize_file(scratch / "cut.csv", size);
    const scaling::Results results = load(scratch / "cut.csv");
    const bool whole = size == csv.size() - 1;
    ASSERT_EQ(results.of(Study::Strong).cases.size(), whole ? 2U : 1U) << size;
    ASSERT_EQ(results.notes.empty(), whole) << size;
  }
}

TEST(RawReader, TakesNoShuffledOrThinnedCaseForAnUnfinishedOne) {
  const std::string csv = two_whole_cases();
  std::vector<std::string> lines;
  std::istringstream stream(csv);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line + '\n');
  }
  const auto joined = [&lines] { return std::accumulate(lines.begin(), lines.end(), ""s); };
  const std::vector<std::string> in_order = lines;
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 20; ++trial) {
    std::shuffle(lines.begin() + 1, lines.end(), random);
    ASSERT_EQ(derived_from(joined()), derived_from(csv));
  }
  lines = in_order;
  lines.erase(lines.end() - 4);
  const scaling::Results thinned = load_text(joined());
  EXPECT_EQ(thinned.of(Study::Strong).cases.at(1).times_ms.size(), 9U);
  EXPECT_TRUE(says(thinned.notes.at(0), "has only 9 of its 10 rows"));
}

std::string awkward_text(std::mt19937_64& random) {
  const std::vector<std::string> parts{"=", "+", "-",  "@",   "'", "\"", ",", ";",        "\t",
                                       " ", "a", "\n", "N/A", "1", "\r", "|", "\xc5\x99", bom};
  std::string text;
  for (std::size_t count = 1 + random() % 4; count > 0; --count) {
    text += parts[random() % parts.size()];
  }
  return text;
}

TEST(RawWriter, WhatIsWrittenReadsBackAndIsNoFormula) {
  std::mt19937_64 random(4);
  std::uniform_real_distribution<double> exponent(-12, 12);
  const SampleFields fields{.weak = true};
  std::vector<Sample> samples;
  for (std::int64_t index = 1; index <= 2000; ++index) {
    samples.push_back({.task = "Sort",
                       .variant = "V" + std::to_string(index),
                       .size = static_cast<std::int64_t>(random() >> 1 | 1),
                       .run_number = index,
                       .time_ms = std::pow(10.0, exponent(random)),
                       .valid = index % 2 == 0,
                       .checksum = -std::pow(10.0, exponent(random)),
                       .device = awkward_text(random),
                       .workers = index,
                       .machine = awkward_text(random),
                       .foreign = index % 3 == 0,
                       .source_file = awkward_text(random)});
    std::string field;
    append_field(field, samples.back().device);
    const std::string cell = field.substr(field.starts_with('"') ? 1 : 0);
    ASSERT_NE(cell.find_first_of("=+-@\t\r"), cell.find_first_not_of(" \n")) << field;
  }
  const Scratch scratch;
  write_file(scratch / "rows.csv", header_of(fields) + rows_of(fields, samples));
  RecordReader reader(scratch / "rows.csv", fields);
  for (Sample& written : samples) {
    const Sample* read = reader.next();
    ASSERT_NE(read, nullptr);
    ASSERT_NEAR(read->time_ms / written.time_ms, 1, 5e-6);
    ASSERT_NEAR(*read->checksum / *written.checksum, 1, 5e-12);
    written.time_ms = read->time_ms;
    written.checksum = read->checksum;
    ASSERT_TRUE(*read == written) << printable(written.device + " on " + written.machine);
  }
}

TEST(RawWriter, MendsTextThatNoReaderWouldTake) {
  const Scratch scratch;
  std::vector<Sample> samples = rows("Cuda", 8, 1, 1);
  samples[0].device = "a\0\xff"s + std::string(100000, 'x');
  samples[0].max_error = std::nan("");
  save_run(scratch.path(), {samples});
  EXPECT_TRUE(strong_cases(scratch.path()).at(0).device.starts_with("a\xef\xbf\xbd\xef\xbf\xbdx"));
}

TEST(RawWriter, ExtremeTimesPutNoInfOrNanAnywhere) {
  const std::string derived = lower_case(derived_from(
      six_columns +
      "MatrixMultiply,Sequential,1,1,1e308,True\nMatrixMultiply,Sequential,1,2,1.7e308,True\n" +
      "MatrixMultiply,Parallel_1,1,1,1e-308,True\nMatrixMultiply,Parallel_2,1,1,1e308,True\n" +
      "MatrixMultiply,GPU_A,1,1,1e-308,True\n"));
  EXPECT_FALSE(says(derived, "inf"));
  EXPECT_FALSE(says(derived, "nan"));
}

TEST(RawWriter, IgnoresTheLocale) {
  struct Commas : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const auto save = [] {
    const Scratch scratch;
    scaling::RunRecord record = run_on();
    record.id = record.time = "fixed";
    save_run(scratch.path(), {rows("Sequential", 4096, 1234.5)}, record);
    return snapshot(scratch.path());
  };
  const auto plain = save();
  const std::locale before = std::locale::global(std::locale(std::locale(), new Commas));
  const auto with_commas = save();
  std::locale::global(before);
  EXPECT_EQ(with_commas, plain);
}

TEST(Text, NumbersKeepFourDecimalsAndSixDigits) {
  EXPECT_EQ(format_number(1463460.10644), "1463460.1064");
  EXPECT_EQ(format_number(12.3456789), "12.3457");
  EXPECT_EQ(format_number(-1.23456789), "-1.23457");
  EXPECT_EQ(format_number(0.000123456789), "0.000123457");
  EXPECT_EQ(format_number(1.23456789e-17), "1.23457e-17");
  EXPECT_EQ(format_number(-0.0), "0.0000");
  EXPECT_EQ(format_number(HUGE_VAL), "N/A");
}

TEST(Text, PrintableHasNoControlCodes) {
  EXPECT_EQ(printable("a\x1b[2J\n\x7f \xc5\x99"), "a\\x1b[2J\\x0a\\x7f \xc5\x99");
  EXPECT_EQ(printable("\xc2\x9b \x9b \xc0\x9b \xe2\x80\xa8"), R"(\u009b \x9b \xc0\x9b \u2028)");
}

}  // namespace
}  // namespace gpubench::reporting
