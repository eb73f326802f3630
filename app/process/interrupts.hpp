#pragma once

#include <functional>
#include <mutex>

namespace gpubench::app {

/// Ends the process on SIGINT or SIGTERM, from a thread of its own: so it is prompt even inside a
/// long case, and kernels know nothing of signals.
class Interrupts {
 public:
  /// Call it before any other thread starts, since they inherit the blocked signals. This object
  /// must then last as long as the process.
  void listen();

  /// What to do before exiting, in place of any earlier action.
  void set_last_action(std::function<void()> action);

  /// An interrupt waits until this is released.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> defer() { return std::unique_lock(mutex_); }

 private:
  std::recursive_mutex mutex_;
  std::function<void()> last_action_;
};

}  // namespace gpubench::app
