// The program on other machines' topologies, which hwloc reads from a file.

#include <hwloc.h>

#include <cstdlib>
#include <regex>

#include "tests/cli/shell.hpp"

namespace gpubench::test {
namespace {

namespace fs = std::filesystem;

struct Counts {
  int socket_cores;
  int cores;
  int fast_cores;
  int cpus;
};

struct Kind {
  const char* cpus;
  std::string property;
  std::string value;
};

/// `shape` is in hwloc's synthetic form, and the slowest kind comes first.
fs::path write_topology(const char* shape, std::vector<Kind> kinds = {}) {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  EXPECT_EQ(hwloc_topology_set_synthetic(topology, shape), 0);
  hwloc_topology_load(topology);
  hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
  int efficiency = 0;
  for (Kind& kind : kinds) {
    hwloc_bitmap_list_sscanf(cpus, kind.cpus);
    hwloc_info_s info{kind.property.data(), kind.value.data()};
    EXPECT_EQ(hwloc_cpukinds_register(topology, cpus, efficiency++, 1, &info, 0), 0);
  }
  hwloc_bitmap_free(cpus);
  EXPECT_EQ(hwloc_topology_export_xml(topology, "machine.xml", 0), 0);
  hwloc_topology_destroy(topology);
  return "machine.xml";
}

Outcome on(const fs::path& topology, const std::string& flags) {
  return shell("HWLOC_XMLFILE='" + topology.string() + "' gpubench " + flags);
}

std::set<int> counts_of(const std::string& family, const std::string& plan) {
  const std::regex variant("\\b" + family + "_([0-9]+)");
  std::set<int> counts;
  for (std::sregex_iterator match(plan.begin(), plan.end(), variant), end; match != end; ++match) {
    counts.insert(std::stoi((*match)[1]));
  }
  return counts;
}

void expect_steps_of_at_most(int factor, const std::set<int>& counts) {
  EXPECT_THAT(counts, Contains(1));
  int previous = 1;
  for (const int count : counts) {
    EXPECT_LE(count, factor * std::exchange(previous, count)) << testing::PrintToString(counts);
  }
}

void expect_machine(const fs::path& topology, const Counts& expected) {
  SCOPED_TRACE(topology.string());
  const std::string cores = std::to_string(expected.cores);
  const std::string cpus = std::to_string(expected.cpus);
  const std::string fast = expected.fast_cores == expected.cores
                               ? ""
                               : " (" + std::to_string(expected.fast_cores) + " fast)";
  EXPECT_THAT(on(topology, "--list-devices").out,
              HasSubstr(" " + cores + " of " + cores + " cores" + fast + " and " + cpus + " of " +
                        cpus + " hardware threads"));

  const std::string plan = on(topology, "--dry-run --sizes 64").out;
  const std::set<int> tuned = counts_of("Simd", plan);
  EXPECT_THAT(tuned, testing::IsSupersetOf(std::set{expected.fast_cores, expected.socket_cores,
                                                    expected.cores, expected.cpus}));
  expect_steps_of_at_most(2, tuned);
  const std::set<int> library = counts_of("Eigen", plan);
  EXPECT_THAT(library, Contains(expected.cores));
  expect_steps_of_at_most(4, library);
}

const fs::path hybrid_arm = source_path("tests/cli/fixtures/hybrid-arm.xml");

using Machines = Workspace;

TEST_F(Machines, TwoSocketsGetEveryCoreAndOneSocket) {
  expect_machine(write_topology("pack:2 core:40 pu:2"), {40, 80, 80, 160});
}

TEST_F(Machines, CoreTypesSayWhichCoresAreFast) {
  expect_machine(write_topology("pack:1 core:14 pu:1", {{"0-8", "CoreType", "IntelAtom"},
                                                        {"9-13", "CoreType", "IntelCore"}}),
                 {14, 14, 5, 14});
}

TEST_F(Machines, FavouredCoresAreNoKindOfTheirOwn) {
  expect_machine(write_topology("pack:1 core:10 pu:2", {{"0-17", "FrequencyMaxMHz", "4900"},
                                                        {"18-19", "FrequencyMaxMHz", "5050"}}),
                 {10, 10, 10, 20});
}

TEST_F(Machines, AHybridArmCpuHasANameAndTwoKinds) {
  expect_machine(hybrid_arm, {20, 20, 10, 20});
  EXPECT_THAT(on(hybrid_arm, "--list-devices").out,
              HasSubstr("Cortex-X925 (implementer 0x41, part 0xd85)"));
}

/// Version 1.0 wrote the folder on this topology, where it found one usable core of "unknown CPU".
TEST_F(Machines, AFolderThatDescribesTheMachineOtherwiseOpensWholeAndIsKeptApart) {
  const std::string run = "--machine spark --variants seq,parallel_2 --sizes 8 --runs 3";
  fs::copy(source_path("tests/cli/fixtures/v1-hybrid-arm"), "old");
  const Outcome refused = on(hybrid_arm, run + " --append --results-dir old");
  EXPECT_STATUS(refused, 2);
  EXPECT_THAT(refused.err, HasSubstr("choose another --machine"));
  EXPECT_STATUS(on(hybrid_arm, run + " --results-dir new"), 0);
  EXPECT_STATUS(on(hybrid_arm, "--merge old new"), 0);
  EXPECT_EQ(read_rows("results/raw_results.csv", {{"Machine", "spark"}}).size(),
            read_rows("old/raw_results.csv").size());
  EXPECT_THAT(distinct("results/summary.csv", "InputSize", {{"Machine", "spark (2)"}}),
              ElementsAre("8"));
  EXPECT_STATUS(on(hybrid_arm, "--verify"), 0);
}

TEST_F(Machines, PublishedTopologiesGetTheirCoresAndPlans) {
  const char* const variable = std::getenv("GPUBENCH_MACHINES");
  if (variable == nullptr) {
    GTEST_SKIP() << "GPUBENCH_MACHINES names no folder of hwloc's test topologies";
  }
  const fs::path folder = variable;
  expect_machine(folder / "AMD-19h-Zen4-2xEpyc-9654.xml", {96, 192, 192, 384});
  expect_machine(folder / "Intel-SapphireRapids-2xXeonMax9460.xml", {40, 80, 80, 160});
  expect_machine(folder / "128arm-2pa2n8cluster4co.xml", {64, 128, 128, 128});
  expect_machine(folder / "Intel-RaptorLake-Corei7-1370P.xml", {14, 14, 6, 20});
  expect_machine(folder / "AMD-1Ah-Zen5StrixPoint-RyzenAI9HX370.xml", {12, 12, 4, 24});
  expect_machine(folder / "nvidia-dgx-gb10.xml", {20, 20, 10, 20});
  expect_machine(folder / "made-up-favoured-cores.xml", {16, 16, 16, 32});
}

TEST_F(Machines, NoProgramLoadsLibrariesFromTheCurrentFolder) {
  const Outcome outcome = shell("find '" GPUBENCH_PROGRAMS
                                "' -maxdepth 1 -type f -executable -exec readelf -d {} + | "
                                "grep -E 'RPATH|RUNPATH'");
  EXPECT_THAT(outcome.out, HasSubstr("$ORIGIN"));
  EXPECT_THAT(outcome.out, Not(testing::ContainsRegex("\\[:|::|:]|\\[]")));
}

}  // namespace
}  // namespace gpubench::test
