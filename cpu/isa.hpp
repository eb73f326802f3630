#pragma once

#include <cstdint>

namespace gpubench::cpu {

/// The instruction sets that the tuned kernels are compiled for.
enum class Isa : std::uint8_t { portable, avx2, avx512 };

[[nodiscard]] bool is_supported(Isa isa);
[[nodiscard]] Isa best_isa();

}  // namespace gpubench::cpu
