#include "cpu/host/control_kernel.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

namespace gpubench::host {
namespace {

/// Four floats are a register on every CPU, so no compiler has a choice to make.
using Floats = float __attribute__((vector_size(16)));

constexpr std::size_t vectors = 4096;
constexpr int passes = 40;

/// Independent loads, sums and stores fill the core's ports and its nearest caches, which are what
/// a neighbour on the same core takes away. A chain of dependent steps would not notice one.
double time_passes(std::vector<Floats>& values) {
  const auto start = std::chrono::steady_clock::now();
  for (int pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < vectors; ++i) {
      values[i] = (values[i] * 0.5F) + 1;
    }
    asm volatile("" : : "r"(values.data()) : "memory");
  }
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

}  // namespace

double time_control_kernel() {
  std::vector<Floats> values(vectors);
  std::array<double, 3> times{};
  std::ranges::generate(times, [&] { return time_passes(values); });
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace gpubench::host
