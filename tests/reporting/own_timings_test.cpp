// What gpubench makes of files that do not state their facts, and the verdicts on them.

#include <fmt/format.h>

#include <sstream>

#include "reporting/content/content.hpp"
#include "reporting/store/merge.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/store/records/saved.hpp"
#include "reporting/store/verify.hpp"
#include "reporting/writers/latex.hpp"
#include "reporting/writers/markdown.hpp"
#include "reporting/writers/terminal.hpp"
#include "tests/reporting/saved_results.hpp"

namespace gpubench::reporting {
namespace {

using namespace made_up;
using scaling::DeviceType;
using scaling::Effort;

struct Timing {
  std::string variant;
  std::int64_t size = 0;
  double ms = 0;
  std::string more;  ///< Its fields in the further columns.
};

class OwnTimings : public testing::Test {
 protected:
  void write(const std::vector<Timing>& timings, const std::string& task = "Sort",
             const std::string& more_columns = "") {
    std::string csv =
        replaced(six_columns, "\n", more_columns.empty() ? "\n" : "," + more_columns + "\n");
    for (const Timing& row : timings) {
      csv += fmt::format("{},{},{},1,{},True{}{}\n", task, row.variant, row.size, row.ms,
                         more_columns.empty() ? "" : ",", row.more);
    }
    write_file(folder / "raw_results.csv", csv);
  }

  /// The verdict on one line.
  std::string verdict() {
    results = load(folder);
    analysis = scaling::analyse(results);
    std::string flowed;
    std::istringstream words(terminal_text(document_of(results, analysis), {}));
    for (std::string word; words >> word;) {
      flowed += word + ' ';
    }
    return flowed;
  }

  std::string verdict_on(const std::vector<Timing>& timings, const std::string& task = "Sort",
                         const std::string& more_columns = "") {
    write(timings, task, more_columns);
    return verdict();
  }

  scaling::CaseSamples case_of(const Timing& timing, const std::string& task = "Sort",
                               const std::string& more_columns = "") {
    write({timing}, task, more_columns);
    return strong_cases(folder).at(0);
  }

  Scratch scratch;
  fs::path folder = scratch / "results";
  scaling::Results results;
  scaling::Analysis analysis;
};

TEST(VariantNames, ShowASideOnlyByAWholeWordThatNothingContradicts) {
  for (const char* name :
       {"GPU", "cupy", "CuPy", "torch-gpu", "CUDA_naive", "CUDAnaive", "BM_SortCuda", "BMCuda",
        "sortCuBLAS", "cuFFT", "my OpenCL v2", "pyopencl", "hip", "rocm6", "RTX4090", "T4"}) {
    EXPECT_EQ(side_in(name), DeviceType::Gpu) << name;
  }
  for (const char* name : {"CPU", "mkl", "BM_SortSerial", "NumPy", "omp_t4"}) {
    EXPECT_EQ(side_in(name), DeviceType::Cpu) << name;
  }
  for (const char* name :
       {"OnChip", "shipping", "cubic", "barracuda", "OpenCL_cpu", "torch", "BM_CudaVsCpu", "HIPPO",
        "no-gpu", "cuda=false", "omp_target", "host", "CUDA_VISIBLE_DEVICES= run"}) {
    EXPECT_EQ(side_in(name), std::nullopt) << name;
  }
}

TEST(VariantNames, EndInACountOnlyIfItCanBeOne) {
  EXPECT_EQ(split_name("MultiCudaNoP2p_12").family, "MultiCudaNoP2p");
  EXPECT_EQ(split_name("versatile_12").count, 12);
  EXPECT_EQ(split_name("ILGPU_Cuda_Ept8").family, "ILGPU_Cuda");
  EXPECT_EQ(split_name("ILGPU_Cuda_Ept8").elements_per_thread, 8);
  for (const char* name :
       {"Sequential", "GPU_ComputeSharp", "A_", "_4", "A_0", "A_04", "A_-1", "A_Ept",
        "A_99999999999999999999", "Tile_32", "mm_block_64", "LoopUnroll_4", "BlockSize_16"}) {
    const NameParts parts = split_name(name);
    EXPECT_TRUE(parts.family == name && !parts.count && !parts.elements_per_thread) << name;
  }
}

TEST_F(OwnTimings, KnownNamesKeepSideAndCountAnywhereAndEffortOnlyAtHome) {
  const scaling::CaseSamples split = case_of({"MultiCudaTile128NoP2p_4", 8, 1});
  EXPECT_EQ(split.device_type, DeviceType::Gpu);
  EXPECT_EQ(split.facts, (scaling::VariantFacts{"MultiCudaTile128NoP2p", Effort::Unknown, {}, 4}));
  EXPECT_EQ(case_of({"SimdAvx512_4", 8, 1}, matmul).facts,
            (scaling::VariantFacts{"SimdAvx512", Effort::Tuned, 4}));
  EXPECT_EQ(case_of({"Mpi_1", 8, 1}, matmul).facts.ranks, 1);
  for (const char* name : {"Sequential", "Parallel_4", "ILGPU_Cuda", "GPU_ComputeSharp"}) {
    EXPECT_EQ(case_of({name, 8, 1}).facts.effort, Effort::Textbook) << name;
    EXPECT_TRUE(load(folder).notes.empty());
  }
  EXPECT_EQ(case_of({"GPU_cuBLAS", 8, 1}, matmul).facts.effort, Effort::Unknown);
  EXPECT_EQ(case_of({"GPU_cuBLAS", 8, 1}, matmul).problem.precision, std::nullopt);
}

TEST_F(OwnTimings, AColumnAlwaysWins) {
  const scaling::CaseSamples stated = case_of({"cuda_8", 8, 1, "cpu,Library,2,double,5e3"}, matmul,
                                              "DeviceType,Effort,Threads,Precision,Flops");
  EXPECT_EQ(stated.device_type, DeviceType::Cpu);
  EXPECT_EQ(stated.facts, (scaling::VariantFacts{"Cuda_8", Effort::Library, 2}));
  EXPECT_EQ(stated.problem.precision, scaling::Precision::Fp64);
  EXPECT_EQ(stated.problem.work, 5e3);
  EXPECT_TRUE(load(folder).notes.empty());

  const scaling::CaseSamples named =
      case_of({"simd_4", 8, 1, "simd_4,cpu"}, "Sort", "Family,DeviceType");
  EXPECT_EQ(named.variant, "simd_4");
  EXPECT_EQ(named.facts.threads, std::nullopt);
}

TEST_F(OwnTimings, RefusesFactsThatItCannotReadOrThatSplitACase) {
  const auto error = [&](const std::vector<Timing>& timings, const std::string& column) {
    return refusal([&] { verdict_on(timings, "Sort", column); });
  };
  EXPECT_TRUE(
      says(error({{"a", 8, 1, "fast"}}, "Effort"), ":2: Effort is \"fast\", which is none of"));
  EXPECT_TRUE(says(error({{"a", 8, 1, "int8"}}, "Precision"), ":2: Precision is \"int8\""));
  EXPECT_TRUE(says(error({{"a", 8, 1, "-1"}}, "BytesIn"), ":2: BytesIn is \"-1\""));
  EXPECT_TRUE(says(error({{"omp", 8, 4, "1"}, {"omp", 8, 1, "4"}}, "Threads"),
                   ":3: Sort omp at size 8 has rows that differ in Threads"));
  EXPECT_EQ(error({{"omp", 8, 4, "gpu"}, {"omp", 8, 1, "N/A"}}, "DeviceType"), "");
}

TEST_F(OwnTimings, KnowsTheGpuByItsName) {
  for (const std::string gpu : {"GPU", "cupy", "torch-gpu", "CUDA_naive"}) {
    EXPECT_TRUE(
        says(verdict_on({{"CPU", 100, 3}, {"CPU", 1000, 300}, {gpu, 100, 6}, {gpu, 1000, 20}}),
             "The GPU wins from size 1000: up to 15.0×"));
  }
}

TEST_F(OwnTimings, RemembersWhichVariantsAreGpusAndCarriesThatThroughAMerge) {
  write({{"cuda_baseline", 100, 30}, {"Warp", 100, 3}});
  const std::string raw = read_file(folder / "raw_results.csv");
  EXPECT_TRUE(says(refusal([&] { remember_sides(folder, {.gpu = {"Wrap"}}); }),
                   "the variants are Warp and cuda_baseline"));
  EXPECT_TRUE(says(verdict(), "The GPU never wins"));

  remember_sides(folder, {.gpu = {"warp"}});
  EXPECT_TRUE(says(verdict(), "The GPU wins at size 100"));
  EXPECT_TRUE(results.notes.empty());
  EXPECT_EQ(read_file(folder / "raw_results.csv"), raw);

  merge({folder}, scratch / "stated");
  folder = scratch / "stated";
  EXPECT_TRUE(says(verdict(), "The GPU wins at size 100"));
}

TEST_F(OwnTimings, NeverCallsAnUnknownKernelTextbook) {
  const std::string text = verdict_on({{"Naive", 1024, 900}, {"GPU_cuBLAS", 1024, 9}}, matmul);
  EXPECT_TRUE(says(text, "may flatter the GPU: gpubench cannot tell whether Naive is tuned"));
  EXPECT_FALSE(says(text, "flatters the CPU"));
  EXPECT_FALSE(says(text, "textbook"));
  EXPECT_FALSE(
      says(verdict_on({{"Blas_4", 1024, 90}, {"GPU_cuBLAS", 1024, 9}}, matmul), "flatter"));
}

TEST_F(OwnTimings, TakesNoTileForACount) {
  for (const std::string name : {"Tile_", "GPU_Tile_", "cuda_k_"}) {
    const std::string text =
        verdict_on({{name + "1", 8, 9}, {name + "8", 8, 4}, {name + "32", 8, 2}});
    EXPECT_TRUE(analysis.scaling.empty());
    EXPECT_TRUE(analysis.several_gpus.sizes.empty());
    EXPECT_FALSE(says(text, "thread"));
  }
  verdict_on({{"omp_1", 8, 9}, {"omp_4", 8, 3}});
  EXPECT_EQ(analysis.scaling.at(1).efficiency, 0.75);
  EXPECT_TRUE(says(results.notes.at(0), "ends omp_1 and omp_4 is taken for a count of threads"));
}

TEST_F(OwnTimings, NamesTheCpuVariantThatLacksTheSizeWhereTheGpuWins) {
  EXPECT_TRUE(says(verdict_on({{"mkl", 1024, 5},
                               {"serial", 1024, 400},
                               {"serial", 2048, 3000},
                               {"cublas", 1024, 9},
                               {"cublas", 2048, 60}}),
                   "mkl is the best CPU variant at size 1024, but has no result at 2048"));
}

TEST_F(OwnTimings, WarnsOfATimeThatFallsAsTheSizeGrows) {
  EXPECT_TRUE(says(
      verdict_on(
          {{"Sequential", 2000, 900}, {"Cuda", 500, 8}, {"Cuda", 1000, 30}, {"Cuda", 2000, 2}}),
      "The GPU's best time falls as the size grows: 30.0 ms at size 1000, but 2.00 ms at 2000"));
}

TEST_F(OwnTimings, WarnsOfATimeTooShortForTheTransfers) {
  const auto with_gpu = [&](double ms) {
    return verdict_on({{"Sequential", 1 << 25, 4.5}, {"Cuda", 1 << 25, ms}}, "VectorReduction");
  };
  EXPECT_TRUE(says(with_gpu(0.3), "probably leaves out transfers: it would need 447 GB/s"));
  EXPECT_FALSE(says(with_gpu(2.1), "leaves out transfers"));
}

TEST_F(OwnTimings, WarnsOfSidesThatDifferInPrecisionOrShareNoSize) {
  EXPECT_TRUE(
      says(verdict_on({{"numpy", 8, 9, "float64"}, {"cupy", 8, 1, "float32"}}, "Sort", "Precision"),
           "differ in precision: fp64 on the CPU and fp32 on the GPU"));
  EXPECT_TRUE(says(verdict_on({{"numpy", 1000, 9}, {"cupy", 1024, 1}}),
                   "share no size: the CPU has 1000, and the GPU 1024"));
}

TEST_F(OwnTimings, GivesEachGpuALineAndTheFileOneRow) {
  const std::string text =
      verdict_on({{"Sequential", 8, 60}, {"GPU_A100", 8, 2}, {"GPU_T4", 8, 20}});
  EXPECT_TRUE(says(text, "Sort GPU_A100 at 8 30.0×"));
  EXPECT_TRUE(says(text, "Sort GPU_T4 at 8 3.00×"));
  EXPECT_EQ(analysis.verdict.sizes.size(), 1U);
}

TEST_F(OwnTimings, JudgesOnePersonsCpuAgainstAnothersGpu) {
  const std::string text =
      verdict_on({{"numpy", 8, 60, "zoe"}, {"cupy", 8, 2, "bob"}}, "Sort", "Machine");
  EXPECT_TRUE(says(text, "Verdict: Sort, CPU of zoe against GPU of bob The GPU wins")) << text;
  EXPECT_EQ(text.rfind("Verdict"), text.find("Verdict"));
  recalc(folder);
  EXPECT_TRUE(read_file(folder / "verdict.csv").ends_with(",zoe,bob,N/A\n"));
  EXPECT_TRUE(verify(folder).faults.empty());
}

TEST_F(OwnTimings, LetsUnvalidatedRowsCompeteAndSaysSoInEveryOutput) {
  const std::string text = verdict_on(
      {{"a", 8, 60, "False"}, {"a", 16, 90, "False"}, {"gpu", 8, 2, "False"}}, "Sort", "Validated");
  EXPECT_TRUE(says(text, "The GPU wins"));
  EXPECT_TRUE(says(text, "The results were not validated"));
  EXPECT_EQ(text.find("validated"), text.rfind("validated"));
  EXPECT_TRUE(says(markdown(document_of(results, analysis)), "were not validated"));
  EXPECT_TRUE(says(latex_parts(document_of(results, analysis)).at(0).text, "were not validated"));
}

TEST_F(OwnTimings, ClaimsNeitherTransfersNorIntervals) {
  EXPECT_FALSE(says(verdict_on({{"a", 8, 60}, {"gpu", 8, 2}}), "a speedup of"));
  for (const Section& section : document_of(results, analysis).sections) {
    EXPECT_FALSE(says(section.introduction, "host memory"));
    EXPECT_FALSE(says(section.introduction, "interval"));
  }
}

TEST_F(OwnTimings, APrecisionIsInTheTablesButNotInTheNamesOfFiles) {
  verdict_on({{"Sequential", 8, 60}, {"Cuda", 8, 2}}, "CholeskySolve");
  recalc(folder);
  for (const char* name : {"summary.csv", "verdict.csv", "crossover_analysis.csv"}) {
    EXPECT_TRUE(read_file(folder / name).ends_with(",fp64\n")) << name;
  }
  const std::vector<LatexPart> parts = latex_parts(document_of(results, analysis));
  const auto table =
      std::ranges::find(parts, "table-choleskysolve-the-best-of-each-side", &LatexPart::name);
  ASSERT_NE(table, parts.end());
  EXPECT_TRUE(says(table->text, "CholeskySolve (fp64)"));
}

TEST_F(OwnTimings, ARunsRecordGivesAnyTaskItsThroughputAndTolerance) {
  const auto faults_with = [&](double tolerance) {
    scaling::RunRecord record = run_on();
    record.tasks["Stencil"] = {.throughput_unit = "Gpoint/s", .checksum_tolerance = tolerance};
    std::vector cpu = rows("loop", 8, 2, 1, "Stencil");
    cpu[0].problem.work = 6e6;
    std::vector gpu = rows("Cuda", 8, 1, 1, "Stencil");
    gpu[0].checksum = *cpu[0].checksum * 1.001;
    save_run(folder, {cpu, gpu}, record);
    return verify(folder).faults.size();
  };
  EXPECT_EQ(faults_with(scaling::default_checksum_tolerance), 1U);
  EXPECT_EQ(faults_with(scaling::tf32_checksum_tolerance), 0U);
  EXPECT_TRUE(says(read_file(folder / "summary.csv"), ",3.00000,Gpoint/s,"));
}

}  // namespace
}  // namespace gpubench::reporting
