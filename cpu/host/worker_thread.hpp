#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace gpubench::host {

/// A thread that runs jobs in the order of their submission and sleeps between them. It may use
/// every CPU of the process, even when a pinned thread creates it.
class WorkerThread {
 public:
  WorkerThread();
  /// Finishes the jobs that are waiting.
  ~WorkerThread();

  /// The future rethrows what `job` throws.
  template <class Job>
  std::future<void> submit(Job&& job) {
    return enqueue(std::packaged_task<void()>(std::forward<Job>(job)));
  }

 private:
  std::future<void> enqueue(std::packaged_task<void()> job);
  /// Waits for a job; an empty one means that it is time to stop.
  std::packaged_task<void()> next_job();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void()>> jobs_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace gpubench::host
