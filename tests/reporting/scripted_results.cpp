#include "tests/reporting/scripted_results.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "reporting/content/content.hpp"
#include "reporting/store/records/infer_facts.hpp"

namespace gpubench::reporting::scripted {
namespace {

using scaling::CaseSamples;
using scaling::DeviceType;
using scaling::Study;

constexpr auto card = "Model G";

double flops(std::int64_t size) { return 2 * std::pow(static_cast<double>(size), 3); }

// Amdahl's law, plus a price for waking each thread.
CaseSamples on_cpu(const std::string& family, int threads, std::int64_t size, double gflops) {
  const double alone_ms = flops(size) / gflops / 1e6;
  return timed(fmt::format("{}_{}", family, threads), size,
               alone_ms * (0.04 + 0.96 / std::min(threads, 8)) + 0.002 * (threads - 1));
}

CaseSamples on_gpu(const std::string& variant, std::int64_t size, double gflops) {
  const double compute_ms = 0.005 + flops(size) / gflops / 1e6;
  const double copy_ms = 0.01 + 4e-7 * static_cast<double>(size * size);
  return with_phases(timed(variant, size, 0.06 + 3 * copy_ms + compute_ms), 0.05, 2 * copy_ms,
                     compute_ms, copy_ms);
}

CaseSamples on_ranks(int ranks, std::int64_t size) {
  CaseSamples measured = on_cpu("Mpi", ranks, size, 70);
  measured.phases.comm_ms = {measured.times_ms[0] * (ranks - 1) * 20 /
                             static_cast<double>(size + 99)};
  return measured;
}

std::vector<CaseSamples> strong_cases(const std::string& variant) {
  std::vector<CaseSamples> cases;
  for (const std::int64_t size :
       {32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096, 8192}) {
    cases.push_back(timed("Sequential", size, flops(size) / 2e6));
    cases.push_back(timed(variant, size, flops(size) / 9e6));
    for (const int threads : {1, 2, 4, 6, 8, 12}) {
      cases.push_back(on_cpu("Parallel", threads, size, 1.9));
      cases.push_back(on_cpu("Simd", threads, size, 90));
      cases.push_back(on_cpu("SimdPortable", threads, size, 20));
    }
    for (const int workers : {1, 2, 4}) {
      cases.push_back(on_cpu("Blas", workers, size, 80));
      cases.push_back(on_gpu(fmt::format("MultiCudaNoP2p_{}", workers), size, 2.6e4 * workers));
      cases.push_back(on_ranks(workers, size));
    }
    cases.push_back(on_gpu("Cuda", size, 3e3));
    cases.push_back(on_gpu("CudaTuned", size, 3e4));
  }
  cases[2].valid = false;
  cases[3].times_ms[9] *= 3;
  return cases;
}

void add_weak_studies(scaling::Results& results) {
  for (const int workers : {1, 2, 4, 8}) {
    const std::int64_t size = std::llround(256 * std::cbrt(workers));
    for (CaseSamples measured :
         {timed("Sequential", size, flops(size) / 2e6), on_cpu("Parallel", workers, size, 1.9),
          on_cpu("Simd", workers, size, 90), on_ranks(workers, size), on_gpu("Cuda", size, 3e3)}) {
      measured.base_size = 256;
      measured.workers = workers;
      results.studies[Study::Weak].cases.push_back(measured);
    }
  }
}

void add_batches(scaling::Results& results, const std::string& second_policy) {
  for (const std::string& policy : {std::string("round-robin"), second_policy}) {
    const int period = policy == second_policy ? 5 : 2;
    for (int job = 0; job < 40; ++job) {
      results.batch_jobs.push_back({.task = "MatrixMultiply",
                                    .variant = "CudaTuned",
                                    .size = 256,
                                    .job = job,
                                    .policy = policy,
                                    .device_index = job % period == 0 ? 1 : 0,
                                    .wait_ms = 2.0 * job / period,
                                    .time_ms = 1,
                                    .valid = true,
                                    .run_id = "r1",
                                    .machine = results.runs[0].machine.name,
                                    .start_ms = 2.0 * job / period});
    }
  }
}

}  // namespace

CaseSamples timed(const std::string& variant, std::int64_t size, double ms) {
  const bool gpu = variant.find("Cuda") != std::string::npos;
  CaseSamples measured{.machine = "box",
                       .task = "MatrixMultiply",
                       .variant = variant,
                       .size = size,
                       .device_type = gpu ? DeviceType::Gpu : DeviceType::Cpu,
                       .device = gpu ? card : "Model C",
                       .run_id = "r1"};
  for (const double factor : {0.99, 0.995, 0.998, 0.999, 1.0, 1.0, 1.001, 1.002, 1.005, 1.01}) {
    measured.times_ms.push_back(ms * factor);
  }
  return measured;
}

CaseSamples with_phases(CaseSamples measured, double alloc_ms, double upload_ms, double compute_ms,
                        double download_ms) {
  measured.phases = {{alloc_ms}, {upload_ms}, {compute_ms}, {download_ms}};
  return measured;
}

Folder& Folder::analyse() {
  Guesses guesses;
  for (auto& [study, file] : results.studies) {
    file.tasks =
        infer_facts(file.cases, file.settings[scaling::Origin::Sweep], results.runs, {}, guesses);
  }
  for (scaling::Skip& skip : results.skips) {
    infer_facts(skip);
  }
  for (scaling::RunRecord& run : results.runs) {
    infer_facts(run);
  }
  analysis = scaling::analyse(results);
  return *this;
}

Folder strong(std::vector<CaseSamples> cases) {
  Folder folder;
  folder.results.studies[Study::Strong].cases = std::move(cases);
  folder.results.runs = {
      {.id = "r1",
       .time = "2030-01-02T03:04:05Z",
       .command_line = {"gpubench", "--preset", "node"},
       .machine = {.name = "box",
                   .cpu = {"Model C", 16, 8, 16, 8, 1, 32 << 10, 1 << 20, 32 << 20},
                   .memory_bytes = std::uint64_t{64} << 30,
                   .governor = "performance",
                   .load_average = 0.1,
                   .devices = {{.runtime = "CUDA", .name = card, .context_ms = 250}}},
       .build = {.version = "1.0.0", .compiler = "g++ 12", .build_type = "Release"},
       .finished = true}};
  folder.analyse();
  return folder;
}

Folder everything(const std::string& machine, const std::string& variant) {
  Folder folder = strong(strong_cases(variant));
  scaling::Results& results = folder.results;
  folder.run().machine.name = machine;
  folder.run().machine.devices.push_back({.index = 1, .runtime = "OpenCL", .name = variant});
  folder.run().case_notes = {
      {"MatrixMultiply", "CudaTuned", 8192, 190, {{.throttle_reasons = {"thermal"}}}}};
  add_weak_studies(results);
  add_batches(results, variant);
  for (const std::int64_t size : {256, 1024, 4096}) {
    for (const int ept : {64, 32, 16, 8, 4, 2, 1}) {
      results.studies[Study::Granularity].cases.push_back(
          on_gpu(fmt::format("Cuda_Ept{}", ept), size, 3e3 / (1 + std::abs(std::log2(ept) - 2))));
    }
  }
  for (const std::int64_t size : {290, 320, 350}) {
    results.studies[Study::Strong].cases.emplace_back(on_cpu("Simd", 8, size, 90)).origin =
        scaling::Origin::Search;
    results.studies[Study::Strong].cases.emplace_back(on_gpu("CudaTuned", size, 3e4)).origin =
        scaling::Origin::Search;
  }
  for (auto& [study, file] : results.studies) {
    for (CaseSamples& measured : file.cases) {
      measured.machine = machine;
    }
  }
  for (const std::int64_t size : {64, 256, 1024}) {
    results.studies[Study::Strong].cases.push_back(on_cpu("Simd", 4, size, 50));
    results.studies[Study::Strong].cases.back().machine = "laptop";
  }
  results.limits = {
      {DeviceType::Cpu, "Model C", "Fp32", "8 threads", 800, "GFLOP/s", "r1", machine},
      {DeviceType::Gpu, card, "Fp32", variant, 4e4, "GFLOP/s", "r1", machine}};
  results.skips = {{"MatrixMultiply", "Sequential", 16384, variant, "r1", machine}};
  folder.analyse();
  return folder;
}

std::string printed(const Folder& folder, const Terminal& terminal, std::optional<Study> only) {
  const Document document = document_of(folder.results, folder.analysis);
  return terminal_text(only ? document.about({*only}) : document, terminal);
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

testing::AssertionResult reads(std::string_view text, std::string_view part) {
  std::string flowed;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    flowed += word + ' ';
  }
  return testing::AssertionResult(flowed.find(part) != std::string::npos) << text.substr(0, 6000);
}

}  // namespace gpubench::reporting::scripted
