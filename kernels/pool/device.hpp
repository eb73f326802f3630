#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>

namespace gpubench::pool {

/// One slot's way to its device. It is opened, used and destroyed on that slot's thread.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// Before each job: makes the device current.
  virtual void begin() = 0;
  /// After each job, even one that threw: waits for the work that it queued.
  virtual void finish() = 0;
};

enum class Runtime : std::uint8_t { other, cuda, opencl };

inline constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// How long a driver, or a caller's probe, may take to answer.
inline constexpr std::chrono::seconds default_probe_timeout{60};

struct Device {
  int id = 0;  ///< Unique in its pool.
  std::string name{};
  Runtime runtime = Runtime::other;
  bool is_cpu = false;
  /// The most that its running jobs may reserve together. Discovery gives all of its memory.
  std::uint64_t budget_bytes = unlimited;
  int slots = 1;  ///< Jobs at once; each slot has a thread and a stream.
  /// Optional. Called by Pool::refresh.
  std::function<std::uint64_t()> free_bytes{};
  /// Optional. Called before a slot's first job.
  std::function<std::unique_ptr<Stream>()> open_stream{};
};

}  // namespace gpubench::pool
