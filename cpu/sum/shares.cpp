#include "cpu/sum/shares.hpp"

#include <algorithm>

namespace gpubench::cpu {

double sum_of_shares(std::span<const float> x, int threads, SumKernel kernel) {
  // About two microseconds of reading from cache, which is what waking a team costs.
  constexpr std::size_t least_share = std::size_t{1} << 15;
  const std::size_t shares = std::min(static_cast<std::size_t>(threads), x.size() / least_share);
  if (shares <= 1) {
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
