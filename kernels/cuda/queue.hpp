#pragma once

// The device interface on CUDA, with the raw handles in reach for launching kernels.

#include <cstddef>
#include <memory>
#include <span>

#include "kernels/cuda/handles.hpp"
#include "kernels/device.hpp"

namespace gpubench::gpu {

class CudaBuffer final : public Buffer {
 public:
  CudaBuffer(int device, std::size_t bytes) : memory_(device, bytes) {}

  [[nodiscard]] const DeviceMemory& memory() const { return memory_; }

 private:
  DeviceMemory memory_;
};

/// The address of a buffer that a CudaQueue allocated.
template <typename T>
[[nodiscard]] T* device_pointer(const Buffer& buffer) {
  return static_cast<const CudaBuffer&>(buffer).memory().as<T>();
}

class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(int device) : stream_(device) {}

  [[nodiscard]] int device() const { return stream_.device(); }
  [[nodiscard]] const CudaStream& stream() const { return stream_; }

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override;
  std::unique_ptr<PinnedBuffer> allocate_pinned(std::size_t bytes) override;
  void upload(Buffer& to, std::size_t offset, std::span<const std::byte> from) override;
  void download(std::span<std::byte> to, const Buffer& from, std::size_t offset) override;
  std::unique_ptr<Event> record() override;
  void wait_for(const Event& event) override;
  void finish() override;
  std::unique_ptr<PeerLink> link_from(Queue& source) override;

 private:
  CudaStream stream_;
};

}  // namespace gpubench::gpu
