#pragma once

// Move-only owners of CUDA objects. Each remembers its device and makes it current for its own
// calls, so any thread may use or destroy it.

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "kernels/cuda/check.hpp"

namespace gpubench::gpu {

/// Destroys a handle with its device current, and never throws.
struct CudaDeleter {
  int device = 0;
  bool host_memory = false;

  void operator()(cudaStream_t stream) const;
  void operator()(cudaEvent_t event) const;
  void operator()(void* memory) const;
};

template <typename Handle>
class CudaHandle {
 public:
  [[nodiscard]] Handle get() const { return handle_.get(); }
  [[nodiscard]] int device() const { return handle_.get_deleter().device; }

 protected:
  void own(Handle handle, CudaDeleter deleter) { handle_ = Owner(handle, deleter); }

 private:
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter>;
  Owner handle_;
};

class CudaEvent;

/// A stream that does not synchronise with the default one. Its work ends before it does.
class CudaStream : public CudaHandle<cudaStream_t> {
 public:
  explicit CudaStream(int device);

  /// Queues a copy, in the direction that `kind` gives.
  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) const;
  /// Holds later work back until the event's latest record, which may be on another device.
  void wait_for(const CudaEvent& event) const;
  void synchronize() const;
};

class CudaEvent : public CudaHandle<cudaEvent_t> {
 public:
  explicit CudaEvent(int device, unsigned flags = cudaEventDefault);

  /// `stream` must be on this event's device.
  void record(const CudaStream& stream) const;
  void synchronize() const;
  /// Waits for this event; gives the time since an earlier one on the same device.
  [[nodiscard]] double ms_since(const CudaEvent& earlier) const;
};

class CudaMemory : public CudaHandle<void*> {
 public:
  template <typename T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(get());
  }
};

/// Uninitialised device memory; none if default-constructed.
class DeviceMemory : public CudaMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(int device, std::size_t bytes);
};

/// Uninitialised page-locked host memory that every device can use; none if default-constructed.
class PinnedMemory : public CudaMemory {
 public:
  PinnedMemory() = default;
  PinnedMemory(int device, std::size_t bytes);
};

}  // namespace gpubench::gpu
