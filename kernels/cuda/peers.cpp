#include "kernels/cuda/peers.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "kernels/cuda/queue.hpp"
#include "kernels/inventory.hpp"
#include "kernels/solver.hpp"

namespace gpubench::gpu {
namespace {

void copy_from(int source, const CudaStream& target, void* to, const void* from,
               std::size_t bytes) {
  const DeviceScope scope(target.device());
  check(cudaMemcpyPeerAsync(to, target.device(), from, source, bytes, target.get()), "a peer copy");
}

/// Behind an IOMMU, peer copies can lose data while every call reports success.
bool delivers_pattern(int source, int target) {
  constexpr std::size_t words = std::size_t{1} << 14;
  constexpr std::size_t bytes = words * sizeof(std::uint32_t);
  std::vector<std::uint32_t> pattern(words);
  std::vector<std::uint32_t> arrived(words);
  std::iota(pattern.begin(), pattern.end(), 0x9e3779b9U);

  const DeviceMemory from(source, bytes);
  const DeviceMemory to(target, bytes);
  const CudaStream source_stream(source);
  const CudaStream target_stream(target);
  source_stream.copy(from.get(), pattern.data(), bytes, cudaMemcpyHostToDevice);
  source_stream.synchronize();
  // Zeroed first, or what an earlier check left at this address could pass.
  target_stream.copy(to.get(), arrived.data(), bytes, cudaMemcpyHostToDevice);
  copy_from(source, target_stream, to.get(), from.get(), bytes);
  target_stream.copy(arrived.data(), to.get(), bytes, cudaMemcpyDeviceToHost);
  target_stream.synchronize();
  return arrived == pattern;
}

/// One device's access to another's memory, if the driver grants it.
class Grant {
 public:
  Grant(int device, int peer) : device_(device), peer_(peer) {
    const DeviceScope scope(device);
    int possible = 0;
    check(cudaDeviceCanAccessPeer(&possible, device, peer), "asking for peer access");
    status_ = possible != 0 ? cudaDeviceEnablePeerAccess(peer, 0) : cudaErrorPeerAccessUnsupported;
    ignore(status_);
  }
  Grant(const Grant&) = delete;
  Grant& operator=(const Grant&) = delete;
  ~Grant() {
    if (status_ == cudaSuccess) {
      clean_up_on(device_, [this] { return cudaDeviceDisablePeerAccess(peer_); });
    }
  }

  [[nodiscard]] bool given() const {
    return status_ == cudaSuccess || status_ == cudaErrorPeerAccessAlreadyEnabled;
  }

 private:
  int device_;
  int peer_;
  cudaError_t status_;
};

/// Access in both directions, since the driver chooses which device drives a copy.
struct Connection {
  Connection(int one, int other) : there(one, other), back(other, one) {}

  Grant there;
  Grant back;
};

/// Null, with a note, unless copies work in both directions.
std::shared_ptr<Connection> connect(int one, int other) {
  auto connection = std::make_shared<Connection>(one, other);
  const bool granted = connection->there.given() && connection->back.given();
  if (granted && delivers_pattern(one, other) && delivers_pattern(other, one)) {
    return connection;
  }
  add_note(
      "CUDA devices " + std::to_string(one) + " and " + std::to_string(other) +
      (granted ? " have a peer link that loses data (is an IOMMU on?)" : " have no peer link") +
      ", so copies between them pass through the host");
  return nullptr;
}

/// Held while a connection is made or dropped, so that one thread's never undoes another's.
std::mutex connections_mutex;

std::shared_ptr<Connection> share_connection(int one, int other) {
  static std::map<std::pair<int, int>, std::weak_ptr<Connection>> connections;
  const std::pair<int, int> devices = std::minmax(one, other);
  const std::scoped_lock lock(connections_mutex);
  std::shared_ptr<Connection> connection = connections[devices].lock();
  if (!connection) {
    connection = connect(devices.first, devices.second);
    connections[devices] = connection;
  }
  return connection;
}

class CudaPeerLink final : public PeerLink {
 public:
  CudaPeerLink(int source, const CudaStream& target)
      : source_(source),
        target_(target),
        connection_(is_local() ? nullptr : share_connection(source, target.device())) {}
  ~CudaPeerLink() override {
    const std::scoped_lock lock(connections_mutex);
    connection_.reset();
  }

  [[nodiscard]] bool works() const { return is_local() || connection_; }

  void copy(Buffer& to, std::size_t to_offset, const Buffer& from, std::size_t from_offset,
            std::size_t bytes) override {
    copy_from(source_, target_, device_pointer<std::byte>(to) + to_offset,
              device_pointer<std::byte>(from) + from_offset, bytes);
  }

 private:
  [[nodiscard]] bool is_local() const { return source_ == target_.device(); }

  int source_;
  const CudaStream& target_;
  std::shared_ptr<Connection> connection_;
};

}  // namespace

std::unique_ptr<PeerLink> open_peer_link(int source, const CudaStream& target) {
  auto link = std::make_unique<CudaPeerLink>(source, target);
  return link->works() ? std::move(link) : nullptr;
}

}  // namespace gpubench::gpu
