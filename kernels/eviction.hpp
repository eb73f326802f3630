#pragma once

#include <cstddef>
#include <functional>

namespace gpubench::gpu {

/// Larger than any device's cache.
inline constexpr std::size_t beyond_cache_bytes = std::size_t{256} << 20;

/// Gives a call that displaces what the device's caches hold, by copying `bytes` (or a sixteenth of
/// its free memory), and waits for that. Throws Unavailable for want of memory.
[[nodiscard]] std::function<void()> open_eviction(int device,
                                                  std::size_t bytes = beyond_cache_bytes);

}  // namespace gpubench::gpu
