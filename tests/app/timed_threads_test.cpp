// Starting a thread takes longer than many a whole run, and the new thread is not pinned. GCC's
// OpenMP ends the threads that a smaller team leaves out, and starts them again for a larger one.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "app/workloads/registry.hpp"

namespace {

std::atomic<int> threads_started = 0;

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*start)(void*), void* argument) noexcept {
  static const auto next =
      reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  ++threads_started;
  return next(thread, attributes, start, argument);
}

namespace gpubench::app {
namespace {

/// How many threads a region of the trial's own size has to start.
int refill_team() {
  const int before = threads_started;
#pragma omp parallel
  {
#pragma omp barrier
  }
  return threads_started - before;
}

/// Sizes for one thread, for a few, and for all 32.
std::vector<std::size_t> sizes_of(const Workload& workload) {
  const std::map<std::string, std::vector<std::size_t>> sizes{
      {"GameOfLife", {100, 500, 1800}}, {"VectorReduction", {1000, 1 << 18, 1 << 21}}};
  return sizes.contains(workload.name()) ? sizes.at(workload.name())
                                         : std::vector<std::size_t>{24, 100, 300};
}

class TimedRuns : public testing::TestWithParam<std::size_t> {};

TEST_P(TimedRuns, StartAndEndNoThreadOnATeamOf32) {
  const Workload workload = all_workloads().at(GetParam());
  for (const std::size_t size : sizes_of(workload)) {
    const auto problem = workload.make_problem(size, workload.settings_from({{"steps", "2"}}));
    for (const Implementation& line : workload.implementations) {
      if (line.family.counted != Counted::threads) {
        continue;
      }
      const Variant variant{.family = &line.family, .workers = 32};
      SCOPED_TRACE(workload.name() + " " + variant.name() + " " + std::to_string(size));
      const auto trial = line.open(*problem, variant);
      for (int run = 0; run < 4; ++run) {
        if (run >= 2) {
          trial->rest();
        }
        if (run == 3) {
          trial->unload();
        }
        trial->reset();
        if (run == 2) {
          std::ignore = trial->evict_input();
        }
        const int before = threads_started;
        trial->run();
        EXPECT_EQ(threads_started - before, 0) << "started in run " << run;
        EXPECT_EQ(refill_team(), 0) << "ended in run " << run;
        EXPECT_TRUE(trial->check().valid);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(EveryTask, TimedRuns,
                         testing::Range<std::size_t>(0, all_workloads().size()),
                         [](const auto& task) { return all_workloads().at(task.param).name(); });

int team_of(const Workload& workload, std::size_t size, const Family& family) {
  const auto problem = workload.make_problem(size, workload.settings_from({}));
  const auto line = std::ranges::find(workload.implementations, family, &Implementation::family);
  const auto trial = line->open(*problem, {.family = &family, .workers = 192});
  trial->reset();
  trial->run();
  EXPECT_TRUE(trial->check().valid);
  return omp_get_max_threads();
}

TEST(SmallProblems, StartOnlyTheThreadsThatTheyCanUse) {
  EXPECT_EQ(team_of(matmul_workload(), 64, family::simd), 1);
  EXPECT_EQ(team_of(matmul_workload(), 128, family::simd), 10);
  EXPECT_EQ(team_of(life_workload(), 100, family::simd), 1);
  EXPECT_EQ(team_of(life_workload(), 640, family::simd), 4);
  EXPECT_EQ(team_of(sum_workload(), 1 << 13, family::simd), 1);
  EXPECT_EQ(team_of(sum_workload(), 1 << 18, family::simd), 8);
  EXPECT_EQ(team_of(sum_workload(), 1 << 18, family::eigen), 8);
}

}  // namespace
}  // namespace gpubench::app
