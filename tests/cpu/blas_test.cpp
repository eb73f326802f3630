#include "cpu/library/blas.hpp"

#include <gtest/gtest.h>
#include <omp.h>

#include <stdexcept>

#include "cpu/matmul/matmul.hpp"

namespace gpubench::cpu {
namespace {

TEST(OpenBlasKernel, OneFromBeforeAvx2IsReportedWithItsRemedy) {
  EXPECT_TRUE(openblas_kernel_warning("Prescott", Isa::avx512).ends_with("CORETYPE=SkylakeX"));
  EXPECT_TRUE(openblas_kernel_warning("Prescott", Isa::avx2).ends_with("CORETYPE=Haswell"));
  EXPECT_EQ(openblas_kernel_warning("Nehalem", Isa::portable), "");
  EXPECT_EQ(openblas_kernel_warning("Zen", Isa::avx2), "");
}

TEST(OpenBlasKernel, AnAvx2OneIsReportedOnACpuWithAvx512) {
  EXPECT_TRUE(openblas_kernel_warning("Haswell", Isa::avx512).ends_with("CORETYPE=SkylakeX"));
  EXPECT_TRUE(openblas_kernel_warning("Zen", Isa::avx512).ends_with("CORETYPE=SkylakeX"));
  EXPECT_EQ(openblas_kernel_warning("Cooperlake", Isa::avx512), "");
}

class Blas : public testing::Test {
 protected:
  void SetUp() override {
    if (!blas_info()) {
      GTEST_SKIP() << "this build has no BLAS";
    }
  }

  static float square_of_three(int threads) {
    const float three = 3;
    float product = 0;
    matmul_blas(square(&three, 1), square(&three, 1), square(&product, 1), threads);
    return product;
  }
};

TEST_F(Blas, OpenBlasIsNamedWithItsVersionAndKernel) {
  const BlasInfo info = *blas_info();
  if (!info.library.starts_with("OpenBLAS")) {
    GTEST_SKIP() << "this build has " << info.library;
  }
  EXPECT_TRUE(info.library.starts_with("OpenBLAS 0.")) << info.library;
  EXPECT_NE(info.kernel, "unknown");
}

TEST_F(Blas, RefusesThreadsThatItCannotRun) {
  EXPECT_THROW(square_of_three(0), std::invalid_argument);
  if (const int most = blas_info()->max_threads; most < 4096) {
    EXPECT_THROW(square_of_three(most + 1), std::invalid_argument);
  }
}

TEST_F(Blas, LeavesOpenMpsTeamSizeAlone) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(5);
  EXPECT_EQ(square_of_three(1), 9);
  EXPECT_EQ(omp_get_max_threads(), 5);
  omp_set_num_threads(before);
}

}  // namespace
}  // namespace gpubench::cpu
