#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <future>
#include <optional>
#include <stop_token>
#include <string>
#include <type_traits>
#include <utility>

#include "device.hpp"
#include "policy.hpp"

namespace gpubench::pool {

struct JobOptions {
  std::string tag{};        ///< Names the job in the log and in errors.
  std::uint64_t bytes = 0;  ///< Reserved from its device's budget while it runs.
  Policy policy = Policy::least_loaded;
  std::optional<int> device{};  ///< An id: for Policy::specific, and for no other.
  std::optional<std::chrono::nanoseconds> timeout{};  ///< From submission to the job's end.
  std::stop_token cancel{};
};

/// What a running job is given.
struct JobContext {
  const Device& device;
  int slot;        ///< From 0. No other job has this slot of the device until this one ends.
  Stream* stream;  ///< Null if the device has no `open_stream`.
  std::uint64_t reserved_bytes;  ///< On the device when this job started, with its own.
  /// Set on a timeout or a cancellation. The job should then return; its result is discarded.
  std::stop_token stop;
};

namespace detail {

/// A callable and its promise, with their types hidden.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  virtual void run(const JobContext& context) = 0;
  /// Destroys the callable, and so whatever it holds.
  virtual void release() = 0;
  /// Makes the future ready: with the error if there is one, and else with what `run` gave.
  virtual void complete(std::exception_ptr error) = 0;
};

template <typename Work>
class TaskOf final : public Task {
 public:
  using Result = std::decay_t<std::invoke_result_t<Work&, const JobContext&>>;

  explicit TaskOf(Work work) : work_(std::move(work)) {}

  [[nodiscard]] std::future<Result> future() { return promise_.get_future(); }

  void run(const JobContext& context) override {
    if constexpr (std::is_void_v<Result>) {
      (*work_)(context);
    } else {
      result_.emplace((*work_)(context));
    }
  }

  void release() override { work_.reset(); }

  void complete(std::exception_ptr error) override {
    if (error) {
      promise_.set_exception(std::move(error));
    } else if constexpr (std::is_void_v<Result>) {
      promise_.set_value();
    } else {
      promise_.set_value(std::move(*result_));
    }
  }

 private:
  std::optional<Work> work_;
  std::optional<std::conditional_t<std::is_void_v<Result>, bool, Result>> result_;
  std::promise<Result> promise_;
};

}  // namespace detail
}  // namespace gpubench::pool
