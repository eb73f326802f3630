#include "cpu/sum/shares.hpp"

#include <algorithm>
#include <bit>

namespace gpubench::cpu {

double sum_of_shares(std::span<const float> x, int threads, SumKernel kernel) {
  // About two microseconds of reading from cache. Waking a team costs that for each doubling of it.
  constexpr std::size_t least_share = std::size_t{1} << 15;
  const auto team = static_cast<std::size_t>(threads);
  const std::size_t shares = std::min(team, x.size() / least_share);
  if (shares <= 1 || shares < static_cast<std::size_t>(std::bit_width(team))) {
    return kernel(x.data(), x.size());
  }
  constexpr std::size_t cache_line = 64 / sizeof(float);
  const std::size_t share = x.size() / shares / cache_line * cache_line;
  double sum = 0;
  // The team keeps its size, since OpenMP ends the threads that a smaller one leaves out.
#pragma omp parallel for num_threads(threads) schedule(static) reduction(+ : sum)
  for (std::size_t index = 0; index < shares; ++index) {
    const std::size_t first = index * share;
    sum += kernel(x.data() + first, index + 1 == shares ? x.size() - first : share);
  }
  return sum;
}

}  // namespace gpubench::cpu
