#pragma once

// The simulated machine's state, and the frame around every runtime call.

#include <cuda_runtime.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "tests/cuda_sim/control.hpp"

struct CUstream_st {
  int device = 0;
  std::deque<std::function<void()>> queue;
  std::size_t finished = 0;  ///< Operations that have left the queue.
};

struct CUevent_st {
  /// One cudaEventRecord. A wait keeps the record that it saw, whatever is recorded later.
  struct Record {
    std::shared_ptr<CUstream_st> stream;
    std::size_t position = 0;  ///< Reached once this many of the stream's operations have finished.
    std::chrono::steady_clock::time_point time;

    [[nodiscard]] bool reached() const { return stream->finished >= position; }
  };

  int device = 0;
  bool timed = true;
  std::shared_ptr<Record> record;
};

namespace cuda_sim {

/// Ends a runtime call with this status.
struct Refusal {
  cudaError_t status;
};

struct Allocation {
  enum class Kind { device, pinned, registered };

  Kind kind = Kind::device;
  int device = 0;
  std::size_t bytes = 0;
};

/// Every byte of a device's UUID. Above 0x7f, to show one that is printed through a signed char.
[[nodiscard]] constexpr int uuid_byte(int device) { return 0xa0 + device; }

struct Device {
  std::size_t used_bytes = 0;
  std::size_t queued_kernels = 0;
  std::set<int> peers;  ///< Those whose memory it may reach.
};

struct Machine {
  explicit Machine(const Config& settings);

  /// Records a fault and refuses the call.
  [[noreturn]] void misuse(cudaError_t status, const std::string& what);
  /// Records a fault in queued work; every later call fails.
  void crash(cudaError_t status, const std::string& what);
  /// Refuses the call if there is no usable driver, or after a crash.
  void require_health() const;
  void require_device(int device) const;

  /// The allocation that holds `address` or ends at it; null for ordinary host memory.
  [[nodiscard]] const Allocation* find(const void* address, std::size_t* room = nullptr) const;

  [[nodiscard]] const std::shared_ptr<CUstream_st>& stream(cudaStream_t handle);
  [[nodiscard]] CUevent_st& event(cudaEvent_t handle);
  void enqueue(CUstream_st& stream, std::function<void()> operation);
  void finish_device(int device);

  Config config;
  std::vector<Device> devices;
  std::map<std::uintptr_t, Allocation> allocations;
  std::map<cudaStream_t, std::shared_ptr<CUstream_st>> streams;
  std::map<cudaEvent_t, std::unique_ptr<CUevent_st>> events;
  std::mt19937_64 random;
  cudaError_t sticky_error = cudaSuccess;
  std::size_t allocation_attempts = 0;
  std::size_t launch_attempts = 0;
  Statistics statistics;
};

/// Runs queued operations until `position` of them have finished, or none is left.
void advance(CUstream_st& stream, std::size_t position = SIZE_MAX);

/// Guards the machine, and is held while a kernel runs.
[[nodiscard]] std::mutex& runtime_mutex();
[[nodiscard]] Machine& machine();
[[nodiscard]] Config config_from_environment();

inline thread_local int current_device = 0;
inline thread_local cudaError_t last_error = cudaSuccess;

/// A call that frees something: it still does so after a crash, and then reports the crash.
cudaError_t release_call(const std::function<void(Machine&)>& body);
/// Any other call.
cudaError_t runtime_call(const std::function<void(Machine&)>& body);

}  // namespace cuda_sim
