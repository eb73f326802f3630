#include "kernels/pool/pool.hpp"

#include <thread>

#include "tests/perf/paired.hpp"

namespace gpubench::perf {
namespace {

using pool::JobContext;
using pool::Policy;

constexpr int jobs_at_once = 1000;

/// All that the pool does for an empty job, with a reservation and a timeout: from its submission
/// to its future, on four devices of two slots. With one job at once, that includes waking the
/// worker and then the submitter.
void pool_cost(benchmark::State& state, Policy policy) {
  pool::Pool workers;
  for (int id = 0; id < 4; ++id) {
    workers.add({.id = id, .budget_bytes = 1 << 30, .slots = 2});
  }
  const pool::JobOptions options{
      .bytes = 1 << 20, .policy = policy, .timeout = std::chrono::hours(1)};
  std::vector<std::future<void>> futures(state.range(0));
  double seconds = 0;
  while (state.KeepRunning()) {
    seconds += seconds_of([&] {
      for (std::future<void>& future : futures) {
        future = workers.submit([](const JobContext&) {}, options);
      }
      for (std::future<void>& future : futures) {
        future.get();
      }
    });
  }
  state.counters["us_per_job"] =
      1e6 * seconds / static_cast<double>(state.iterations() * state.range(0));
}

void depths(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("at_once")->Arg(1)->Arg(jobs_at_once)->UseRealTime();
}

BENCHMARK_CAPTURE(pool_cost, round_robin, Policy::round_robin)->Apply(depths);
BENCHMARK_CAPTURE(pool_cost, most_free, Policy::most_free)->Apply(depths);
BENCHMARK_CAPTURE(pool_cost, least_loaded, Policy::least_loaded)->Apply(depths);

/// Two scripted devices of one slot, which sleep 1 ms and 4 ms for a job. The best ratio is 2.5.
void pool_least_loaded_vs_round_robin(benchmark::State& state) {
  constexpr int jobs = 100;
  pool::Pool workers({{.id = 0}, {.id = 1}});
  const auto under = [&](Policy policy) {
    return timed([&workers, policy] {
      for (int job = 0; job < jobs; ++job) {
        workers.submit(
            [](const JobContext& context) {
              std::this_thread::sleep_for(
                  std::chrono::milliseconds(context.device.id == 0 ? 1 : 4));
            },
            {.policy = policy});
      }
      workers.wait();
    });
  };
  compare(state,
          {.ours = under(Policy::least_loaded), .peer = under(Policy::round_robin), .work = jobs});
}

BENCHMARK(pool_least_loaded_vs_round_robin)->Apply(paired);

}  // namespace
}  // namespace gpubench::perf
