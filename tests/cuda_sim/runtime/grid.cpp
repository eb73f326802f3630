// A block's threads take turns: each runs until it ends or has to wait for others. A thread keeps
// a fiber only while it waits, so a kernel that never synchronises runs as a plain loop.

#include "tests/cuda_sim/runtime/grid.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <vector>

#include "tests/cuda_sim/runtime/fiber.hpp"

namespace cuda_sim {
namespace {

constexpr unsigned lanes = 32;
constexpr std::size_t vector_bytes = 16;

struct Warp {
  unsigned existing = 0;
  unsigned waiting = 0;
  std::vector<unsigned> arrivals;
  std::array<std::uint64_t, lanes> offered{};
  /// What was offered when the last lane arrived: a fast lane may offer again before a slow one
  /// reads.
  std::array<std::uint64_t, lanes> settled{};
};

struct AsyncCopy {
  void* to;
  std::array<char, vector_bytes> data;
};

struct Thread {
  uint3 index{};
  Fiber* fiber = nullptr;  ///< Set while it waits.
  std::vector<AsyncCopy> copies;
};

struct Launch {
  const std::function<void()>& body;
  Order order;
  std::mt19937_64& random;
  std::vector<char> shared;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<unsigned>
      ready;  ///< A stack, so that a warp runs as far ahead of the rest as it may.
  std::size_t at_barrier = 0;
  std::size_t finished = 0;
  unsigned running = 0;
  std::optional<std::string> fault;
};

struct FiberPool {
  std::vector<std::unique_ptr<Fiber>> all;
  std::vector<Fiber*> idle;
};

// The runtime's mutex guards these.
Launch* active = nullptr;
Fiber* running_fiber = nullptr;
FiberPool pool;

uint3 coordinates(std::size_t index, dim3 size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

/// Fills `indexes` with 0 to count − 1, the first to run at the back.
void line_up(std::vector<unsigned>& indexes, std::size_t count) {
  indexes.resize(count);
  std::iota(indexes.begin(), indexes.end(), 0U);
  if (active->order == Order::forward) {
    std::ranges::reverse(indexes);
  } else if (active->order == Order::random) {
    std::ranges::shuffle(indexes, active->random);
  }
}

Thread& take_next_thread() {
  active->running = active->ready.back();
  active->ready.pop_back();
  Thread& thread = active->threads[active->running];
  threadIdx = thread.index;
  return thread;
}

bool next_thread_is_new() {
  return !active->ready.empty() && active->threads[active->ready.back()].fiber == nullptr;
}

[[noreturn]] void run_new_threads() {
  for (;;) {
    while (next_thread_is_new()) {
      Thread& thread = take_next_thread();
      active->body();
      thread.fiber = nullptr;
      thread.copies.clear();
      ++active->finished;
    }
    pool.idle.push_back(running_fiber);
    running_fiber->yield();
  }
}

Fiber* idle_fiber() {
  if (pool.idle.empty()) {
    return pool.all.emplace_back(std::make_unique<Fiber>(run_new_threads)).get();
  }
  Fiber* fiber = pool.idle.back();
  pool.idle.pop_back();
  return fiber;
}

void suspend() {
  active->threads[active->running].fiber = running_fiber;
  running_fiber->yield();
}

void run_block() {
  std::ranges::fill(active->shared, '\xff');
  active->finished = 0;
  line_up(active->ready, active->threads.size());
  while (!active->ready.empty()) {
    running_fiber = next_thread_is_new() ? idle_fiber() : take_next_thread().fiber;
    running_fiber->resume();
  }
  if (active->finished < active->threads.size()) {
    active->fault = "a barrier or shuffle cannot complete: some threads never reach it";
    pool = {};
  }
}

}  // namespace

std::optional<std::string> run_grid(const cudaLaunchConfig_t& config,
                                    const std::function<void()>& thread, Order order,
                                    std::mt19937_64& random) {
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  Launch launch{thread,
                order,
                random,
                std::vector<char>(config.dynamicSmemBytes),
                std::vector<Thread>(threads),
                std::vector<Warp>((threads + lanes - 1) / lanes)};
  for (unsigned index = 0; index < threads; ++index) {
    launch.threads[index].index = coordinates(index, blockDim);
    launch.warps[index / lanes].existing |= 1U << (index % lanes);
  }
  active = &launch;
  std::vector<unsigned> blocks;
  line_up(blocks, std::size_t{gridDim.x} * gridDim.y * gridDim.z);
  for (; !blocks.empty() && !launch.fault; blocks.pop_back()) {
    blockIdx = coordinates(blocks.back(), gridDim);
    run_block();
  }
  active = nullptr;
  return launch.fault;
}

void* dynamic_shared() { return active->shared.data(); }

unsigned lane() { return active->running % lanes; }

std::uint64_t exchange(unsigned mask, std::uint64_t value, unsigned source) {
  Warp& warp = active->warps[active->running / lanes];
  mask &= warp.existing;
  warp.offered[lane()] = value;
  warp.waiting |= 1U << lane();
  warp.arrivals.push_back(active->running);
  if (warp.waiting == mask) {
    warp.settled = warp.offered;
    warp.waiting = 0;
    active->ready.insert(active->ready.end(), warp.arrivals.rbegin(), warp.arrivals.rend());
    warp.arrivals.clear();
  }
  suspend();
  return (mask >> source & 1) != 0 ? warp.settled[source] : ~std::uint64_t{0};
}

void copy_async(void* to, const void* from) {
  if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) %
          vector_bytes !=
      0) {
    active->fault = "an asynchronous copy is not aligned to 16 bytes";
  }
  AsyncCopy copy{to, {}};
  std::memcpy(copy.data.data(), from, vector_bytes);
  std::memset(to, 0xff, vector_bytes);
  active->threads[active->running].copies.push_back(copy);
}

void wait_for_copies() {
  std::vector<AsyncCopy>& copies = active->threads[active->running].copies;
  for (const AsyncCopy& copy : copies) {
    std::memcpy(copy.to, copy.data.data(), vector_bytes);
  }
  copies.clear();
}

}  // namespace cuda_sim

void __syncthreads() {
  using cuda_sim::active;
  if (++active->at_barrier == active->threads.size()) {
    active->at_barrier = 0;
    cuda_sim::line_up(active->ready, active->threads.size());
  }
  cuda_sim::suspend();
}
