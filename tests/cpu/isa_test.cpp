#include "cpu/isa.hpp"

#include <gtest/gtest.h>

namespace gpubench::cpu {
namespace {

TEST(Isa, ThePortableSetRunsEverywhere) { EXPECT_TRUE(is_supported(Isa::portable)); }

TEST(Isa, TheBestSetIsTheWidestSupported) {
  for (const Isa isa : {Isa::portable, Isa::avx2, Isa::avx512}) {
    EXPECT_EQ(is_supported(isa), isa <= best_isa());
  }
}

}  // namespace
}  // namespace gpubench::cpu
