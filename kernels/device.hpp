#pragma once

// The little that splitting a problem needs of a runtime. Failures throw DeviceError, and a lack of
// memory throws Unavailable. Offsets and sizes are in bytes.

#include <cstddef>
#include <memory>
#include <span>

namespace gpubench::gpu {

/// The base of interfaces whose objects own something on a device.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

/// Device memory.
class Buffer : public Resource {};

/// Page-locked host memory.
class PinnedBuffer : public Resource {
 public:
  [[nodiscard]] virtual std::span<std::byte> bytes() = 0;
};

/// A point in a queue.
class Event : public Resource {
 public:
  /// Waits for this event; gives the device's time since an earlier one of the same queue.
  [[nodiscard]] virtual double ms_since(const Event& earlier) const = 0;
};

/// A checked way from one device's memory into another's that avoids the host.
class PeerLink : public Resource {
 public:
  /// Queued on the receiving queue.
  virtual void copy(Buffer& to, std::size_t to_offset, const Buffer& from, std::size_t from_offset,
                    std::size_t bytes) = 0;
};

/// Work for one device, done in order. One thread at a time may use a queue; it need not be the one
/// that opened it. Objects passed in must come from the same runtime.
class Queue : public Resource {
 public:
  [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<PinnedBuffer> allocate_pinned(std::size_t bytes) = 0;

  /// The host memory must stay as it is until the queue gets this far. Unless it is pinned, the
  /// call may block, so only a thread for each device keeps several busy.
  virtual void upload(Buffer& to, std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, const Buffer& from, std::size_t offset) = 0;

  /// Marks the end of the work so far, and makes sure that the device is on its way there.
  [[nodiscard]] virtual std::unique_ptr<Event> record() = 0;
  /// Holds later work back until another queue's event. OpenCL holds the calling thread back too.
  virtual void wait_for(const Event& event) = 0;
  virtual void finish() = 0;

  /// Null where copies from `source` have to pass through the host.
  [[nodiscard]] virtual std::unique_ptr<PeerLink> link_from(Queue& source) = 0;
};

}  // namespace gpubench::gpu
