// --import of CSV files, and how variants become tasks.

#include "tests/reporting/import_support.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using scaling::Sample;
using Names = std::set<std::string>;

const std::string clean_table = "N,cpu_ms,gpu_ms\n100,1.5,6\n1000,300,20.25\n10000,,250\n";
const Medians clean_medians{{"sort cpu 100", 1.5},
                            {"sort gpu 100", 6},
                            {"sort cpu 1000", 300},
                            {"sort gpu 1000", 20.25},
                            {"sort gpu 10000", 250}};

Names variants_of(const std::string& headings, const ImportRequest& request = {}) {
  std::string row = "8";
  for (const char letter : "," + headings) {
    row += letter == ',' ? ",2" : "";
  }
  return distinct(imported("t.csv", "N," + headings + '\n' + row + '\n', request),
                  &Sample::variant);
}

/// The task of each variant, in a file that has no TaskName.
std::string tasks_of(const std::vector<std::string>& variants, const ImportRequest& request = {}) {
  std::string csv = "Variant,InputSize,TimeMs\n";
  for (const std::string& variant : variants) {
    csv += variant + ",8,1\n";
  }
  if (!import_error("file.csv", csv, request).empty()) {
    return "asked";
  }
  std::string tasks;
  for (const Sample& sample : imported("file.csv", csv, request).samples) {
    tasks += (tasks.empty() ? "" : " ") + sample.task;
  }
  return tasks;
}

TEST(WideTable, ReadsTheSameHoweverItIsSaved) {
  const std::vector<std::string> spellings{
      clean_table,
      clean_table.substr(0, clean_table.size() - 1),
      ("\xef\xbb\xbfSorting, May 2026;;;\r\n;;;\r\nN;cpu (ms);gpu (ms);Speedup\r\n"
       "100;1,5;6;0,25\r\n1000;300;20,25;14,8\r\n10000;;250;#DIV/0!\r\n;;;\r\n"),
      replaced(clean_table, ",", "\t"),
      "sep=|\n" + replaced(clean_table, ",", "|"),
      ",N,cpu_ms,gpu_ms\n0,100,1.5,6\n1,1000,300,20.25\n2,10000,,250\n",
      ("\"\",\"n\",\"cpu_ms\",\"gpu_ms\"\n\"1\",100,1.5,6\n\"2\",1000,300,20.25\n"
       "\"3\",1e+04,NA,250\n"),
      "\"n\" \"cpu_ms\" \"gpu_ms\"\n\"1\" 100 1.5 6\n\"2\" 1000 300 20.25\n\"3\" 1e+04 NA 250\n",
      ("       N  cpu_ms  gpu_ms\n0    100     1.5    6.00\n1   1000   300.0   20.25\n"
       "2  10000     NaN  250.00\n"),
      ("# n cpu_ms gpu_ms\n1.0e+02 1.5e+00 6.0e+00\n1.0e+03 3.0e+02 2.025e+01\n"
       "1.0e+04 nan 2.5e+02\n"),
      ("| N | cpu | gpu |\n|--:|--:|--:|\n| 100 | 1.5 ms | 6 ms |\n| 1000 | 0.3 s | **20.25 ms** "
       "|\n"
       "| 10000 | - | 250ms |\n"),
      ",,,\n,N,cpu_ms,gpu_ms\n,100,1.5,6\n,1000,300,20.25\n,10000,N/A,250\n",
      ("size,gpu time [ms],cpu_time_ms,date\n"
       "100x100,6,1.5,today\n1000x1000,20.25,300\n10000x10000,250"),
      "run,N,cpu_ms,gpu_ms\n1,100,1,6\n2,100,2,6\n1,1000,300,20.25\n1,10000,,250\n",
      clean_table + clean_table};
  for (const std::string& spelling : spellings) {
    ASSERT_EQ(import_error("sort.csv", spelling), "") << spelling;
    EXPECT_EQ(medians_of(imported("sort.csv", spelling)), clean_medians) << spelling;
  }
  const Timings timings = imported("sort.csv", spellings[2]);
  EXPECT_TRUE(says(notes_of(timings), "left out Speedup"));
  EXPECT_TRUE(says(notes_of(timings), "read as task sort (CPU: cpu; GPU: gpu)"));
  EXPECT_TRUE(timings.samples.at(0).valid);
  EXPECT_FALSE(timings.samples.at(0).validated);
}

TEST(LongTable, ReadsTheSameHoweverItIsSaved) {
  const std::string clean =
      "backend,n,time_ms\ncpu,100,1.5\ngpu,100,6\ncpu,1000,300\ngpu,1000,20.25\ngpu,10000,250\n";
  const std::vector<std::string> spellings{
      clean,
      replaced(clean, ",", "\t"),
      replaced(clean, ",", "  "),
      replaced(clean, ",", " | "),
      "\xef\xbb\xbf" + replaced(replaced(replaced(clean, ",", ";"), ".", ","), "\n", "\r\n"),
      replaced(clean, "backend", "where"),
      replaced(replaced(clean, "\n", ",ms\n"), "time_ms,ms", "time,unit"),
      (",backend,n,time_ms\n0,cpu,100.0,1.5\n1,gpu,100.0,6.0\n2,cpu,1000.0,300.0\n"
       "3,gpu,1000.0,20.25\n4,cpu,10000.0,\n5,gpu,10000.0,250.0\n"),
      ("\"backend\" \"n\" \"time_ms\"\n\"1\" \"cpu\" 100 1.5\n\"2\" \"gpu\" 100 6\n"
       "\"3\" \"cpu\" 1000 300\n\"4\" \"gpu\" 1000 20.25\n\"5\" \"gpu\" 1e+04 250\n")};
  for (const std::string& spelling : spellings) {
    ASSERT_EQ(import_error("sort.csv", spelling), "") << spelling;
    EXPECT_EQ(medians_of(imported("sort.csv", spelling)), clean_medians) << spelling;
  }
}

TEST(WideTable, TakesEachColumnsOwnUnitBeforeTheTypedOne) {
  const Medians medians = medians_of(imported(
      "t.csv", "n,a_s,b (µs),c [us],dNs,e in seconds,f time/ms,ms g,h\n2^10,2,2,2,2,2,2,2,2\n",
      {.task = "T", .unit_ms = 0.5, .sides = {{"a", "b", "c", "d", "e", "f"}, {"g", "h"}}}));
  EXPECT_EQ(medians, (Medians{{"T a 1024", 2e3},
                              {"T b 1024", 2e-3},
                              {"T c 1024", 2e-3},
                              {"T d 1024", 2e-6},
                              {"T e 1024", 2e3},
                              {"T f 1024", 2},
                              {"T g 1024", 2},
                              {"T h 1024", 1}}));
}

TEST(WideTable, LeavesOutWhatIsNoVariantsTime) {
  EXPECT_EQ(variants_of("cpu_ms,cpu_std_ms,cpu_min_ms,gpu_ms,GB/s,GFLOP/s,items_per_s,GFLOPS,"
                        "threads,cpu/gpu,gain %,gpu_memory",
                        {.unit_ms = 1}),
            (Names{"cpu", "gpu"}));
  EXPECT_EQ(variants_of("numpy_ms,CPU (OpenMP) (ms),cupy_ms,torch_cuda_ms"),
            (Names{"numpy", "CPU (OpenMP)", "cupy", "torch_cuda"}));
  EXPECT_EQ(distinct(imported("cuda.csv", "N,time_ms\n8,1\n"), &Sample::variant), Names{"Cuda"});
}

TEST(WideTable, TheGpusListAloneMakesTheOtherTimesTheCpusButNoCounter) {
  const ImportRequest request{.unit_ms = 1, .sides = {.gpu = {"new"}}};
  EXPECT_EQ(variants_of("old_ms,older_ms,new_ms", request), (Names{"old", "older", "new"}));
  EXPECT_EQ(variants_of("old,new", request), (Names{"old", "new"}));
  EXPECT_TRUE(says(import_error("t.csv", "N,lap,old,new\n8,1,50,9\n", request),
                   "whether the CPU has a time in lap and old"));
}

TEST(WideTable, AFailedRowIsTheGpusAndMayHaveNoTime) {
  const Timings timings =
      imported("t.csv", "N,cpu_ms,gpu_ms,status\n8,4,1,FAIL\n9,4,OOM,FAIL\n10,4,8,PASS\n");
  Names invalid;
  for (const Sample& row : timings.samples) {
    EXPECT_EQ(row.validated, row.variant == "gpu");
    if (!row.valid) {
      invalid.insert(row.variant + std::to_string(row.size));
    }
  }
  EXPECT_EQ(invalid, Names{"gpu8"});
  EXPECT_EQ(timings.samples.size(), 5U);
}

TEST(LongTable, ACountThatBothSidesShareOrThatIsOfThreadsIsLeftOut) {
  EXPECT_EQ(import_error("t.csv",
                         "device,N,laps,threads,time_s\n"
                         "cpu,8,100,4,9\ngpu,8,100,256,1\ncpu,9,10,4,9\ngpu,9,10,256,1\n"),
            "");
}

TEST(LongTable, TheListsThatAnswerOneQuestionDoNotHideACount) {
  const std::string csv = "impl,N,laps,time_s\nold,8,100,9\nnew,8,1,1\n";
  EXPECT_TRUE(says(import_error("t.csv", csv), "which side old and new ran on"));
  EXPECT_TRUE(says(import_error("t.csv", csv, {.sides = {{"old"}, {"new"}}}), "what laps is"));
}

TEST(WideTable, AnErrorIsLeftOutOnlyIfItIsSmall) {
  const std::string csv = "N,cpu_ms,gpu_ms,max_error\n7,1,,\n8,1,2,1.5e-6\n9,50,1,";
  EXPECT_EQ(import_error("t.csv", csv + "0.002\n"), "");
  for (const std::string error : {"nan\n", "inf\n", "812.5\n", "-0.5\n"}) {
    EXPECT_TRUE(says(import_error("t.csv", csv + error), "what max_error is"));
    EXPECT_EQ(import_error("t.csv", csv + error, {.columns = {{Role::Ignored, "max_error"}}}), "");
  }
  EXPECT_EQ(import_error("t.csv", "N,cpu_ms,cpu_err,gpu_ms,gpu_err\n8,9,0.5,3,0.5\n"), "");
  EXPECT_EQ(import_error("t.csv", "device,N,ms,error\ncpu,8,9,\ngpu,8,3,1.5e-6\n"), "");
}

TEST(WideTable, NamesTheCauseAndWhatMendsIt) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", ":1: the file is empty"},
      {"N,cpu,gpu\n8,1,2\n", "the unit of cpu and gpu"},
      {"8,1,2\n16,2,3\n", "found no table of times"},
      {"N,cpu_ms\n", "found no table of times"},
      {"cpu_ms,gpu_ms\n1,2\n", "the size, which no column has"},
      {",cpu_ms,gpu_ms\n0,1,2\n1,2,3\n", "which column is the size"},
      {"N,cpu,gpu\n,ms,ms\n8,1,2\n", "the header must be one row"},
      {"N,cpu,gpu\n,ms,us\n8,1,2\n", ":2: this row has only units"},
      {"N,cpu,gpu\nitems,ms,ms\n8,1,2\n", "two times have the heading ms"},
      {"N,cpu_img_per_s,gpu_img_per_s\n8,1,9\n", "turn rates into times"},
      {"N,cpu_ms_per_step,gpu_ms\n8,1,9\n", "the same amount of work"},
      {"N,cpu_min,gpu_s\n8,1,9\n", "whether cpu_min is a time"},
      {"N,cpu_ms,gpu_ms,cpu_laps,gpu_laps\n8,9,1,100,1\n", "what gpu_laps is: it differs"},
      {"device,N,laps,time_s\ncpu,8,100,9\ngpu,8,1,1\n", "what laps is: it differs"},
      {"N,cpu_ms,gpu_ms,notes\n8,1,2,\n9,2,1,out of memory\n", "what notes is"},
      {"N,speedup\n8,2\n", "which column has the times"},
      {clean_table + "Mean,100,92\n", ":5: N is \"Mean\", but each row needs a size"},
      {clean_table + "0,1,1\n", ":5: N is \"0\""},
      {clean_table + "1K,1,1\n", "1K may be 1000 or 1024"},
      {clean_table + "20000,0,1\n", ":5: cpu_ms is \"0\", which is not a positive time"},
      {clean_table + "20000,slow,1\n", ":5: cpu_ms is \"slow\""},
      {clean_table + "20000,1,5,2,5\n", "decimal commas need semicolons"},
      {clean_table + "20000,\"1,5", ":5: a quote opens here"},
      {"N;cpu_ms\n1.000;2\n", "ambiguous"},
      {"N;cpu_ms\n8;950\n9;1.200\n", "1.200"},
      {"N,threads,cpu_ms\n8,1,4\n8,4,1\n", "what threads is"},
      {"N,Caf\xe9_ms\n8,1\n", "not UTF-8"},
      {"PK\x03\x04", "it is a workbook"},
      {"TaskName,Variant,InputSize,TimeMs,BaseSize\nSort,A,8,1,8\n", "not of strong scaling"}};
  for (const auto& [csv, message] : faults) {
    EXPECT_TRUE(says(import_error("t.csv", csv), message));
  }
  EXPECT_TRUE(says(import_error("t.csv", clean_table, {.sides = {.gpu = {"mine"}}}),
                   "the variants are cpu and gpu"));
  EXPECT_TRUE(says(import_error("t.csv", clean_table, {.columns = {{Role::Run, "lap"}}}),
                   "no such column; it has N, cpu_ms and gpu_ms"));
}

TEST(RawTable, NeedsOnlyVariantSizeAndTime) {
  const Timings timings =
      imported("any name.txt", "TimeMs;Variant;InputSize\n1,5;mine;8\n2,5;mine;8\n",
               {.task = "Fft", .machine = "box"});
  EXPECT_EQ(medians_of(timings), (Medians{{"Fft mine 8", 2}}));
  EXPECT_EQ(distinct(timings, &Sample::machine), Names{"box"});
  EXPECT_TRUE(timings.samples.at(0).valid);
  EXPECT_FALSE(timings.samples.at(0).validated);
}

TEST(RawTable, AColumnWinsOverAFlag) {
  const Timings timings =
      imported("t.csv", "TaskName,Variant,InputSize,TimeMs,IsValid,Machine\nSort,a,8,1,False,pc\n",
               {.task = "Fft", .machine = "box"});
  const Sample& row = timings.samples.at(0);
  EXPECT_EQ(row.task + ' ' + row.machine, "Sort pc");
  EXPECT_FALSE(row.valid);
  EXPECT_TRUE(row.validated);
  EXPECT_TRUE(says(notes_of(timings), "--task is not used"));
  EXPECT_TRUE(says(notes_of(timings), "--machine is not used"));
}

TEST(RawTable, TwoCardsUnderOneNameAreTwoVariants) {
  EXPECT_EQ(
      medians_of(imported(
          "t.csv", "TaskName,Variant,InputSize,TimeMs,Device\nT,Cuda,8,1,H100\nT,Cuda,8,3,T4\n")),
      (Medians{{"T Cuda (H100) 8", 1}, {"T Cuda (T4) 8", 3}}));
}

TEST(TaskNames, AFileIsOneTaskUnlessItsNamesPairUpAsSeveral) {
  EXPECT_EQ(tasks_of({"cpu_foo", "gpu_bar"}), "file file");
  EXPECT_EQ(tasks_of({"cpu_naive", "gpu_naive", "cpu_tiled", "gpu_tiled"}), "file file file file");
  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_SortOpenCL", "BM_RadixSortCuda"}), "Sort Sort Sort");
  EXPECT_EQ(tasks_of({"BM_StdSort", "BM_ThrustSort"}), "Sort Sort");
  EXPECT_EQ(tasks_of({"BM_QuickSortCpu", "BM_RadixSortCuda"}), "Sort Sort");
  EXPECT_EQ(tasks_of({"foo_cpu", "foo_gpu", "bar_cpu", "bar_gpu", "bar_fused_gpu"}),
            "foo foo bar bar bar");
  EXPECT_EQ(tasks_of({"BM_SumCpu<int>", "BM_SumGpu<int>", "BM_SumCpu<float>", "BM_SumGpu<float>"}),
            "Sum_int Sum_int Sum_float Sum_float");
}

TEST(TaskNames, ANameThatFitsNoPairIsAskedAbout) {
  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_SortCuda", "BM_FftCuda"}), "asked");
  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_SortCuda", "BM_FftCuda"}, {.task = "Mine"}), "asked");
  EXPECT_EQ(tasks_of({"BM_FooCpu", "BM_BarCuda"}, {.task = "Mine"}), "Mine Mine");
}

TEST(RawTable, WithOnlyAHeaderHasNoTimes) {
  EXPECT_TRUE(says(import_error("t.csv", six_columns), "it has no times"));
}

TEST(SeveralFiles, ShareATaskByTheirNamesButAMachineOnlyWhenTold) {
  const Scratch scratch;
  write_file(scratch / "sort_cpu.csv", "N,time_ms\n8,4\n");
  write_file(scratch / "Sort-GPU.csv", "N,time_ms\n8,1\n");
  const std::vector files{scratch / "sort_cpu.csv", scratch / "Sort-GPU.csv",
                          scratch / "sort_cpu.csv"};
  ResultsFolder(scratch / "apart").import_timings(read_timings(files, {}), Start::Replace);
  ResultsFolder(scratch / "pc")
      .import_timings(read_timings(files, {.machine = "pc"}), Start::Replace);
  const auto cases_in = [&](const char* folder) {
    Names cases;
    for (const scaling::CaseSamples& rows : strong_cases(scratch / folder)) {
      cases.insert(rows.machine + ' ' + rows.task + ' ' + rows.variant);
      EXPECT_EQ(rows.times_ms.size(), 1U);
    }
    return cases;
  };
  EXPECT_EQ(cases_in("apart"), (Names{"sort_cpu sort sort_cpu", "Sort-GPU sort Sort-GPU"}));
  EXPECT_EQ(cases_in("pc"), (Names{"pc sort sort_cpu", "pc sort Sort-GPU"}));
}

}  // namespace
}  // namespace gpubench::reporting
