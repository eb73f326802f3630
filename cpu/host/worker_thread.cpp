#include "cpu/host/worker_thread.hpp"

#include "cpu/host/placement.hpp"

namespace gpubench::host {

WorkerThread::WorkerThread()
    : thread_([this, cpus = allowed_cpus()] {
        bind_this_thread(cpus);
        while (true) {
          std::packaged_task<void()> job = next_job();
          if (!job.valid()) {
            return;
          }
          job();
        }
      }) {}

WorkerThread::~WorkerThread() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

std::future<void> WorkerThread::enqueue(std::packaged_task<void()> job) {
  std::future<void> done = job.get_future();
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  changed_.notify_one();
  return done;
}

std::packaged_task<void()> WorkerThread::next_job() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
  if (jobs_.empty()) {
    return {};
  }
  std::packaged_task<void()> job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

}  // namespace gpubench::host
