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

/// Each task with its variants, of a file that has no TaskName.
std::string tasks_of(const std::vector<std::string>& variants, const ImportRequest& request = {}) {
  std::string csv = "Variant,InputSize,TimeMs\n";
  for (const std::string& variant : variants) {
    csv += variant + ",8,1\n";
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
      ",cpu_ms,gpu_ms\n100,1.5,6\n1000,300,20.25\n10000,-,250\n",
      ",,,\n,N,cpu_ms,gpu_ms\n,100,1.5,6\n,1000,300,20.25\n,10000,N/A,250\n",
      ("size,gpu time [ms],cpu_time_ms,notes\n"
       "100x100,6,1.5,warm\n1000x1000,20.25,300\n10000x10000,250"),
      "run,N,cpu_ms,gpu_ms\n1,100,1,6\n2,100,2,6\n1,1000,300,20.25\n1,10000,,250\n",
      clean_table + clean_table};
  for (const std::string& spelling : spellings) {
    ASSERT_EQ(import_error("sort.csv", spelling), "") << spelling;
    EXPECT_EQ(medians_of(imported("sort.csv", spelling)), clean_medians) << spelling;
  }
  const Timings timings = imported("sort.csv", spellings[2]);
  EXPECT_TRUE(says(notes_of(timings), "left out Speedup, which is no variant's time"));
  EXPECT_TRUE(says(notes_of(timings), "compete in one task: sort (cpu and gpu)"));
  EXPECT_TRUE(timings.samples.at(0).valid);
  EXPECT_FALSE(timings.samples.at(0).validated);
}

TEST(WideTable, TakesEachColumnsOwnUnitBeforeTheTypedOne) {
  const Medians medians = medians_of(imported(
      "t.csv", "n,a_s,b (µs),c [us],dNs,e in seconds,f time/ms,GPUs total\n2^10,2,2,2,2,2,2,2\n",
      {.task = "T", .unit_ms = 0.5}));
  EXPECT_EQ(medians, (Medians{{"T a 1024", 2e3},
                              {"T b 1024", 2e-3},
                              {"T c 1024", 2e-3},
                              {"T d 1024", 2e-6},
                              {"T e 1024", 2e3},
                              {"T f 1024", 2},
                              {"T GPUs total 1024", 1}}));
}

TEST(WideTable, LeavesOutWhatIsNoVariantsTime) {
  EXPECT_EQ(
      variants_of(
          "cpu_ms,cpu_std_ms,cpu_min_ms,gpu_ms,h2d_ms,gpu_transfer_ms,GB/s,GFLOP/s,items_per_s,"
          "GFLOPS,threads,cpu/gpu,gain %,max_error",
          {.unit_ms = 1}),
      (Names{"cpu", "gpu"}));
  EXPECT_EQ(
      variants_of("std_ms,gpu_with_transfer_ms,gpu_shared_memory_ms,C++ (ms),CPU (OpenMP) (ms)"),
      (Names{"std", "gpu_with_transfer", "gpu_shared_memory", "C++", "CPU (OpenMP)"}));
  EXPECT_EQ(distinct(imported("cuda.csv", "N,time_ms\n8,1\n"), &Sample::variant), Names{"Cuda"});
}

TEST(WideTable, NamesTheCauseAndWhatMendsIt) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", ":1: the file is empty"},
      {"N,cpu,gpu\n8,1,2\n", ":1: column \"cpu\" has no unit; give --unit"},
      {"8,1,2\n16,2,3\n", "found no table of times"},
      {"N,cpu_ms\n", "found no table of times"},
      {"cpu_ms,gpu_ms\n1,2\n", "put a column of sizes before it"},
      {"N,cpu,gpu\n,ms,ms\n8,1,2\n", "the header must be one row"},
      {"N,speedup\n8,2\n", "no usable times: left out speedup"},
      {clean_table + "Mean,100,92\n", ":5: N is \"Mean\", but each row must begin with its size"},
      {clean_table + "0,1,1\n", ":5: N is \"0\""},
      {clean_table + "20000,0,1\n", ":5: cpu_ms is \"0\", which is not a positive time"},
      {clean_table + "20000,OOM,1\n", ":5: cpu_ms is \"OOM\""},
      {clean_table + "20000,1,5,2,5\n", "decimal commas need semicolons"},
      {clean_table + "20000,\"1,5", ":5: a quote opens here"},
      {"N;cpu_ms\n1.000;2\n", "ambiguous"},
      {"N,device,time_ms\n8,cpu,1\n8,gpu,2\n",
       ":3: size 8 has several rows, which differ in device"},
      {"N,threads,cpu_ms\n8,1,4\n8,4,1\n", "differ in threads"},
      {"N,Caf\xe9_ms\n8,1\n", "not UTF-8"},
      {"TaskName,Variant,Size,TimeMs\nSort,A,8,1\n", ":1: the header has no column InputSize"},
      {"TaskName,Variant,InputSize,TimeMs,BaseSize\nSort,A,8,1,8\n", "not of strong scaling"}};
  for (const auto& [csv, message] : faults) {
    EXPECT_TRUE(says(import_error("t.csv", csv), message));
  }
  EXPECT_TRUE(says(import_error("t.csv", clean_table, {.gpu_variants = {"mine"}}),
                   "the variants are cpu and gpu"));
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

TEST(TaskNames, AFileIsOneTaskUnlessItsNamesShowSeveral) {
  EXPECT_EQ(tasks_of({"Naive", "GPU_cuBLAS", "mkl", "Tile_32"}), "file file file file");
  EXPECT_EQ(tasks_of({"cpu_foo", "gpu_bar"}), "file file");
  EXPECT_EQ(tasks_of({"cpu_naive", "gpu_naive", "cpu_tiled", "gpu_tiled"}), "file file file file");
  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_SortOpenCL", "BM_RadixSortCuda"}), "Sort Sort Sort");
  EXPECT_EQ(tasks_of({"BM_StdSort", "BM_ThrustSort"}), "Sort Sort");
  EXPECT_EQ(tasks_of({"BM_QuickSortCpu", "BM_RadixSortCuda"}), "sort sort");
  EXPECT_EQ(tasks_of({"BM_MatMulCpu", "BM_SgemmCuBLAS"}), "matmul matmul");

  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_FftCuda"}), "Sort Fft");
  EXPECT_EQ(tasks_of({"BM_FooCpu", "BM_BarCuda"}), "Foo Bar");
  EXPECT_EQ(tasks_of({"foo_cpu", "foo_gpu", "bar_cpu", "bar_gpu", "bar_fused_gpu"}),
            "foo foo bar bar bar");
  EXPECT_EQ(tasks_of({"BM_SumCpu<int>", "BM_SumGpu<int>", "BM_SumCpu<float>", "BM_SumGpu<float>"}),
            "Sum_int Sum_int Sum_float Sum_float");
}

TEST(TaskNames, TheTypedOneJoinsOnlyWhatCouldBeOneTask) {
  EXPECT_EQ(tasks_of({"BM_FooCpu", "BM_BarCuda"}, {.task = "Mine"}), "Mine Mine");
  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_FftCuda"}, {.task = "sort"}), "Sort Fft");
  EXPECT_EQ(tasks_of({"BM_SortCpu", "BM_SortCuda", "BM_FftCuda"}, {.task = "Mine"}),
            "Sort Sort Fft");
}

TEST(RawTable, WithOnlyAHeaderHasNoTimes) {
  EXPECT_TRUE(says(import_error("t.csv", six_columns), "it has no times"));
}

TEST(SeveralFiles, ShareATaskByTheirNamesButAMachineOnlyWhenTold) {
  const Scratch scratch;
  write_text(scratch / "sort_cpu.csv", "N,time_ms\n8,4\n");
  write_text(scratch / "Sort-GPU.csv", "N,time_ms\n8,1\n");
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
