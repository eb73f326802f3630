// Results that give rise to each kind of caveat, and the caveat's way to every output.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <set>

#include "reporting/content/content.hpp"
#include "reporting/writers/html.hpp"
#include "reporting/writers/latex.hpp"
#include "reporting/writers/markdown.hpp"
#include "tests/reporting/scripted_results.hpp"

namespace gpubench::reporting {
namespace {

namespace caveat = scaling::caveat;
using scaling::CaseSamples;
using scaling::Precision;
using scaling::Study;
using scripted::Folder;
using scripted::occurrences;
using scripted::printed;
using scripted::reads;
using scripted::strong;
using scripted::timed;

/// A fair comparison, which has no caveat until it is changed.
struct FairRun : Folder {
  FairRun() : Folder(strong({timed("Simd_8", 64, 40), timed("CudaTuned", 64, 20)})) {}

  std::vector<CaseSamples>& cases() { return results.studies[Study::Strong].cases; }
  CaseSamples& cpu() { return cases()[0]; }
  CaseSamples& gpu() { return cases()[1]; }
  scaling::CaseNote& note() {
    return run().case_notes.emplace_back(scaling::CaseNote{cpu().task, cpu().variant, 64});
  }
  void make_own_workload() { run().options[scaling::fingerprint_key(cpu().task)] = "abc"; }
  void ask_about_card() { results.what_if.cards = {scaling::built_in_cards().front()}; }

  /// The GPU's row comes from a second run, on another machine.
  scaling::RunRecord& rent_gpu() {
    results.runs.push_back(run());
    scaling::RunRecord& rented = results.runs.back();
    gpu().run_id = rented.id = "r2";
    gpu().machine = rented.machine.name = "rented";
    gpu().origin = rented.origin = scaling::Origin::GpuResults;
    return rented;
  }

  void copy_cases_to(std::string CaseSamples::* field, const std::string& name,
                     double slowdown = 1) {
    for (CaseSamples measured : {cpu(), gpu()}) {
      measured.*field = name;
      for (double& ms : measured.times_ms) {
        ms *= slowdown;
      }
      cases().push_back(measured);
    }
  }
};

struct Provocation {
  std::size_t kind;
  std::string words;  ///< With no character that any output escapes.
  std::function<void(FairRun&)> change;
};

template <typename Kind>
Provocation make(std::string words, std::function<void(FairRun&)> change) {
  return {scaling::Caveat(Kind{}).index(), std::move(words), std::move(change)};
}

std::vector<Provocation> about_fairness() {
  return {
      make<caveat::TextbookCpu>("no tuned CPU variant",
                                [](FairRun& f) { f.cpu() = timed("Parallel_8", 64, 40); }),
      make<caveat::TextbookGpu>("only textbook GPU kernels",
                                [](FairRun& f) { f.gpu() = timed("Cuda", 64, 20); }),
      make<caveat::PortableGpuLibrary>("best was CLBlast",
                                       [](FairRun& f) { f.gpu().facts.family = "OpenCLLibrary"; }),
      make<caveat::UnknownEffort>("whether mine is tuned",
                                  [](FairRun& f) { f.cpu() = timed("mine", 64, 40); }),
      make<caveat::PartOfMachine>("given 4 of 16 CPUs",
                                  [](FairRun& f) { f.run().machine.cpu.usable_cpus = 4; }),
      make<caveat::IdleCores>("more than 2 of the 8 cores",
                              [](FairRun& f) { f.cpu() = timed("Simd_2", 64, 40); }),
      make<caveat::LibraryLimit>("limited to 4 threads",
                                 [](FairRun& f) {
                                   f.cpu() = timed("Blas_4", 64, 40);
                                   f.run().build.blas_max_threads = 4;
                                 }),
      make<caveat::UnknownBlas>("does not know this BLAS",
                                [](FairRun& f) {
                                  f.cpu() = timed("Blas_8", 64, 40);
                                  f.run().build.blas_recognised = false;
                                }),
      make<caveat::SerialCpu>("no faster on 8 threads than on one",
                              [](FairRun& f) {
                                f.make_own_workload();
                                f.cases().push_back(timed("Simd_1", 64, 41));
                              }),
      make<caveat::MissingVariant>("has no result at 128",
                                   [](FairRun& f) {
                                     f.cases().insert(
                                         f.cases().end(),
                                         {timed("Blas_8", 128, 90), timed("CudaTuned", 128, 30)});
                                   }),
  };
}

std::vector<Provocation> about_timings() {
  return {
      make<caveat::FallingTime>("falls as the size grows",
                                [](FairRun& f) { f.cases().push_back(timed("Simd_8", 128, 1)); }),
      make<caveat::FlatGpuTime>("did not wait for the device",
                                [](FairRun& f) {
                                  f.cases().insert(f.cases().end(), {timed("Simd_8", 512, 5000),
                                                                     timed("CudaTuned", 512, 21)});
                                  f.gpu().foreign = f.cases().back().foreign = true;
                                }),
      make<caveat::NoTransfers>("probably leaves out transfers",
                                [](FairRun& f) {
                                  f.gpu().foreign = true;
                                  f.gpu().problem.bytes_in = 1e12;
                                }),
      make<caveat::UnlikePrecision>(
          "differ in precision", [](FairRun& f) { f.cpu().problem.precision = Precision::Fp64; }),
      make<caveat::UnlikeInput>("solved different problems",
                                [](FairRun& f) { f.gpu().problem.bytes_in = 8; }),
      make<caveat::NoCommonSize>("share no size", [](FairRun& f) { f.gpu().size = 128; }),
      make<caveat::UnpreparedGpu>("includes any upload of resident data",
                                  [](FairRun& f) { f.gpu().problem.resident_bytes = 1000; }),
      make<caveat::SlowFp64>("has slow float64",
                             [](FairRun& f) {
                               f.cpu().problem.precision = f.gpu().problem.precision =
                                   Precision::Fp64;
                               f.run().machine.devices[0].fp64_ratio = 1.0 / 64;
                             }),
      make<caveat::NotValidated>("CudaTuned were not validated",
                                 [](FairRun& f) { f.gpu().validated = false; }),
  };
}

std::vector<Provocation> about_own_code() {
  return {
      make<caveat::FaultyReference>(
          "the reference is all NaN",
          [](FairRun& f) { f.note().reference_fault = scaling::ReferenceFault::AllNan; }),
      make<caveat::UnseenGpu>("used a GPU, so its times count",
                              [](FairRun& f) { f.note().is_gpu_unseen = true; }),
      make<caveat::CompilesEachCall>("Compile once",
                                     [](FairRun& f) { f.note().compiles_each_call = true; }),
      make<caveat::LeftOut>("left out: CudaTuned (invalid at size 64)",
                            [](FairRun& f) {
                              f.make_own_workload();
                              f.gpu().valid = false;
                            }),
      make<caveat::FasterThanMemory>("faster than memory",
                                     [](FairRun& f) {
                                       f.make_own_workload();
                                       f.gpu().problem.bytes_in = 1e12;
                                     }),
      make<caveat::OtherGpuCode>("ran another version",
                                 [](FairRun& f) {
                                   f.make_own_workload();
                                   f.rent_gpu().options.begin()->second = "xyz";
                                 }),
  };
}

std::vector<Provocation> about_coverage() {
  return {
      make<caveat::UnsettledSearch>(
          "The budget ended the search",
          [](FairRun& f) { f.run().searched_tasks = f.run().unsettled_tasks = {f.cpu().task}; }),
      make<caveat::WinEndsEarly>("Only the CPU has results above size 64",
                                 [](FairRun& f) { f.cases().push_back(timed("Simd_8", 128, 90)); }),
      make<caveat::LooseCeiling>("Only the launch bounds",
                                 [](FairRun& f) {
                                   f.cases() = {timed("mine", 64, 40)};
                                   f.cpu().task = "Sort";
                                   f.ask_about_card();
                                 }),
      make<caveat::UntunedCeiling>("faster code would lower",
                                   [](FairRun& f) {
                                     f.cpu() = timed("Parallel_8", 64, 40);
                                     f.ask_about_card();
                                   }),
      make<caveat::NoEstimate>("There is no estimate: 12",
                               [](FairRun& f) {
                                 f.cpu().problem.counts = f.gpu().problem.counts = {
                                     .basis = scaling::Basis::Traced, .modelled_share = 0.125};
                                 f.ask_about_card();
                               }),
      make<caveat::PartlyDeclared>("the data counts as read once",
                                   [](FairRun& f) {
                                     f.cpu().problem.counts = f.gpu().problem.counts = {
                                         .basis = scaling::Basis::Declared};
                                     f.ask_about_card();
                                   }),
      make<caveat::ExceedsCardMemory>("does not fit in the card: from size 64",
                                      [](FairRun& f) {
                                        f.cpu().problem.bytes_in = 1e12;
                                        f.ask_about_card();
                                      }),
      make<caveat::NoGpuRan>("No GPU ran: no driver",
                             [](FairRun& f) {
                               f.results.skips = {
                                   {f.gpu().task, "Cuda", 64, "no driver", "r1", "box"}};
                               f.cases().pop_back();
                             }),
      make<caveat::NoCeilings>("There are no ceilings",
                               [](FairRun& f) {
                                 f.cpu().valid = false;
                                 f.ask_about_card();
                               }),
      make<scaling::ExcludedRows>("The verdict leaves out the imported rows",
                                  [](FairRun& f) {
                                    f.rent_gpu();
                                    auto& settings = f.results.studies[Study::Strong].settings;
                                    settings[scaling::Origin::Sweep][f.cpu().task]["seed"] = "1";
                                    settings[scaling::Origin::GpuResults][f.cpu().task]["seed"] =
                                        "2";
                                  }),
      make<scaling::WithheldTask>(
          "cannot tell which side mine ran on",
          [](FairRun& f) { f.cases().emplace_back(timed("mine", 64, 1)).side_stated = false; }),
      make<caveat::TasksNotShown>("64 of 71 pairs",
                                  [](FairRun& f) {
                                    for (int task = 0; task < 70; ++task) {
                                      f.copy_cases_to(&CaseSamples::task,
                                                      fmt::format("Task{}", task));
                                    }
                                  }),
  };
}

std::vector<Provocation> about_runs() {
  return {
      make<caveat::Unfinished>("these results are incomplete",
                               [](FairRun& f) { f.run().finished = false; }),
      make<caveat::FailedCases>("1 case is missing",
                                [](FairRun& f) {
                                  f.results.skips = {
                                      {f.gpu().task, "Cuda", 64, "failed: no reply", "r1", "box"}};
                                }),
      make<caveat::TextbookBatch>("only textbook GPU kernels ran the batch",
                                  [](FairRun& f) {
                                    f.results.batch_jobs = {{.task = f.cpu().task,
                                                             .variant = "OpenCL",
                                                             .device_index = 0,
                                                             .time_ms = 1,
                                                             .valid = true}};
                                  }),
      make<caveat::InvalidBatch>(
          "A batch of Cuda has invalid jobs",
          [](FairRun& f) {
            f.results.batch_jobs = {
                {.task = f.cpu().task, .variant = "Cuda", .time_ms = 1, .valid = false}};
          }),
      make<caveat::SuspectCases>("1 case is invalid", [](FairRun& f) { f.gpu().valid = false; }),
      make<caveat::SuspectCases>(
          "1 case is throttled",
          [](FairRun& f) { f.note().clocks = {{.throttle_reasons = {"thermal"}}}; }),
      make<caveat::SuspectCases>("1 case is noisy",
                                 [](FairRun& f) { f.cpu().times_ms.back() *= 3; }),
      make<caveat::SlowNodes>("slower than its peers",
                              [](FairRun& f) {
                                for (const char* name : {"peer", "slow"}) {
                                  f.copy_cases_to(&CaseSamples::machine, name,
                                                  name == std::string_view("slow") ? 2 : 1);
                                  f.results.runs.push_back(f.run());
                                  f.results.runs.back().machine.name = f.results.runs.back().id =
                                      name;
                                }
                              }),
      make<caveat::DebugBuild>("A debug or sanitizer build",
                               [](FairRun& f) { f.run().build.build_type = "Debug"; }),
      make<caveat::BusyMachine>("other programs used 6.0 of 16 CPUs",
                                [](FairRun& f) { f.run().machine.busy_cpus = 6; }),
      make<caveat::SlowGovernor>("governor of box is powersave",
                                 [](FairRun& f) { f.run().machine.governor = "powersave"; }),
      make<caveat::Wsl>("WSL makes up", [](FairRun& f) { f.run().machine.wsl = true; }),
      make<caveat::AssumedCores>("assumes 6 physical cores",
                                 [](FairRun& f) {
                                   f.cases() = {timed("Sequential", 64, 12),
                                                timed("Parallel_6", 64, 3)};
                                   f.results.runs.clear();
                                 }),
      make<caveat::NoGranularity>(
          "leaves out 1 case",
          [](FairRun& f) { f.results.studies[Study::Granularity].cases = {timed("Cuda", 64, 1)}; }),
      make<caveat::Remark>("a row was cut short",
                           [](FairRun& f) { f.results.notes = {"a row was cut short"}; }),
  };
}

TEST(EveryCaveat, ReachesTheTerminalHtmlMarkdownAndLatex) {
  std::set<std::size_t> kinds;
  for (const auto group :
       {about_fairness, about_timings, about_own_code, about_coverage, about_runs}) {
    for (const auto& [kind, words, change] : group()) {
      SCOPED_TRACE(words);
      kinds.insert(kind);
      FairRun folder;
      change(folder);
      folder.analyse();
      const Document document = document_of(folder.results, folder.analysis);
      EXPECT_TRUE(
          std::ranges::any_of(document.caveats, [&, k = kind, w = words](const WordedCaveat& one) {
            return one.found.caveat.index() == k && reads(one.text(), w);
          }));
      const std::string terminal = '\n' + printed(folder);
      EXPECT_TRUE(reads(terminal.substr(std::min(terminal.find("\n! "), terminal.size())), words));
      EXPECT_TRUE(reads(report_html(document, ""), words));
      EXPECT_TRUE(reads(markdown(document), words));
      EXPECT_TRUE(reads(latex_parts(document).front().text, words));
    }
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<scaling::Caveat>) << "a kind has no case here";
}

TEST(EveryCaveat, AFairRunHasNone) { EXPECT_EQ(occurrences(printed(FairRun()), "\n! "), 0U); }

TEST(EveryCaveat, OneAboutTheMachineIsSaidOnceAndEachTasksOwnIsKept) {
  FairRun folder;
  folder.run().machine.cpu.usable_cpus = 4;
  for (int task = 0; task < 12; ++task) {
    const std::string name = fmt::format("Task{}", task);
    folder.copy_cases_to(&CaseSamples::task, name);
    folder.run().options[scaling::fingerprint_key(name)] = "abc";
    CaseSamples& wrong = folder.cases().emplace_back(timed(fmt::format("Cuda{}x", task), 64, 1));
    wrong.task = name;
    wrong.valid = false;
  }
  const std::string text = printed(folder.analyse());
  const std::string ending = text.substr(text.find("Is the GPU worth it?"));
  EXPECT_EQ(occurrences(ending, "the job was given"), 1U) << ending;
  for (int task = 0; task < 12; ++task) {
    EXPECT_TRUE(
        reads(ending,
              fmt::format("! Task{0}: The GPU's fastest variant may be left out: Cuda{0}x", task)));
  }
  // With so many, the advice has moved above the answer.
  EXPECT_FALSE(reads(ending, "Run it with the whole machine."));
  EXPECT_TRUE(reads(text.substr(text.find("What to do about")), "Run it with the whole machine."));
}

TEST(EveryCaveat, AVariantThatIsLeftOutOnEveryThreadCountIsNamedOnce) {
  FairRun folder;
  folder.make_own_workload();
  for (const char* variant : {"Blas_1", "Blas_8"}) {
    folder.cases().emplace_back(timed(variant, 64, 1)).valid = false;
  }
  EXPECT_TRUE(reads(printed(folder.analyse()), "may be left out: Blas (invalid at size 64)."));
}

TEST(EveryCaveat, TheLoadAverageCountsOnlyWhereNothingBetterIsStored) {
  FairRun folder;
  folder.run().machine.load_average = 6;
  EXPECT_TRUE(reads(printed(folder), "load 6.0 on 16 CPUs"));
  folder.run().machine.busy_cpus = 0.1;
  EXPECT_FALSE(reads(printed(folder), "busy"));
}

TEST(EveryCaveat, ALaterSearchThatSettlesEndsTheCaveatAndTheSameCodeElsewhereHasNone) {
  FairRun folder;
  folder.run().searched_tasks = folder.run().unsettled_tasks = {folder.cpu().task};
  folder.results.runs.push_back(folder.run());
  folder.results.runs.back().unsettled_tasks.clear();
  EXPECT_FALSE(reads(printed(folder.analyse()), "budget"));

  FairRun rented;
  rented.make_own_workload();
  rented.rent_gpu();
  EXPECT_FALSE(reads(printed(rented.analyse()), "another version"));
}

TEST(EveryCaveat, OfAComparisonSaysWhichSideIsUnfinished) {
  const FairRun before;
  FairRun after;
  after.run().finished = false;
  after.run().machine.cpu.model = "Model D";
  const Document document =
      document_of(scaling::compare(before.results, after.results), before.results, after.results);
  for (const std::string& text :
       {terminal_text(document, {}), markdown(document), latex_parts(document).front().text}) {
    EXPECT_TRUE(reads(text, "New results: The run of"));
    EXPECT_TRUE(reads(text, "The hardware differs"));
  }
}

}  // namespace
}  // namespace gpubench::reporting
