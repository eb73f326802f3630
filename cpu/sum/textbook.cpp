#include "cpu/sum/sum.hpp"

namespace gpubench::cpu {

double sum_sequential(std::span<const float> x) {
  double sum = 0;
  for (const float value : x) {
    sum += value;
  }
  return sum;
}

double sum_parallel(std::span<const float> x, int threads) {
  double sum = 0;
#pragma omp parallel for num_threads(threads) schedule(static) reduction(+ : sum)
  for (const float value : x) {
    sum += value;
  }
  return sum;
}

}  // namespace gpubench::cpu
