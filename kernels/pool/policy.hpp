#pragma once

#include <cstdint>

namespace gpubench::pool {

/// How a job's device is chosen.
enum class Policy : std::uint8_t { round_robin, most_free, specific, least_loaded };

}  // namespace gpubench::pool
