#include "tests/cuda_sim/runtime/machine.hpp"

#include <cstdio>
#include <iterator>
#include <utility>

namespace cuda_sim {
namespace {

void report(Statistics& statistics, const std::string& what) {
  std::fprintf(stderr, "CUDA simulator: %s\n", what.c_str());
  statistics.faults.push_back(what);
}

}  // namespace

Machine::Machine(const Config& settings)
    : config(settings), devices(settings.devices.size()), random(settings.seed) {
  statistics.launches.resize(devices.size());
}

void Machine::misuse(cudaError_t status, const std::string& what) {
  report(statistics, what);
  throw Refusal{status};
}

void Machine::crash(cudaError_t status, const std::string& what) {
  report(statistics, what);
  sticky_error = status;
}

void Machine::require_health() const {
  if (config.driver_version < CUDART_VERSION) {
    throw Refusal{cudaErrorInsufficientDriver};
  }
  if (devices.empty()) {
    throw Refusal{cudaErrorNoDevice};
  }
  if (sticky_error != cudaSuccess) {
    throw Refusal{sticky_error};
  }
}

void Machine::require_device(int device) const {
  if (device < 0 || std::cmp_greater_equal(device, devices.size())) {
    throw Refusal{cudaErrorInvalidDevice};
  }
}

const Allocation* Machine::find(const void* address, std::size_t* room) const {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  const auto after = allocations.upper_bound(place);
  if (after == allocations.begin()) {
    return nullptr;
  }
  const auto& [start, allocation] = *std::prev(after);
  // Ordinary memory may begin exactly where a registered range ends.
  const std::size_t reach =
      allocation.bytes + (allocation.kind == Allocation::Kind::device ? 1 : 0);
  if (place - start >= reach) {
    return nullptr;
  }
  if (room != nullptr) {
    *room = allocation.bytes - (place - start);
  }
  return &allocation;
}

const std::shared_ptr<CUstream_st>& Machine::stream(cudaStream_t handle) {
  if (!streams.contains(handle)) {
    misuse(cudaErrorInvalidResourceHandle, "the default stream, or a destroyed one, was used");
  }
  return streams.at(handle);
}

CUevent_st& Machine::event(cudaEvent_t handle) {
  if (!events.contains(handle)) {
    misuse(cudaErrorInvalidResourceHandle, "a null or destroyed event was used");
  }
  return *events.at(handle);
}

void Machine::enqueue(CUstream_st& stream, std::function<void()> operation) {
  stream.queue.push_back(std::move(operation));
  // Running late shows a read that comes too soon; only running early shows a write that does.
  if (config.order == Order::random && random() % 2 == 0) {
    advance(stream);
  }
}

void Machine::finish_device(int device) {
  for (const auto& [handle, stream] : streams) {
    if (stream->device == device) {
      advance(*stream);
    }
  }
}

void advance(CUstream_st& stream, std::size_t position) {
  while (stream.finished < position && !stream.queue.empty()) {
    if (machine().sticky_error == cudaSuccess) {
      stream.queue.front()();
    }
    stream.queue.pop_front();
    ++stream.finished;
  }
}

std::mutex& runtime_mutex() {
  static std::mutex mutex;
  return mutex;
}

Machine& machine() {
  // Never destroyed: the product's static objects may free their handles at exit.
  static auto* const instance = new Machine(config_from_environment());
  return *instance;
}

cudaError_t release_call(const std::function<void(Machine&)>& body) {
  const std::scoped_lock lock(runtime_mutex());
  try {
    body(machine());
    machine().require_health();
    return cudaSuccess;
  } catch (const Refusal& refusal) {
    last_error = refusal.status;
    return refusal.status;
  }
}

cudaError_t runtime_call(const std::function<void(Machine&)>& body) {
  return release_call([&](Machine& state) {
    state.require_health();
    body(state);
  });
}

}  // namespace cuda_sim
