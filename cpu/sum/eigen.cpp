#include <Eigen/Core>
#include <algorithm>

#include "cpu/sum/shares.hpp"
#include "cpu/sum/sum.hpp"

namespace gpubench::cpu {
namespace {

double sum_blocks(const float* x, std::size_t count) {
  // Short enough that no float partial sum strays past the validator's tolerance.
  constexpr std::size_t block = 1024;
  double sum = 0;
  for (std::size_t first = 0; first < count; first += block) {
    const auto length = static_cast<Eigen::Index>(std::min(block, count - first));
    sum += Eigen::Map<const Eigen::VectorXf>(x + first, length).sum();
  }
  return sum;
}

}  // namespace

double sum_eigen(std::span<const float> x, int threads) {
  return sum_of_shares(x, threads, sum_blocks);
}

}  // namespace gpubench::cpu
