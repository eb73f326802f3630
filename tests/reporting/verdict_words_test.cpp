#include <gtest/gtest.h>

#include <cstdlib>

#include "reporting/content/content.hpp"
#include "reporting/store/load.hpp"
#include "tests/reporting/scripted_results.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CaseSamples;
using scaling::Study;
using scripted::Folder;
using scripted::printed;
using scripted::reads;
using scripted::strong;
using scripted::timed;
using scripted::with_phases;

// The CPU takes 10 ms at sizes 1, 2, 3, ...
Folder against_ten_ms(const std::vector<double>& gpu_ms) {
  std::vector<CaseSamples> cases;
  std::int64_t size = 0;
  for (const double ms : gpu_ms) {
    cases.push_back(timed("Simd_8", ++size, 10));
    cases.push_back(timed("CudaTuned", size, ms));
  }
  return strong(cases);
}

Folder with_a_crossover() {
  return strong({timed("Sequential", 64, 40), timed("Simd_8", 64, 4),
                 with_phases(timed("CudaTuned", 64, 10), 1, 5, 2, 2), timed("Sequential", 128, 900),
                 timed("Simd_8", 128, 60), with_phases(timed("CudaTuned", 128, 20), 1, 8, 5, 4)});
}

TEST(VerdictWords, TellTheThesisResults) {
  const char* data = std::getenv("GPUBENCH_THESIS_DATA");
  if (data == nullptr) {
    GTEST_SKIP() << "GPUBENCH_THESIS_DATA is not set";
  }
  const std::string text = printed(Folder{load(data)}.analyse());
  const auto task = [&](const std::string& name) {
    const std::size_t start = text.find("Verdict: " + name);
    return text.substr(start, text.find("\n\n", start) - start);
  };
  EXPECT_TRUE(
      reads(task("MatrixMultiply"), "wins from size 256: up to 637× as fast as the best CPU"));
  EXPECT_TRUE(reads(text, "MatrixMultiply (fp32) Against the textbook loop from 256 6,534×"));
  EXPECT_TRUE(reads(task("GameOfLife"), "wins from size 64: up to 259× as fast as the best CPU"));
  EXPECT_TRUE(reads(text, "GameOfLife Against the textbook loop from 32 1,561×"));
  EXPECT_TRUE(reads(text, "! This flatters the GPU: no tuned CPU variant"));
  EXPECT_EQ(scripted::occurrences(text, "! This flatters"), 1U) << text;
}

TEST(VerdictWords, GiveTheCrossoverTheClaimThePhasesTheReuseAndTheCores) {
  const std::string text = printed(with_a_crossover());
  EXPECT_TRUE(
      reads(text, "The GPU wins from size 128: up to 3.00× as fast as the best CPU variant."));
  EXPECT_TRUE(reads(text, "CudaTuned on Model G takes 20.0 ms and Simd_8 takes 60.0 ms"));
  EXPECT_TRUE(reads(text, "textbook loop from 64 45.0×"));
  EXPECT_TRUE(reads(text, "Download Other MatrixMultiply 128 5.0% 40% 25% 20% 10%"));
  // 8 ms of overhead and 2 ms a use, against 4 ms a use: four uses only draw level.
  EXPECT_TRUE(reads(text, "At size 64 the trip pays if the data is used 5 times"));
  EXPECT_TRUE(reads(text, "CPU: Model C, 8 cores (16 CPUs). GPU: Model G."));
  EXPECT_FALSE(reads(text, "flatters"));
  EXPECT_FALSE(reads(text, "One GPU"));
}

TEST(VerdictWords, ShowTheColdCallAndTheShareOfTheLimits) {
  Folder folder = with_a_crossover();
  folder.run().case_notes = {{"MatrixMultiply", "CudaTuned", 128, 75}};
  folder.results.limits = {
      {scaling::DeviceType::Cpu, "Model C", "Fp32", "", 0.1, "GFLOP/s", "r1", "box"},
      {scaling::DeviceType::Gpu, "Model G", "Fp32", "", 1, "GFLOP/s", "r1", "box"}};
  const std::string text = printed(folder.analyse());
  EXPECT_TRUE(reads(text, "Starting the device MatrixMultiply 128 20.0 ms 75.0 ms 250 ms"));
  EXPECT_TRUE(reads(text, "Simd_8 128 0.0699 0.100 GFLOP/s 70%"));
  EXPECT_TRUE(reads(text, "CudaTuned 128 0.210 1.00 GFLOP/s 21%"));
  EXPECT_FALSE(reads(text, "cache"));

  folder.analysis.limit_shares.back().quantity = scaling::memory_limit;
  folder.analysis.limit_shares.back().percent = 300;
  EXPECT_TRUE(reads(printed(folder), "fits in a cache"));
}

TEST(VerdictWords, CallATieATie) {
  EXPECT_TRUE(
      reads(printed(against_ten_ms({20, 9.99})), "never wins up to size 2, but ties at size 2"));
  const std::string text = printed(against_ten_ms({20, 9.99, 5}));
  EXPECT_TRUE(reads(text, "The GPU is ahead from size 2 and clearly wins from 3"));
  EXPECT_TRUE(reads(text, "It is a tie at size 2."));
}

TEST(VerdictWords, NeverPromiseAWinThatDoesNotLast) {
  EXPECT_TRUE(reads(printed(against_ten_ms({40, 20})),
                    "never wins up to size 2: at best it is about 2× slower than"));
  EXPECT_TRUE(reads(printed(against_ten_ms({20, 5, 20})), "wins only at size 2, not at 3"));
  EXPECT_TRUE(reads(printed(against_ten_ms({5, 2})), "wins from size 1, the smallest compared"));
  EXPECT_TRUE(reads(printed(against_ten_ms({5})), "wins at size 1, the only one compared"));
}

TEST(VerdictWords, SayWhenNoReuseCanPay) {
  const Folder folder =
      strong({timed("Simd_8", 64, 4), with_phases(timed("CudaTuned", 64, 10), 1, 2, 6, 1)});
  EXPECT_TRUE(reads(printed(folder), "no reuse of the data pays"));
}

TEST(VerdictWords, NameTheVariantThatReusePaysWith) {
  const Folder folder =
      strong({timed("Simd_8", 64, 4), with_phases(timed("CudaTuned", 64, 10), 1, 2, 6, 1),
              with_phases(timed("CudaLibrary", 64, 11), 1, 8, 1, 1)});
  EXPECT_TRUE(reads(printed(folder), "is used 4 times on the device, with CudaLibrary."));
}

TEST(VerdictWords, GiveEachNamedCardALine) {
  CaseSamples other = timed("OpenCL", 64, 5);
  other.device_type = scaling::DeviceType::Gpu;
  other.device = "Model H";
  const std::string text = printed(
      strong({timed("Simd_8", 64, 10), timed("Cuda", 64, 4), timed("CudaTuned", 64, 2), other}));
  EXPECT_TRUE(reads(text, "Model G at 64 5.00× CudaTuned"));
  EXPECT_TRUE(reads(text, "Model H at 64 2.00× OpenCL"));
}

TEST(VerdictWords, GiveThePrecisionSlowFloat64AndBothErrorsUnderTf32) {
  const auto in = [](scaling::Precision cpu, scaling::Precision gpu) {
    std::vector cases{timed("Simd_8", 64, 10), timed("CudaLibrary", 64, 2)};
    cases[0].problem.precision = cpu;
    cases[0].max_error = 2.5e-6;
    cases[1].problem.precision = gpu;
    cases[1].max_error = 0.0125;
    Folder folder = strong(cases);
    folder.run().machine.devices[0].fp64_ratio = 1.0 / 64;
    return printed(folder);
  };
  using enum scaling::Precision;
  EXPECT_TRUE(reads(in(Fp64, Fp64), "Verdict: MatrixMultiply (fp64)"));
  EXPECT_TRUE(reads(in(Fp64, Fp64), "Model G has slow float64: 1/64 of its float32 speed"));
  EXPECT_FALSE(reads(in(Fp32, Fp32), "!"));
  EXPECT_TRUE(reads(in(Fp32, Tf32), "Verdict: MatrixMultiply (tf32)"));
  EXPECT_TRUE(reads(in(Fp32, Tf32),
                    "tf32 on the GPU. At size 64 their worst errors are 2.5e-06 and 0.013"));
}

TEST(VerdictWords, SayWhyTheCpuDidNotUseItsCores) {
  Folder folder =
      strong({timed("Blas_1", 64, 9), timed("Parallel_8", 64, 90), timed("CudaLibrary", 64, 1)});
  EXPECT_TRUE(
      reads(printed(folder), "no tuned or library variant ran on more than 1 of the 8 cores"));
  // As release 1 wrote them, with nothing but a sentence.
  folder.results.skips = {
      {"MatrixMultiply", "Blas_8", 64, "OpenBLAS runs at most 4 threads", "r1", "box"}};
  EXPECT_TRUE(reads(printed(folder.analyse()),
                    "behind Blas was limited to 1 thread, and the CPU has 8 cores"));
  folder.results.skips = {
      {"MatrixMultiply", "Blas_8", 64, "needs 9 bytes of host memory", "r1", "box"}};
  EXPECT_TRUE(reads(printed(folder.analyse()), "Blas_8 has no result at size 64 (needs 9 bytes"));
  folder.run().build.blas_library = "generic BLAS";
  EXPECT_TRUE(reads(printed(folder.analyse()), "does not know this BLAS (generic BLAS)"));
  EXPECT_TRUE(reads(printed(strong({timed("Simd_1", 64, 9)})),
                    "The CPU may be faster than this: no tuned"));
}

TEST(VerdictWords, KeepTheKernelsTrueShareWherePhasesOverlap) {
  const Folder folder =
      strong({timed("Simd_8", 64, 40), with_phases(timed("CudaTuned", 64, 10), 0, 6, 8, 2)});
  EXPECT_TRUE(reads(printed(folder), "64 0.0% 15% 80% 5.0% 0.0% * Copies overlap the kernels"));
}

TEST(VerdictWords, JudgeOneGpuAndSeveralApart) {
  const std::string text = printed(
      strong({timed("Simd_8", 1, 10), timed("CudaTuned", 1, 5), timed("MultiCuda_2", 1, 20),
              timed("Simd_8", 2, 80), timed("CudaTuned", 2, 20), timed("MultiCuda_2", 2, 10)}));
  EXPECT_TRUE(reads(text, "One GPU from 1 or less 4.00× CudaTuned"));
  EXPECT_TRUE(reads(text, "Several GPUs from 2 8.00× MultiCuda_2"));
}

TEST(VerdictWords, SayWhenOneSideIsFlattered) {
  EXPECT_TRUE(reads(printed(strong({timed("Parallel_8", 1, 9), timed("Cuda", 1, 1)})),
                    "flatters the GPU: no tuned CPU variant"));
  EXPECT_TRUE(reads(printed(strong({timed("Simd_8", 1, 9), timed("Cuda", 1, 1)})),
                    "flatters the CPU: only textbook GPU kernels"));
  Folder folder = strong({timed("Simd_1", 1, 9), timed("CudaTuned", 1, 1)});
  EXPECT_TRUE(reads(printed(folder), "more than 1 of the 8 cores. Add --threads 8."));
  folder.run().machine.cpu.usable_cpus = folder.run().machine.cpu.usable_cores = 1;
  EXPECT_TRUE(reads(printed(folder.analyse()), "the job was given 1 of 16 CPUs"));
}

TEST(VerdictWords, NameBothMachinesForImportedRows) {
  Folder folder = strong({timed("Simd_8", 64, 10)});
  CaseSamples& rented =
      folder.results.studies[Study::Strong].cases.emplace_back(timed("CudaTuned", 64, 2));
  rented.origin = scaling::Origin::GpuResults;
  rented.machine = "rented";
  folder.analyse();
  EXPECT_TRUE(reads(printed(folder), "CPU of box against GPU of rented The GPU wins at size 64"));
  EXPECT_TRUE(reads(printed(folder), "box against GPU of rented"));
}

TEST(VerdictWords, WithNoGpuGiveTheBestCpuVariantItsGainAndItsScaling) {
  const std::string text = printed(
      strong({timed("Sequential", 64, 120), timed("Simd_1", 64, 12), timed("Simd_4", 64, 4)}));
  EXPECT_TRUE(reads(text, "No GPU ran. The best CPU variant is Simd_4: 4.00 ms at size 64."));
  EXPECT_TRUE(reads(text, "Simd_4 is 30.0× as fast as the sequential textbook loop"));
  EXPECT_TRUE(reads(text, "Simd on 4 threads runs 3.00× as fast as on one at size 64: 75%"));
}

TEST(VerdictWords, WithNoCpuEndWithTheBestGpuVariant) {
  const std::string text = printed(strong({timed("Cuda", 64, 9), timed("CudaTuned", 64, 2)}));
  EXPECT_TRUE(reads(text, "The GPU's best, with no CPU to compare"));
  EXPECT_TRUE(reads(text, "CudaTuned 2.00 ms 64"));
  EXPECT_FALSE(reads(text, "no GPU to compare"));
}

TEST(VerdictWords, NeverCrownAnInvalidOrAnMpiCase) {
  CaseSamples wrong = timed("CudaTuned", 64, 1);
  wrong.valid = false;
  EXPECT_TRUE(reads(printed(strong({timed("Simd_8", 64, 9), timed("Mpi_8", 64, 2), wrong})),
                    "No GPU result can be compared. The best CPU variant is Simd_8"));
  EXPECT_TRUE(reads(printed(strong({wrong})), "no result is valid"));
  EXPECT_TRUE(reads(printed(strong({timed("Mpi_8", 64, 2)})), "No verdict: MPI"));
  EXPECT_TRUE(reads(printed(strong({timed("Cuda", 64, 2)})), "No CPU result can be compared"));
}

TEST(VerdictWords, SayHowMuchSlowerAGpuThatLosesIs) {
  for (const auto& [gpu_ms, words] : {std::pair(2437.0, "about 240× slower"),
                                      {123.0, "about 12× slower"},
                                      {14.0, "1.40× slower"},
                                      {65340.0, "about 6,500× slower"}}) {
    const std::string text = printed(against_ten_ms({gpu_ms}));
    EXPECT_TRUE(reads(text, std::string("at best it is ") + words));
    EXPECT_TRUE(reads(text, std::string("never, up to 1 ") + words));
    EXPECT_FALSE(reads(text, "a speedup of"));
  }
}

TEST(VerdictWords, NameTheHardwareOfEachMachineThatRecordsIt) {
  std::vector cases{timed("Simd_8", 1, 4), timed("Cuda", 1, 1), timed("Simd_8", 1, 5),
                    timed("Simd_8", 1, 6)};
  cases[2].machine = "laptop";
  cases[3].machine = "old";
  cases[2].device = "Model L";
  cases[2].run_id = cases[3].run_id = cases[3].device = "";
  EXPECT_TRUE(reads(printed(strong(cases)),
                    "worth it? box: Model C, 8 cores (16 CPUs); Model G. laptop: Model L. Task"));
}

TEST(VerdictWords, HaveAtMostThreeSupportingLines) {
  for (const Folder& folder : {scripted::everything(), with_a_crossover()}) {
    const Document document = document_of(folder.results, folder.analysis);
    EXPECT_EQ(std::get<VerdictBlock>(document.sections.at(0).blocks.at(0).content).lines.size(),
              3U);
  }
}

TEST(VerdictWords, PutComparedTasksFirstAndSayWhyTheOthersWereNot) {
  std::vector<CaseSamples> cases;
  const auto add = [&cases](const char* task, const char* variant, std::int64_t size,
                            bool valid = true) {
    CaseSamples& measured = cases.emplace_back(timed(variant, size, 1));
    measured.task = task;
    measured.valid = valid;
  };
  add("A", "Simd_8", 1);
  add("B", "Simd_8", 1);
  add("B", "Cuda", 1, false);
  add("C", "Simd_8", 1);
  add("C", "Cuda", 2);
  add("D", "Cuda", 1);
  add("Z", "Simd_8", 1);
  add("Z", "Cuda", 1);
  Folder folder = strong(cases);
  folder.results.skips = {{"A", "Cuda", 1, "it needs 9 GiB", "r1", "box"}};
  const std::string text = printed(folder.analyse());
  EXPECT_TRUE(reads(text, "At size Z tie never, up to 1 1.00× 1 The winner"));
  for (const char* why : {"no GPU variant ran: A.", "no GPU result is valid for a verdict: B.",
                          "the sides share no size: C.", "there is no valid CPU result: D."}) {
    EXPECT_TRUE(reads(text, std::string("- Not compared, since ") + why));
  }
  EXPECT_TRUE(reads(text, "Cuda has no result: it needs 9 GiB."));
  EXPECT_LT(text.find("Verdict: Z"), text.find("Verdict: A"));
}

TEST(RunCaveats, NameTheWorstCaseOfEachKind) {
  Folder folder = against_ten_ms({1, 1, 1});
  std::vector<CaseSamples>& cases = folder.results.studies[Study::Strong].cases;
  cases[0].times_ms[9] *= 2;
  cases[2].times_ms[9] *= 3;
  cases[1].valid = false;
  folder.run().case_notes = {
      {"MatrixMultiply", "CudaTuned", 3, 1, {{.throttle_reasons = {"thermal"}}}}};
  folder.results.skips = {{"MatrixMultiply", "Cuda", 4, "failed: out of memory", "r1", "box"},
                          {"MatrixMultiply", "Cuda", 5, "no driver", "r1", "box"}};
  const std::string text = printed(folder.analyse());
  EXPECT_TRUE(reads(text, "2 cases are noisy, such as MatrixMultiply Simd_8 at size 2"));
  EXPECT_TRUE(reads(text, "--target-error"));
  EXPECT_TRUE(reads(text, "1 case is invalid: MatrixMultiply CudaTuned at size 1"));
  EXPECT_TRUE(reads(text, "1 case is throttled: MatrixMultiply CudaTuned at size 3 (thermal)"));
  EXPECT_TRUE(reads(text, "1 case is missing: MatrixMultiply Cuda at size 4 (failed: out of"));
  EXPECT_EQ(printed(folder, {}, Study::Weak), "");
}

TEST(RunCaveats, SayWhatToDoAboutTheMachineAndTheBuild) {
  Folder folder = with_a_crossover();
  folder.run().build.build_type = "Debug";
  folder.run().machine.load_average = 6;
  folder.run().machine.governor = "powersave";
  folder.run().machine.wsl = true;
  for (const char* advice :
       {"Use the release build", "load 6.0 on 16 CPUs", "-g performance", "--physical-cores"}) {
    EXPECT_TRUE(reads(printed(folder), advice));
  }
  folder.run().physical_cores = 8;
  EXPECT_FALSE(reads(printed(folder), "WSL"));
}

}  // namespace
}  // namespace gpubench::reporting
