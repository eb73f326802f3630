// A person's own workload whose request hangs, and is ended by the budget or by --case-timeout.

#include <sstream>

#include "app/model/call_errors.hpp"
#include "app/workloads/external/workload.hpp"
#include "tests/app/harness.hpp"

namespace gpubench::test {
namespace {

/// It hangs in the request that the file "hang" names. `second` is wrong, so that `widen` is asked.
constexpr const char* hanging_workload = R"(#!/usr/bin/env bash
echo '{"gpubench": 1}' >&4
while read -r verb argument <&3; do
  [[ $verb == open ]] && variant=$argument
  [[ $verb == $(<hang) ]] && exec sleep 600
  case $verb/$variant in
    describe/*) reply='"variants": [{"name": "first", "side": "cpu"}, {"name": "second", "side": "cpu"}]' ;;
    size/*) reply="\"size\": $argument" ;;
    run/*) reply='"ms": 1' ;;
    save/*) printf %s "$variant" >reference; reply= ;;
    check/first) reply='"valid": true' ;;
    check/second) reply='"valid": false, "can_widen": true' ;;
    *) reply= ;;
  esac
  echo "{$reply}" >&4
done
)";

class EndedCalls : public ScriptedTest {
 protected:
  void load(double timeout_seconds) {
    write_file("hang", "");
    write_file("mine", hanging_workload);
    std::filesystem::permissions("mine", std::filesystem::perms::owner_all);
    workloads = app::external::load_workloads(
        {.files = {"mine"}, .timeout_seconds = timeout_seconds}, hardware, console);
  }

  void measure_second_variant() {
    const app::Implementation& second = workloads.at(0).implementations.at(1);
    const std::unique_ptr<app::Problem> problem = workloads.at(0).make_problem(8, {});
    const std::unique_ptr<app::Trial> trial = second.open(*problem, {.family = &second.family});
    trial->reset();
    trial->run();
    trial->check();
  }

  std::ostringstream said;
  app::Console console{{&said}, {&said}};
  std::vector<app::Workload> workloads;
};

TEST_F(EndedCalls, TheBudgetEndsAnyRequestAndLeavesTheWorkloadAsItWas) {
  load(600);
  for (const char* const verb : {"describe", "setup", "run", "check", "widen"}) {
    write_file("hang", verb);
    workloads[0].end_calls_in(200);
    EXPECT_THROW(measure_second_variant(), app::BudgetOverrun) << verb;
  }
  write_file("hang", "");
  EXPECT_EQ(workloads[0].sizes.allowed(5), 5U);
  workloads[0].end_calls_in(std::nullopt);
  write_file("reference", "");
  measure_second_variant();
  EXPECT_EQ(read_file("reference"), "first");
  EXPECT_EQ(said.str(), "");
}

TEST_F(EndedCalls, ATimeoutInSetupIsKnownAsOne) {
  load(0.1);
  write_file("hang", "setup");
  workloads[0].end_calls_in(600'000);
  EXPECT_THROW(measure_second_variant(), app::CallTimedOut);
}

}  // namespace
}  // namespace gpubench::test
