#include <fmt/format.h>

#include <sstream>

#include "tests/cli/shell.hpp"

namespace gpubench::test {
namespace {

/// On loopback alone. Open MPI never frees what it sets up.
const std::string set_up =
    "export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_pml=ob1 "
    "OMPI_MCA_btl=self,vader OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 "
    "OMPI_MCA_hwloc_base_binding_policy=none OMPI_ALLOW_RUN_AS_ROOT=1 "
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ASAN_OPTIONS=detect_leaks=0 TMPDIR=$PWD/.shell\n";
const std::string known_sizes = " --sizes 1,7,100 --gol-sizes 1,3,33,250 --reduction-sizes 1,1000";

Outcome on_ranks(int ranks, const std::string& flags) {
  return shell(set_up + "timeout 300 mpirun -np " + std::to_string(ranks) + " gpubench-mpi " +
               flags);
}

/// A rank for each set of variables; see scripted_main.cpp.
Outcome scripted(const std::vector<std::string>& ranks, const std::string& flags) {
  std::ostringstream command;
  const char* separator = "timeout 300 mpirun";
  for (const std::string& variables : ranks) {
    command << std::exchange(separator, " :") << " -np 1 env " << variables
            << " gpubench-mpi-scripted " << flags;
  }
  return shell(set_up + command.str());
}

using Ranks = Workspace;

TEST_F(Ranks, OneToFourGiveTheKnownChecksums) {
  const Outcome outcome = on_ranks(4, "--variants mpi,mpi_3,mpi_cuda" + known_sizes + once);
  EXPECT_STATUS(outcome, 0);
  expect_known_checksums(raw_file);
  EXPECT_THAT(distinct(raw_file, "Variant"), ElementsAre("Mpi_1", "Mpi_2", "Mpi_3", "Mpi_4"));
  EXPECT_EQ(read_rows(raw_file).size(), 4U * 9);
  EXPECT_THAT(distinct(raw_file, "CommMs"), Not(Contains("N/A")));
  EXPECT_THAT(distinct(skips_file, "Reason"), Each(StartsWith("rank 0 (")));
  EXPECT_THAT(distinct("results/scaling_analysis.csv", "Family"), ElementsAre("Mpi"));
  EXPECT_THAT(read_rows("results/verdict.csv"), IsEmpty());
  for (const std::string& text : {outcome.out, shell("gpubench --recalc").out}) {
    EXPECT_THAT(text, testing::ContainsRegex("Speedup +Efficiency +In MPI"));
    EXPECT_THAT(text, testing::ContainsRegex("Mpi_1 +100 .* 1.00× +100% +[0-9]"));
  }
  EXPECT_THAT(read_file("results/report.html"), HasSubstr("scaling over ranks"));
  EXPECT_STATUS(shell("gpubench --verify"), 0);
}

TEST_F(Ranks, SeveralPanelsAndUnevenBandsMultiplyRightly) {
  EXPECT_STATUS(on_ranks(2, "--variants mpi_2 --sizes 1025" + once), 0);
  EXPECT_STATUS(shell("gpubench --variants simd_1 --sizes 1025 --append" + once), 0);
  EXPECT_STATUS(shell("gpubench --verify"), 0);
}

TEST_F(Ranks, EachGetsAGpuOfItsNodeInTheSimulator) {
  const std::string first = "TEST_NODE=a GPUBENCH_SIM_DEVICES=2 GPUBENCH_SIM_NAMES='A0|A1'";
  const std::string second = "TEST_NODE=b GPUBENCH_SIM_NAMES=B";
  EXPECT_STATUS(scripted({first, second, first, second},
                         "--variants mpi_cuda,mpi_cuda_3,mpi_3 --sizes 1,100 --gol-sizes 3,100 "
                         "--reduction-sizes 1000" +
                             once),
                0);
  expect_known_checksums(raw_file);
  EXPECT_THAT(distinct(raw_file, "Device", {{"InputSize", "100"}, {"DeviceType", "gpu"}}),
              ElementsAre("A0", "A0 + A1 + B", "A0 + A1 + B (repeated device)", "A0 + B"));
}

TEST_F(Ranks, AGpuMultipliesInSlicesWhilePanelsTravel) {
  EXPECT_STATUS(scripted({"", ""}, "--variants mpi_cuda_2 --sizes 530" + once), 0);
  EXPECT_THAT(distinct(raw_file, "IsValid"), ElementsAre("True"));
}

TEST_F(Ranks, ALauncherOfAnotherMpiIsRefused) {
  const std::string flags = " gpubench-mpi --variants mpi --sizes 7" + once;
  for (const std::string variable : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
    expect_refusal(shell(fmt::format("{}{}=4{}", set_up, variable, flags)), variable);
  }
  EXPECT_FALSE(std::filesystem::exists("results"));
  // Inside a job, mpirun's daemons are the step's tasks.
  EXPECT_STATUS(shell(set_up + "SLURM_STEP_NUM_TASKS=4 mpirun -np 2" + flags), 0);
}

TEST_F(Ranks, EachMakesItsInputOnItsShareOfTheCpus) {
  const Outcome outcome =
      scripted({"TEST_THREADS=1", "TEST_THREADS=1"}, "--variants mpi --sizes 7" + once);
  const std::string alone = "1 ranks prepare on ";
  ASSERT_THAT(outcome.out, HasSubstr(alone));
  const int cpus = std::stoi(outcome.out.substr(outcome.out.find(alone) + alone.size()));
  EXPECT_THAT(outcome.out, HasSubstr("2 ranks prepare on " + std::to_string(std::max(1, cpus / 2)) +
                                     " threads"));
}

TEST_F(Ranks, RanksOnOneCoreGetANoteAndAFleetOfOneNodeComparesNothing) {
  const std::string on_one_cpu = set_up +
                                 "cpu=$(taskset -cp $$ | sed -E 's/.*: ([0-9]+).*/\\1/')\n" +
                                 "mpirun -np 2 taskset -c $cpu gpubench-mpi --sizes 7" + once;
  EXPECT_THAT(shell(on_one_cpu + " --variants mpi_1").err, HasSubstr("2 ranks share 1 core"));

  const Outcome fleet = shell(on_one_cpu + " --variants seq --fleet --results-dir fleet");
  EXPECT_STATUS(fleet, 0);
  EXPECT_THAT(fleet.err, HasSubstr("2 ranks on 1 node"));
  EXPECT_THAT(fleet.out, HasSubstr("nothing to compare"));
  if (shell("gpubench --list-devices").out.find(" of 1 cores") == std::string::npos) {
    EXPECT_THAT(fleet.err, HasSubstr("is bound to 1 of its node's"));
  }
}

TEST_F(Ranks, WeakScalingGrowsTheProblemWithTheRanks) {
  EXPECT_STATUS(on_ranks(3, "--weak-scale --weak-base 32 --tasks life --variants mpi" + once), 0);
  EXPECT_THAT(distinct("results/weak_scaling_analysis.csv", "ScaledSize"),
              ElementsAre("32", "45", "55"));
}

TEST_F(Ranks, AFaultOnAnyRankReachesRankZeroWithItsHost) {
  for (const std::string fault : {"wrong", "error"}) {
    const Outcome outcome =
        scripted({"TEST_NODE=good", "TEST_NODE=bad TEST_FAULT=" + fault},
                 "--variants mpi_2 --sizes 7,64 --gol-sizes 8,64 --reduction-sizes 1000" + once);
    EXPECT_STATUS(outcome, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("rank 1 (bad)"), Not(HasSubstr("(good)"))));
    EXPECT_THAT(distinct(raw_file, "InputSize", {{"IsValid", "True"}}), ElementsAre("7", "8"));
  }
}

TEST_F(Ranks, FinishedCasesSurviveAKilledRankAndTheRunResumes) {
  const std::string flags = "--variants mpi_2 --sizes 7,64" + once;
  EXPECT_NE(scripted({"", "TEST_FAULT=death"}, flags).status, 0);
  EXPECT_THAT(distinct(raw_file, "InputSize"), ElementsAre("7"));
  EXPECT_STATUS(scripted({""}, "--resume"), 2);
  EXPECT_STATUS(scripted({"", ""}, "--resume"), 0);
  EXPECT_EQ(read_rows(raw_file).size(), 2U);
}

TEST_F(Ranks, BadUsageIsSaidOnceAndEndsEveryRank) {
  for (const char* flags : {"--sizes 0", "--variants simd", "--quick --require-gpu"}) {
    const Outcome outcome = on_ranks(2, flags);
    EXPECT_STATUS(outcome, 2);
    EXPECT_EQ(outcome.err.find("gpubench: "), outcome.err.rfind("gpubench: "));
    EXPECT_THAT(outcome.err, HasSubstr("gpubench: "));
  }
  EXPECT_FALSE(std::filesystem::exists("results"));
  expect_refusal(shell("gpubench --fleet"), "gpubench-mpi");
}

TEST_F(Ranks, AFleetPicksOutTheSlowNodeAndMeasuresEveryCard) {
  const std::string typical = "TEST_NODE=n1 TEST_TICK=2 GPUBENCH_SIM_DEVICES=2";
  const Outcome outcome =
      scripted({typical, typical, "TEST_NODE=n2 TEST_TICK=3", "TEST_NODE=n3 TEST_TICK=2"},
               "--fleet --variants seq,cuda --sizes 7,8 --runs 3");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(distinct(raw_file, "Machine"), ElementsAre("n1", "n1-gpu1", "n2", "n3"));
  EXPECT_EQ(read_rows(raw_file).size(), 7U * 2 * 3);
  const std::string ending = outcome.out.substr(outcome.out.find("Slower than their peers"));
  const std::string list = ending.substr(0, ending.find("\n! "));
  EXPECT_THAT(ending, HasSubstr("\n! n2 is 50% slower than its peers"));
  EXPECT_THAT(list, testing::AllOf(testing::ContainsRegex("n2 .*Simulated GPU.* 50%"),
                                   Not(HasSubstr("n1")), Not(HasSubstr("n3"))));
  EXPECT_FALSE(std::filesystem::exists("results/nodes"));
  for (const char* again : {"gpubench --recalc", "gpubench --merge results --results-dir merged"}) {
    EXPECT_THAT(shell(again).out, testing::ContainsRegex("Slower than their peers.*n2 .* 50%"));
  }
  EXPECT_THAT(read_file("merged/report.html"), HasSubstr("Slower than their peers"));
  EXPECT_STATUS(shell("gpubench --verify"), 0);
}

TEST_F(Ranks, AFleetNamesANodeWithNoGpuAndLeavesTheUsersFoldersAlone) {
  const std::string flags = "--variants seq,cuda --sizes 7" + once;
  EXPECT_STATUS(shell("gpubench --results-dir results/nodes/mine " + flags), 0);
  const auto mine = snapshot("results/nodes");
  const Outcome outcome =
      scripted({"TEST_NODE=a", "TEST_NODE=b GPUBENCH_SIM_DRIVER=0"}, "--fleet " + flags);
  EXPECT_THAT(outcome.err, HasSubstr("rank 1 (b): skipping Cuda"));
  EXPECT_TRUE(snapshot("results/nodes") == mine);
  EXPECT_FALSE(std::filesystem::exists("results/history"));
}

TEST_F(Ranks, AFleetReportsAFailingNodeAndSurvivesADeadOne) {
  const std::string flags = "--fleet --variants seq --sizes 7,64" + once;
  const Outcome failing = scripted({"TEST_NODE=good", "TEST_NODE=bad TEST_FAULT=error"}, flags);
  EXPECT_STATUS(failing, 1);
  EXPECT_THAT(failing.err,
              HasSubstr("rank 1 (bad): MatrixMultiply 64 Sequential failed: it broke"));

  std::filesystem::remove_all("results");
  EXPECT_NE(scripted({"TEST_NODE=good", "TEST_NODE=bad TEST_FAULT=death"}, flags).status, 0);
  // The launcher may kill rank 0 before it has merged.
  EXPECT_STATUS(shell("[ ! -d results/nodes ] || gpubench --merge results/nodes/*"), 0);
  EXPECT_THAT(distinct(raw_file, "Machine", {{"InputSize", "7"}}), ElementsAre("bad", "good"));
  EXPECT_THAT(shell("gpubench --recalc").out,
              testing::ContainsRegex("Slower than their peers|slower on one"));
}

TEST_F(Ranks, TheManualsCommandsWork) {
  const Outcome outcome = shell(set_up + "sed -nE 's/^(mpirun|srun) .*gpubench-mpi//p' " +
                                source_path("docs/clusters.md").string() +
                                " | xargs -L1 mpirun -np 2 gpubench-mpi --dry-run");
  EXPECT_STATUS(outcome, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Mpi_2"));
}

}  // namespace
}  // namespace gpubench::test
