// Copies and fills. Even one of pageable memory reads and writes only when its turn comes: the
// runtime promises no more.

#include "tests/cuda_sim/runtime/machine.hpp"

using cuda_sim::Allocation;
using cuda_sim::Machine;
using cuda_sim::runtime_call;

namespace {

constexpr int pageable = -1;
constexpr int pinned = -2;

struct Copy {
  void* to;
  std::size_t to_pitch;
  const void* from;
  std::size_t from_pitch;
  std::size_t width;
  std::size_t height;

  [[nodiscard]] std::size_t extent(std::size_t pitch) const {
    return ((height - 1) * pitch) + width;
  }
};

/// The device that holds a range, or `pageable` or `pinned`.
int owner(Machine& machine, const void* memory, std::size_t bytes) {
  std::size_t room = 0;
  const Allocation* allocation = machine.find(memory, &room);
  if (allocation == nullptr) {
    return pageable;
  }
  if (bytes > room) {
    machine.misuse(cudaErrorInvalidValue, "a copy runs past the end of its allocation");
  }
  return allocation->kind == Allocation::Kind::device ? allocation->device : pinned;
}

cudaMemcpyKind direction(int to, int from) {
  if (from < 0) {
    return to < 0 ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
  }
  return to < 0 ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

bool linked(const Machine& machine, int to, int from) {
  return to >= 0 && from >= 0 &&
         (machine.devices[to].peers.contains(from) || machine.devices[from].peers.contains(to));
}

void enqueue(Machine& machine, const Copy& copy, cudaMemcpyKind kind, cudaStream_t handle) {
  CUstream_st& stream = *machine.stream(handle);
  if (copy.width == 0 || copy.height == 0) {
    return;
  }
  if (copy.width > copy.to_pitch || copy.width > copy.from_pitch) {
    machine.misuse(cudaErrorInvalidPitchValue, "a copy's rows are wider than their pitch");
  }
  const int to = owner(machine, copy.to, copy.extent(copy.to_pitch));
  const int from = owner(machine, copy.from, copy.extent(copy.from_pitch));
  if (kind != cudaMemcpyDefault && kind != direction(to, from)) {
    machine.misuse(cudaErrorInvalidValue, "a copy's direction does not match its pointers");
  }

  const std::size_t bytes = copy.width * copy.height;
  std::size_t delivered = copy.width;
  if (to == pageable || from == pageable) {
    machine.statistics.pageable_bytes += bytes;
  } else if (to == pinned || from == pinned) {
    machine.statistics.pinned_bytes += bytes;
  } else if (linked(machine, to, from)) {
    machine.statistics.peer_bytes += bytes;
    delivered /= machine.config.peers == cuda_sim::Peers::lossy ? 2 : 1;
  }

  machine.enqueue(stream, [=, &machine] {
    if ((to != pageable && machine.find(copy.to) == nullptr) ||
        (from != pageable && machine.find(copy.from) == nullptr)) {
      machine.crash(cudaErrorIllegalAddress, "memory was freed before its copy ran");
      return;
    }
    for (std::size_t row = 0; row < copy.height; ++row) {
      std::memcpy(static_cast<char*>(copy.to) + (row * copy.to_pitch),
                  static_cast<const char*>(copy.from) + (row * copy.from_pitch), delivered);
    }
  });
}

}  // namespace

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return runtime_call([&](Machine& machine) {
    enqueue(machine, {to, to_pitch, from, from_pitch, width, height}, kind, stream);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return runtime_call([&](Machine& machine) {
    if (bytes > 0 &&
        (owner(machine, to, bytes) != to_device || owner(machine, from, bytes) != from_device)) {
      machine.misuse(cudaErrorInvalidValue, "a peer copy names the wrong device");
    }
    enqueue(machine, {to, bytes, from, bytes, bytes, 1}, cudaMemcpyDeviceToDevice, stream);
  });
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return runtime_call([&](Machine& machine) {
    CUstream_st& queue = *machine.stream(stream);
    if (bytes == 0) {
      return;
    }
    if (owner(machine, memory, bytes) != queue.device) {
      machine.misuse(cudaErrorInvalidValue, "a fill of memory that is not on the stream's device");
    }
    machine.enqueue(queue, [=] { std::memset(memory, value, bytes); });
  });
}
