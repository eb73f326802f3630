// A job from its submission to its future: streams, errors, timeouts, cancellation and shutdown.

#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include "tests/pool/support.hpp"

namespace gpubench::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct OwnError {
  int code;
};

class TracingStream final : public Stream {
 public:
  TracingStream(std::string& trace, const bool& faulty) : trace_(&trace), faulty_(&faulty) {
    note("open");
  }
  ~TracingStream() override { note("close"); }

  void begin() override { note("begin"); }
  void finish() override {
    note("finish");
    if (*faulty_) {
      throw DeviceError("the kernel faulted");
    }
  }
  void note(const char* step) {
    EXPECT_EQ(std::this_thread::get_id(), thread_);
    *trace_ += std::string(step) + ' ';
  }

 private:
  std::string* trace_;
  const bool* faulty_;
  std::thread::id thread_ = std::this_thread::get_id();
};

TEST(Job, RunsOnAWorkerEvenWhenASlotIsFreeAndMayBeMoveOnly) {
  Pool pool({{.id = 0}});
  auto thread = pool.submit([](const JobContext&) { return std::this_thread::get_id(); });
  EXPECT_NE(thread.get(), std::this_thread::get_id());
  auto value = pool.submit(
      [held = std::make_unique<int>(7)](const JobContext&) mutable { return std::move(held); });
  EXPECT_EQ(*value.get(), 7);
}

TEST(Job, ItsOwnExceptionArrivesUnchangedAndItsBytesAreReleased) {
  Pool pool({{.id = 0, .budget_bytes = 10}});
  const auto captured = std::make_shared<int>();
  auto failed = pool.submit([captured](const JobContext&) { throw OwnError{17}; }, {.bytes = 10});
  EXPECT_THAT([shared = failed.share()] { shared.get(); },
              testing::Throws<OwnError>(testing::Field(&OwnError::code, 17)));
  EXPECT_EQ(captured.use_count(), 1);
  EXPECT_THAT(each(pool, &DeviceStatus::reserved_bytes), ElementsAre(0));
}

TEST(Job, MaySubmitAnother) {
  Pool pool({{.id = 4}});
  EXPECT_EQ(pool.submit([&](const JobContext&) { return pool.submit(device_id); }).get().get(), 4);
}

TEST(Streams, OneIsOpenedOnFirstUseAndFinishedAfterEveryJob) {
  std::string trace;
  bool faulty = false;
  Pool pool({{.open_stream = [&] { return std::make_unique<TracingStream>(trace, faulty); }}});
  EXPECT_EQ(trace, "");
  const auto work = [](const JobContext& job) {
    dynamic_cast<TracingStream&>(*job.stream).note("job");
  };
  pool.submit(work).get();
  faulty = true;
  expect_error<DeviceError>(pool.submit(work), "the kernel faulted");
  EXPECT_THROW(pool.submit([](const JobContext&) { throw OwnError{}; }).get(), OwnError);
  pool.shutdown();
  EXPECT_EQ(trace, "open begin job finish begin job finish begin finish close ");
}

TEST(Streams, OneThatDoesNotOpenFailsItsJobAndIsTriedAgain) {
  int attempts = 0;
  Pool pool({{.open_stream = [&]() -> std::unique_ptr<Stream> {
    if (++attempts == 1) {
      throw DeviceError("the device is busy");
    }
    return nullptr;
  }}});
  expect_error<DeviceError>(pool.submit(device_id), "busy");
  EXPECT_EQ(pool.submit(device_id).get(), 0);
}

TEST(Timeout, CoversWaiting) {
  Pool pool({{.id = 0}});
  const HeldJob held(pool, {});
  expect_error<TimeoutError>(
      pool.submit([](const JobContext&) { ADD_FAILURE(); }, {.tag = "late", .timeout = 1ms}),
      "job 'late' timed out while waiting");
  EXPECT_THAT(each(pool, &DeviceStatus::waiting), ElementsAre(0));
}

TEST(Timeout, CoversRunningAndDiscardsTheResult) {
  Pool pool({{.id = 3}});
  std::atomic<bool> ran = false;
  const auto work = [&](const JobContext& job) {
    ran = true;
    wait_for_stop(job);
    return 1;
  };
  // On a busy machine a short timeout can pass before the job starts.
  for (auto timeout = 5ms; !ran.load(); timeout *= 2) {
    std::future<int> result = pool.submit(work, {.timeout = timeout});
    result.wait();
    expect_error<TimeoutError>(std::move(result), ran ? "timed out on device 3" : "while waiting");
  }
}

TEST(Timeout, OfZeroNeverRunsAndTheLongestNeverEnds) {
  Pool pool({{.id = 0}});
  expect_error<TimeoutError>(pool.submit([](const JobContext&) { ADD_FAILURE(); }, {.timeout = 0s}),
                             "while waiting");
  EXPECT_EQ(pool.submit(device_id, {.timeout = std::chrono::nanoseconds::max()}).get(), 0);
}

TEST(Cancellation, ReachesJobsThatAreRunningWaitingOrNotYetSubmitted) {
  Pool pool({{.id = 0}});
  std::stop_source source;
  const JobOptions options{.bytes = 5, .timeout = 1h, .cancel = source.get_token()};
  std::promise<void> started;
  auto running = pool.submit(
      [&](const JobContext& job) {
        started.set_value();
        wait_for_stop(job);
      },
      options);
  const auto never = [](const JobContext&) { ADD_FAILURE(); };
  auto waiting = pool.submit(never, options);
  std::future<int> bystander = pool.submit(device_id);
  started.get_future().wait();
  source.request_stop();
  expect_error<CancelledError>(std::move(running), "cancelled on device 0");
  expect_error<CancelledError>(std::move(waiting), "cancelled while waiting");
  expect_error<CancelledError>(pool.submit(never, options), "already set");
  EXPECT_EQ(bystander.get(), 0);
  EXPECT_THAT(each(pool, &DeviceStatus::reserved_bytes), ElementsAre(0));
}

TEST(Cancellation, OfAllLeavesThePoolUsable) {
  Pool pool({{.id = 0}});
  auto first = pool.submit(wait_for_stop);
  auto second = pool.submit(wait_for_stop);
  pool.cancel_all();
  expect_error<CancelledError>(std::move(first), "cancelled");
  expect_error<CancelledError>(std::move(second), "cancelled");
  EXPECT_EQ(pool.submit(device_id).get(), 0);
}

TEST(Shutdown, FinishesWhatWasSubmittedAndRefusesTheRest) {
  std::atomic<int> done = 0;
  std::stop_source outlives_the_pool;
  {
    Pool pool({{.id = 0}, {.id = 1, .slots = 2}});
    for (int job = 0; job < 100; ++job) {
      pool.submit([&](const JobContext&) { ++done; }, {.cancel = outlives_the_pool.get_token()});
    }
  }
  outlives_the_pool.request_stop();
  EXPECT_EQ(done, 100);

  Pool pool({{.id = 0}});
  pool.shutdown();
  expect_error<CancelledError>(pool.submit(device_id), "shut down");
  EXPECT_THROW(pool.add({.id = 1}), std::logic_error);
}

TEST(Logging, TellsEachJobsStoryAndMayUseThePoolOrThrow) {
  using enum Event::Kind;
  std::vector<std::string> lines;
  std::vector<Event::Kind> kinds;
  Pool pool({{.id = 2, .budget_bytes = 1}}, [&](const Event& event) {
    lines.emplace_back(event.message);
    kinds.push_back(event.kind);
    EXPECT_EQ(event.device.has_value(), event.tag == "a" || event.tag == "b");
    EXPECT_EQ(pool.status().size(), 1U);
    throw OwnError{};
  });
  EXPECT_EQ(pool.submit(device_id, {.tag = "a"}).get(), 2);
  pool.submit([](const JobContext&) { throw std::runtime_error("no luck"); }, {.tag = "b"}).wait();
  pool.submit(device_id, {.tag = "c", .bytes = 2}).wait();
  pool.submit(device_id, {.timeout = 0s}).wait();
  EXPECT_THAT(kinds, ElementsAre(started, done, started, failed, refused, timed_out));
  EXPECT_THAT(lines,
              ElementsAre("job 'a' started on device 2", "job 'a' ended on device 2",
                          "job 'b' started on device 2", "job 'b' failed on device 2: no luck",
                          testing::StartsWith("job 'c' was refused: needs 2 bytes"),
                          "a job timed out while waiting"));
}

}  // namespace
}  // namespace gpubench::pool
