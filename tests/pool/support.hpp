#pragma once

#include <gmock/gmock.h>

#include <condition_variable>
#include <future>
#include <mutex>
#include <vector>

#include "kernels/pool/pool.hpp"

namespace gpubench::pool {

inline int device_id(const JobContext& job) { return job.device.id; }

template <typename Result>
bool is_ready(const std::future<Result>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

template <typename Error, typename Result>
void expect_error(std::future<Result> future, const char* words) {
  // The matcher may call it twice.
  EXPECT_THAT([shared = future.share()] { shared.get(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
}

inline JobOptions on(int device, std::uint64_t bytes = 0) {
  return {.bytes = bytes, .policy = Policy::specific, .device = device};
}

inline void wait_for_stop(const JobContext& job) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, job.stop, [] { return false; });
}

/// A job that keeps its slot and bytes until it is let go, or destroyed.
class HeldJob {
 public:
  HeldJob(Pool& pool, JobOptions options) {
    device_ = pool.submit(
        [let_go = let_go_.get_future()](const JobContext& job) {
          let_go.wait();
          return job.device.id;
        },
        std::move(options));
  }

  /// Lets it go and waits for it. Returns the device that it ran on.
  int finish() {
    let_go_.set_value();
    return device_.get();
  }

 private:
  std::promise<void> let_go_;
  std::future<int> device_;
};

/// One field of each device's status.
template <typename Field>
std::vector<Field> each(const Pool& pool, Field DeviceStatus::* field) {
  std::vector<Field> values;
  for (const DeviceStatus& device : pool.status()) {
    values.push_back(device.*field);
  }
  return values;
}

}  // namespace gpubench::pool
