#include <gtest/gtest.h>

#include "cpu/limits/peak.hpp"
#include "cpu/simd/kernels.hpp"
#include "tests/cpu/matrices.hpp"

namespace gpubench::cpu {
namespace {

// No core does this much. Work that the compiler had removed would seem to, on any machine.
constexpr double impossible_rate = 2000;

TEST(Limits, ArithmeticPeaksComeFromRealWork) {
  for (const Isa isa : fixtures::supported_isas()) {
    for (const double gflops : {peak_gflops_fp32(isa, 1), peak_gflops_fp64(isa, 1)}) {
      EXPECT_GT(gflops, 0);
      EXPECT_LT(gflops, impossible_rate);
    }
  }
}

TEST(Limits, AVectorHoldsHalfAsManyDoubles) {
  for (const Isa isa : fixtures::supported_isas()) {
    const simd::Kernels& kernels = simd::kernels_for(isa);
    EXPECT_EQ(kernels.spin_fp32(10), 2 * kernels.spin_fp64(10));
  }
}

TEST(Limits, BandwidthComesFromRealReads) {
  const double gbs = read_bandwidth_gbs(2);
  EXPECT_GT(gbs, 0);
  EXPECT_LT(gbs, impossible_rate);
}

}  // namespace
}  // namespace gpubench::cpu
