#include "kernels/cuda/queue.hpp"

#include "kernels/cuda/peers.hpp"

namespace gpubench::gpu {
namespace {

class CudaPinnedBuffer final : public PinnedBuffer {
 public:
  CudaPinnedBuffer(int device, std::size_t bytes) : memory_(device, bytes), bytes_(bytes) {}

  std::span<std::byte> bytes() override { return {memory_.as<std::byte>(), bytes_}; }

 private:
  PinnedMemory memory_;
  std::size_t bytes_;
};

class QueuedEvent final : public Event {
 public:
  explicit QueuedEvent(const CudaStream& stream) : handle_(stream.device()) {
    handle_.record(stream);
  }

  static const CudaEvent& handle_of(const Event& event) {
    return static_cast<const QueuedEvent&>(event).handle_;
  }
  [[nodiscard]] double ms_since(const Event& earlier) const override {
    return handle_.ms_since(handle_of(earlier));
  }

 private:
  CudaEvent handle_;
};

}  // namespace

std::unique_ptr<Buffer> CudaQueue::allocate(std::size_t bytes) {
  return std::make_unique<CudaBuffer>(device(), bytes);
}

std::unique_ptr<PinnedBuffer> CudaQueue::allocate_pinned(std::size_t bytes) {
  return std::make_unique<CudaPinnedBuffer>(device(), bytes);
}

void CudaQueue::upload(Buffer& to, std::size_t offset, std::span<const std::byte> from) {
  stream_.copy(device_pointer<std::byte>(to) + offset, from.data(), from.size(),
               cudaMemcpyHostToDevice);
}

void CudaQueue::download(std::span<std::byte> to, const Buffer& from, std::size_t offset) {
  stream_.copy(to.data(), device_pointer<std::byte>(from) + offset, to.size(),
               cudaMemcpyDeviceToHost);
}

std::unique_ptr<Event> CudaQueue::record() { return std::make_unique<QueuedEvent>(stream_); }

void CudaQueue::wait_for(const Event& event) { stream_.wait_for(QueuedEvent::handle_of(event)); }

void CudaQueue::finish() { stream_.synchronize(); }

std::unique_ptr<PeerLink> CudaQueue::link_from(Queue& source) {
  return open_peer_link(static_cast<CudaQueue&>(source).device(), stream_);
}

}  // namespace gpubench::gpu
