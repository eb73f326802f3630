// Which job goes where, and when. Jobs are held until a test lets them go, so no clock is involved.

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <thread>

#include "tests/pool/support.hpp"

namespace gpubench::pool {
namespace {

using testing::ElementsAre;

const JobOptions in_turn{.policy = Policy::round_robin};

std::vector<int> devices_of(Pool& pool, int jobs, const JobOptions& options) {
  std::vector<int> ids(jobs);
  for (int& id : ids) {
    id = pool.submit(device_id, options).get();
  }
  return ids;
}

TEST(Selection, RoundRobinTakesTheEnabledDevicesInTurn) {
  Pool pool({{.id = 7}, {.id = 3}, {.id = 5}});
  EXPECT_THAT(devices_of(pool, 4, in_turn), ElementsAre(7, 3, 5, 7));
  pool.set_enabled(5, false);
  EXPECT_THAT(devices_of(pool, 3, in_turn), ElementsAre(3, 7, 3));
  pool.set_enabled(5, true);
  pool.add({.id = 9});
  EXPECT_THAT(devices_of(pool, 3, in_turn), ElementsAre(5, 9, 7));
}

TEST(Selection, RoundRobinPassesOverASmallBudgetAndARefusalTakesNoTurn) {
  Pool pool({{.id = 0, .budget_bytes = 10}, {.id = 1, .budget_bytes = 50}});
  expect_error<BudgetError>(pool.submit(device_id, {.bytes = 51, .policy = Policy::round_robin}),
                            "needs 51 bytes, and the largest budget open to it is 50");
  EXPECT_THAT(devices_of(pool, 2, in_turn), ElementsAre(0, 1));
  EXPECT_THAT(devices_of(pool, 2, {.bytes = 50, .policy = Policy::round_robin}), ElementsAre(1, 1));
}

TEST(Selection, MostFreeCountsReservationsWithoutARefresh) {
  Pool pool(
      {{.id = 0, .budget_bytes = 70, .slots = 4}, {.id = 1, .budget_bytes = 100, .slots = 4}});
  const JobOptions options{.bytes = 20, .policy = Policy::most_free};
  HeldJob first(pool, options);
  HeldJob second(pool, options);
  HeldJob third(pool, options);
  EXPECT_THAT((std::array{first.finish(), second.finish(), third.finish()}), ElementsAre(1, 1, 0));
}

TEST(Selection, MostFreeFollowsARefreshAndCountsARunningJobOnce) {
  std::uint64_t free_on_first = 100;
  Pool pool(
      {{.id = 0, .budget_bytes = 100, .slots = 2, .free_bytes = [&] { return free_on_first; }},
       {.id = 1, .budget_bytes = 50, .slots = 2}});
  const JobOptions options{.policy = Policy::most_free};
  HeldJob held(pool, on(0, 40));
  free_on_first = 60;
  pool.refresh();
  EXPECT_EQ(pool.submit(device_id, options).get(), 0);
  free_on_first = 45;
  pool.refresh();
  EXPECT_EQ(pool.submit(device_id, options).get(), 1);
  EXPECT_THAT(each(pool, &DeviceStatus::free_bytes), ElementsAre(45, std::nullopt));
}

TEST(Selection, LeastLoadedSpreadsOutAndThenTakesTheFirstFreeSlot) {
  Pool pool({{.id = 0, .slots = 2}, {.id = 1, .slots = 2}});
  std::deque<HeldJob> held;
  held.emplace_back(pool, JobOptions{});
  held.emplace_back(pool, JobOptions{});
  EXPECT_THAT(each(pool, &DeviceStatus::running), ElementsAre(1, 1));
  held.emplace_back(pool, JobOptions{});
  held.emplace_back(pool, JobOptions{});
  std::future<int> waiting = pool.submit(device_id);
  EXPECT_THAT(each(pool, &DeviceStatus::waiting), ElementsAre(1, 1));
  EXPECT_EQ(held[1].finish(), 1);
  EXPECT_EQ(waiting.get(), 1);
}

TEST(Selection, ErrorsAreThereAtOnce) {
  const auto expect_refusal = [](std::future<int> refused, const char* words) {
    ASSERT_TRUE(is_ready(refused));
    expect_error<SelectionError>(std::move(refused), words);
  };
  Pool pool;
  expect_refusal(pool.submit(device_id), "no devices");
  pool.add({.id = 1});
  expect_refusal(pool.submit(device_id, on(2)), "no device 2");
  expect_refusal(pool.submit(device_id, {.policy = Policy::specific}), "names a device");
  expect_refusal(pool.submit(device_id, {.device = 1}), "names a device");
  pool.set_enabled(1, false);
  expect_refusal(pool.submit(device_id, on(1)), "device 1 is disabled");
  expect_refusal(pool.submit(device_id), "every device is disabled");
  EXPECT_THROW(pool.set_enabled(2, true), SelectionError);
  EXPECT_THROW(pool.add({.id = 1}), std::invalid_argument);
  EXPECT_THROW(pool.add({.id = 2, .slots = 0}), std::invalid_argument);
}

TEST(Budget, AJobThatFitsNowhereIsRefusedWhileTheDeviceIsBusy) {
  Pool pool({{.id = 0, .budget_bytes = 100}, {.id = 1, .budget_bytes = 500}});
  const HeldJob held(pool, on(0, 100));
  std::future<int> refused = pool.submit(device_id, on(0, 101));
  ASSERT_TRUE(is_ready(refused));
  expect_error<BudgetError>(std::move(refused), "101");
  expect_error<BudgetError>(pool.submit(device_id, {.bytes = unlimited}), "500");
}

TEST(Budget, WaitingJobsHoldNothingAndASmallOneDoesNotOvertake) {
  Pool pool({{.id = 0, .budget_bytes = 100, .slots = 3}});
  HeldJob first(pool, {.bytes = 60});
  HeldJob large(pool, {.bytes = 95});
  std::future<int> small = pool.submit(device_id, {.bytes = 10});
  EXPECT_THAT(each(pool, &DeviceStatus::reserved_bytes), ElementsAre(60));
  EXPECT_THAT(each(pool, &DeviceStatus::waiting), ElementsAre(2));
  first.finish();
  EXPECT_THAT(each(pool, &DeviceStatus::reserved_bytes), ElementsAre(95));
  large.finish();
  small.get();
  EXPECT_THAT(each(pool, &DeviceStatus::reserved_bytes), ElementsAre(0));
  EXPECT_THAT(each(pool, &DeviceStatus::peak_reserved_bytes), ElementsAre(95));
}

TEST(Budget, AWaitingJobHoldsUpOnlyTheDevicesThatItCouldUse) {
  Pool pool({{.id = 0, .budget_bytes = 100, .slots = 2}, {.id = 1, .budget_bytes = 20}});
  const HeldJob first(pool, {.bytes = 60});
  const HeldJob large(pool, {.bytes = 60});
  EXPECT_EQ(pool.submit(device_id, {.bytes = 10}).get(), 1);
}

TEST(Budget, AWaitingJobThatLeavesMakesWayForTheNext) {
  Pool pool({{.id = 0, .budget_bytes = 100, .slots = 2}});
  const HeldJob first(pool, {.bytes = 60});
  std::stop_source source;
  std::future<int> large = pool.submit(device_id, {.bytes = 60, .cancel = source.get_token()});
  auto small = pool.submit([](const JobContext& job) { return job.reserved_bytes; }, {.bytes = 40});
  source.request_stop();
  EXPECT_EQ(small.get(), 100U);
  expect_error<CancelledError>(std::move(large), "while waiting");
}

TEST(Order, JobsStartInTheOrderOfSubmissionWhateverTheirPolicies) {
  Pool pool({{.id = 0}});
  HeldJob held(pool, {});
  std::vector<int> order;
  int next = 0;
  for (const JobOptions& options :
       {in_turn, on(0), JobOptions{}, JobOptions{.policy = Policy::most_free}, in_turn}) {
    pool.submit([&order, number = next++](const JobContext&) { order.push_back(number); }, options);
  }
  held.finish();
  pool.wait();
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3, 4));
}

/// The scripted time that jobs take on two devices, where one takes 1 a job and the other 4.
int makespan(Policy policy, int jobs) {
  struct Running {
    int ends_at;
    std::promise<void> let_go;
  };
  std::mutex mutex;
  std::condition_variable started;
  std::list<Running> running;
  int now = 0;
  Pool pool({{.id = 0}, {.id = 1}});
  std::vector<std::future<void>> ended(jobs);
  const auto work = [&](const JobContext& job) {
    std::unique_lock lock(mutex);
    running.push_back({now + (job.device.id == 0 ? 1 : 4)});
    const std::future<void> let_go = running.back().let_go.get_future();
    started.notify_one();
    lock.unlock();
    let_go.wait();
  };
  std::ranges::generate(ended, [&] { return pool.submit(work, {.policy = policy}); });
  for (int done = 1; done <= jobs; ++done) {
    const std::vector<int> busy = each(pool, &DeviceStatus::running);
    std::unique_lock lock(mutex);
    started.wait(lock, [&] { return std::ssize(running) == busy[0] + busy[1]; });
    const auto first = std::ranges::min_element(running, {}, &Running::ends_at);
    now = first->ends_at;
    running.erase(first);  // Which breaks its promise, and so lets it go.
    lock.unlock();
    while (std::ranges::count_if(ended, is_ready<void>) < done) {
      std::this_thread::yield();
    }
  }
  return now;
}

TEST(Throughput, LeastLoadedBeatsRoundRobinWhenOneDeviceIsFourTimesSlower) {
  // A ratio of 2.5: the slow device gets a fifth of the jobs, and not half.
  EXPECT_EQ(makespan(Policy::round_robin, 40), 80);
  EXPECT_EQ(makespan(Policy::least_loaded, 40), 32);
}

}  // namespace
}  // namespace gpubench::pool
