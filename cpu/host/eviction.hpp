#pragma once

// Two ways to take data out of the CPU's caches.

#include <cstddef>
#include <span>

#include "cpu/host/buffer.hpp"

namespace gpubench::host {

/// Writes the bytes back to memory and drops them from every core's caches. `threads` share the
/// work. Gives false on a CPU that has no instruction for it.
bool flush_from_caches(std::span<const std::byte> bytes, int threads);

/// For another process's memory: displaces it, by reading twice as much as the caches hold.
class CacheSweep {
 public:
  CacheSweep();

  /// On every usable CPU. No other Team may exist.
  void run() const;

 private:
  Buffer<unsigned char> lines_;
};

}  // namespace gpubench::host
