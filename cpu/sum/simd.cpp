#include "cpu/simd/kernels.hpp"
#include "cpu/sum/shares.hpp"
#include "cpu/sum/sum.hpp"

namespace gpubench::cpu {

double sum_simd(std::span<const float> x, Isa isa, int threads) {
  return sum_of_shares(x, threads, simd::kernels_for(isa).sum);
}

}  // namespace gpubench::cpu
