#pragma once

#include <memory>

#include "kernels/cuda/handles.hpp"
#include "kernels/device.hpp"

namespace gpubench::gpu {

/// A link from device `source` whose copies are queued on `target`, which must outlive it. Null,
/// with a note, where the devices have no peer access or it fails a pattern check.
///
/// Access is on only while a link needs it: it makes every allocation on both devices slower, which
/// would show in the times of later cases.
[[nodiscard]] std::unique_ptr<PeerLink> open_peer_link(int source, const CudaStream& target);

}  // namespace gpubench::gpu
