#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "device.hpp"
#include "errors.hpp"
#include "job.hpp"

namespace gpubench::pool {

namespace detail {
class Dispatcher;
}

/// A job has a `started` event if it runs, and always one other.
struct Event {
  enum class Kind : std::uint8_t { started, done, failed, refused, timed_out, cancelled };

  Kind kind = Kind::started;
  std::string_view tag;
  std::optional<int> device;
  std::string_view message;  ///< The whole event, as a line for people.
};

/// Called from several threads at once, with no lock held. What it throws is dropped.
using Log = std::function<void(const Event&)>;

struct DeviceStatus {
  int id = 0;
  bool enabled = true;
  int running = 0;
  std::size_t waiting = 0;  ///< Jobs that it may get; one job can wait for several devices.
  std::uint64_t reserved_bytes = 0;
  std::uint64_t peak_reserved_bytes = 0;
  std::optional<std::uint64_t> free_bytes;  ///< At the last refresh.
};

/// Runs independent jobs on devices. Any thread may call any member, but a job or the log must not
/// wait for its own pool.
class Pool {
 public:
  explicit Pool(std::vector<Device> devices = {}, Log log = {});
  explicit Pool(std::initializer_list<Device> devices, Log log = {})
      : Pool(std::vector<Device>(devices), std::move(log)) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  /// Calls `shutdown`.
  ~Pool();

  /// Throws std::invalid_argument for an id that is taken, or no slots.
  void add(Device device);
  /// A disabled device is left out for jobs submitted from now on. Throws SelectionError.
  void set_enabled(int id, bool enabled);
  /// Asks the enabled devices for their free memory, which Policy::most_free goes by. If one fails,
  /// it keeps its old figure, the others are still asked, and this throws ProbeError.
  void refresh(std::chrono::nanoseconds timeout = default_probe_timeout);
  [[nodiscard]] std::vector<DeviceStatus> status() const;

  /// Queues `work(const JobContext&)`, and returns its std::future. Every error arrives there; a
  /// refusal is there when this returns. By the time the future is ready, the job's stream is idle,
  /// `work` is destroyed, and its slot and bytes are released.
  template <typename Work>
  auto submit(Work work, JobOptions options = {}) {
    auto task = std::make_unique<detail::TaskOf<Work>>(std::move(work));
    auto future = task->future();
    enqueue(std::move(task), std::move(options));
    return future;
  }

  /// Returns when every job has ended and its future is ready.
  void wait();
  /// Cancels every job that is waiting or running.
  void cancel_all();
  /// Refuses further jobs, lets those it has run to their end, and closes the streams.
  void shutdown();

 private:
  void enqueue(std::unique_ptr<detail::Task> task, JobOptions options);

  std::unique_ptr<detail::Dispatcher> dispatcher_;
};

}  // namespace gpubench::pool
