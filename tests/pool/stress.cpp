// Built with ThreadSanitizer: 10,000 jobs from 8 threads, with random failures, timeouts and
// cancellations. The jobs keep their own accounts, so the pool's are not taken on trust.

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <utility>

#include "kernels/pool/pool.hpp"

namespace gpubench::pool {
namespace {

using std::chrono::microseconds;

constexpr int submitters = 8;
constexpr int jobs_each = 1250;
constexpr int device_count = 3;
constexpr auto relaxed = std::memory_order_relaxed;  // So that the checks hide no race.

void require(bool holds, const char* what) {
  if (!holds) {
    std::fprintf(stderr, "untrue: %s\n", what);
    std::abort();
  }
}

struct Usage {
  std::atomic<std::uint64_t> bytes = 0;
  std::atomic<int> jobs = 0;
  std::array<int, device_count> jobs_by_slot{};  ///< Unguarded: two jobs in one slot are a race.
};

struct OwnError {
  int job;
};

struct Script {
  int number = 0;
  std::uint64_t bytes = 0;
  bool fails = false;
  microseconds lasts{};
};

int perform(const Script& script, const JobContext& job, Usage& usage) {
  require(usage.bytes.fetch_add(script.bytes, relaxed) + script.bytes <= job.device.budget_bytes,
          "the budget holds");
  require(usage.jobs.fetch_add(1, relaxed) < job.device.slots, "the limit on jobs holds");
  ++usage.jobs_by_slot.at(job.slot);
  const auto end = std::chrono::steady_clock::now() + script.lasts;
  while (!job.stop.stop_requested() && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(microseconds(20));
  }
  usage.jobs.fetch_sub(1, relaxed);
  usage.bytes.fetch_sub(script.bytes, relaxed);
  if (script.fails) {
    throw OwnError{script.number};
  }
  return script.number;
}

JobOptions random_options(std::mt19937& random) {
  JobOptions options{.bytes = random() % 310, .policy = static_cast<Policy>(random() % 4)};
  if (options.policy == Policy::specific) {
    options.device = static_cast<int>(random() % (device_count + 1));
  }
  if (random() % 4 == 0) {
    options.timeout = microseconds(random() % 3000);
  }
  return options;
}

std::vector<std::future<int>> submit_jobs(Pool& pool, int submitter,
                                          std::array<Usage, device_count>& usage) {
  std::mt19937 random(submitter);
  std::vector<std::future<int>> futures;
  std::array<std::stop_source, 4> sources;
  for (int number = 0; number < jobs_each; ++number) {
    JobOptions options = random_options(random);
    if (random() % 2 == 0) {
      options.cancel = sources[random() % sources.size()].get_token();
    }
    const Script script{number, options.bytes, random() % 10 == 0, microseconds(random() % 100)};
    futures.push_back(pool.submit(
        [script, &usage](const JobContext& job) {
          return perform(script, job, usage.at(job.device.id));
        },
        options));
    if (random() % 8 == 0) {
      std::exchange(sources[random() % sources.size()], {}).request_stop();
    }
    if (number % 4 == 3) {
      futures[number - 3].wait();  // A short queue, so that most jobs get as far as running.
    }
    if (number % 250 == 100) {
      pool.set_enabled(0, false);
      pool.refresh();
      pool.set_enabled(0, true);
    }
    if (number == 100 * submitter) {
      pool.cancel_all();
    }
  }
  return futures;
}

std::string outcome_of(std::future<int>& future, int number) {
  require(future.wait_for(microseconds(0)) == std::future_status::ready, "every future is ready");
  try {
    require(future.get() == number, "a job's result reaches its own future");
    return "done";
  } catch (const OwnError& error) {
    require(error.job == number, "a job's exception reaches its own future");
    return "failed";
  } catch (const TimeoutError&) {
    return "timed out";
  } catch (const CancelledError&) {
    return "cancelled";
  } catch (const BudgetError&) {
    return "over budget";
  } catch (const SelectionError&) {
    return "no device";
  }
}

void stress() {
  std::array<Usage, device_count> usage;
  std::atomic<int> last_events = 0;
  std::atomic<int> stopped_while_running = 0;
  Pool pool({}, [&](const Event& event) {
    using enum Event::Kind;
    last_events.fetch_add(event.kind == started ? 0 : 1, relaxed);
    const bool stopped = event.kind == timed_out || event.kind == cancelled;
    stopped_while_running.fetch_add(stopped && event.device ? 1 : 0, relaxed);
  });
  for (int id = 0; id < device_count; ++id) {
    pool.add({.id = id,
              .budget_bytes = std::uint64_t{100} * (id + 1),
              .slots = id + 1,
              .free_bytes = [] { return 150; }});
  }

  std::array<std::vector<std::future<int>>, submitters> futures;
  std::array<std::jthread, submitters> threads;
  for (int n = 0; n < submitters; ++n) {
    threads[n] = std::jthread([&, n] { futures[n] = submit_jobs(pool, n, usage); });
  }
  threads = {};
  pool.shutdown();

  std::map<std::string, int> outcomes;
  for (std::vector<std::future<int>>& own : futures) {
    for (int number = 0; number < jobs_each; ++number) {
      ++outcomes[outcome_of(own.at(number), number)];
    }
  }
  for (const auto& [outcome, count] : outcomes) {
    std::printf("%5d %s\n", count, outcome.c_str());
  }
  std::printf("%5d of them were stopped while running\n", stopped_while_running.load());
  require(outcomes.size() == 6 && stopped_while_running > 0, "every outcome occurs");
  require(last_events == submitters * jobs_each, "every job's end is logged once");
  for (const DeviceStatus& device : pool.status()) {
    require(device.reserved_bytes == 0, "every byte is released");
    require(device.running == 0 && device.waiting == 0, "every slot is released");
  }
}

}  // namespace
}  // namespace gpubench::pool

int main() { gpubench::pool::stress(); }  // NOLINT(bugprone-exception-escape)
