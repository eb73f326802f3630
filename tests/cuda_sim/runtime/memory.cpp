// Allocations. Device memory is heap memory, so AddressSanitizer guards it.

#include <algorithm>
#include <new>

#include "tests/cuda_sim/runtime/machine.hpp"

using cuda_sim::Allocation;
using cuda_sim::current_device;
using cuda_sim::Machine;
using cuda_sim::Refusal;
using cuda_sim::release_call;
using cuda_sim::runtime_call;

namespace {

constexpr std::align_val_t alignment{256};

std::uintptr_t address_of(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

/// New memory holds NaN as floats and no valid cell as bytes, so reading it spoils the result.
void* allocate(Machine& machine, Allocation::Kind kind, std::size_t bytes) {
  if (bytes == 0) {
    return nullptr;
  }
  void* memory = ::operator new(bytes, alignment);
  std::memset(memory, 0xff, bytes);
  machine.allocations[address_of(memory)] = {kind, current_device, bytes};
  return memory;
}

/// Waits for the allocation's device, as the runtime does, and forgets the allocation.
Allocation retire(Machine& machine, Allocation::Kind kind, const void* memory) {
  const auto found = machine.allocations.find(address_of(memory));
  if (found == machine.allocations.end() || found->second.kind != kind) {
    machine.misuse(cudaErrorInvalidValue, "memory was freed twice, or by the wrong call");
  }
  const Allocation allocation = found->second;
  machine.finish_device(allocation.device);
  machine.allocations.erase(found);
  return allocation;
}

}  // namespace

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return runtime_call([&](Machine& machine) {
    *total = machine.config.devices[current_device].memory_bytes;
    *free = *total - machine.devices[current_device].used_bytes;
  });
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  return runtime_call([&](Machine& machine) {
    std::size_t& used = machine.devices[current_device].used_bytes;
    if (++machine.allocation_attempts == machine.config.fail_allocation ||
        bytes > machine.config.devices[current_device].memory_bytes - used) {
      throw Refusal{cudaErrorMemoryAllocation};
    }
    *memory = allocate(machine, Allocation::Kind::device, bytes);
    used += bytes;
    ++machine.statistics.device_allocations;
    machine.statistics.peak_device_bytes = std::max(machine.statistics.peak_device_bytes, used);
  });
}

cudaError_t cudaFree(void* memory) {
  return release_call([&](Machine& machine) {
    if (memory != nullptr) {
      const Allocation allocation = retire(machine, Allocation::Kind::device, memory);
      machine.devices[allocation.device].used_bytes -= allocation.bytes;
      ::operator delete(memory, alignment);
    }
  });
}

cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned /*flags*/) {
  return runtime_call(
      [&](Machine& machine) { *memory = allocate(machine, Allocation::Kind::pinned, bytes); });
}

cudaError_t cudaFreeHost(void* memory) {
  return release_call([&](Machine& machine) {
    if (memory != nullptr) {
      retire(machine, Allocation::Kind::pinned, memory);
      ::operator delete(memory, alignment);
    }
  });
}

cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned /*flags*/) {
  return runtime_call([&](Machine& machine) {
    if (memory == nullptr || bytes == 0) {
      throw Refusal{cudaErrorInvalidValue};
    }
    const auto next = machine.allocations.lower_bound(address_of(memory));
    if (machine.find(memory) != nullptr ||
        (next != machine.allocations.end() && next->first < address_of(memory) + bytes)) {
      throw Refusal{cudaErrorHostMemoryAlreadyRegistered};
    }
    machine.allocations[address_of(memory)] = {Allocation::Kind::registered, current_device, bytes};
  });
}

cudaError_t cudaHostUnregister(void* memory) {
  return release_call(
      [&](Machine& machine) { retire(machine, Allocation::Kind::registered, memory); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* memory) {
  return runtime_call([&](Machine& machine) {
    *attributes = {cudaMemoryTypeUnregistered, -2};
    if (const Allocation* allocation = machine.find(memory)) {
      const bool on_device = allocation->kind == Allocation::Kind::device;
      *attributes = {on_device ? cudaMemoryTypeDevice : cudaMemoryTypeHost, allocation->device};
    }
  });
}
