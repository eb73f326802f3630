#pragma once

#include <cstddef>
#include <span>

namespace gpubench::cpu {

using SumKernel = double (*)(const float* x, std::size_t count);

/// Adds up `kernel` over one contiguous share of `x` for each thread that is worth waking.
[[nodiscard]] double sum_of_shares(std::span<const float> x, int threads, SumKernel kernel);

}  // namespace gpubench::cpu
