#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "cpu/matmul/plan.hpp"

namespace gpubench::cpu {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;
constexpr simd::TileShape wide_tile{.rows = 6, .cols = 64};

ProductPlan plan_square(std::size_t side, std::size_t threads, std::size_t l2_bytes = mib) {
  return plan_product({side, side, side}, wide_tile, l2_bytes, threads);
}

/// The elements of c that a core of speed 1 computes in the time that the whole plan takes, when
/// each job goes to the worker that is free first.
double finishing_time(const ProductPlan& plan, const std::vector<double>& speeds) {
  std::vector<double> busy_until(speeds.size());
  for (const Job& job : plan.jobs) {
    const auto worker = std::ranges::min_element(busy_until) - busy_until.begin();
    for (const Patch& patch : job) {
      busy_until[worker] += static_cast<double>(patch.rows * patch.cols) / speeds[worker];
    }
  }
  return std::ranges::max(busy_until);
}

void expect_tiled_once(const ProductPlan& plan, ProductShape shape, simd::TileShape tile) {
  // Patches run down each band in turn, so each must begin where the one before it ended.
  std::size_t left = 0;
  std::size_t top = 0;
  std::size_t width = 0;
  for (const Job& job : plan.jobs) {
    for (const Patch& patch : job) {
      ASSERT_EQ(patch.left, left);
      ASSERT_EQ(patch.top, top);
      ASSERT_GT(patch.rows * patch.cols, 0);
      ASSERT_TRUE(top == 0 || patch.cols == width);
      ASSERT_LE(simd::scratch_floats(tile, plan.block_depth, patch.cols), plan.scratch_floats);
      width = patch.cols;
      top += patch.rows;
      if (top == shape.rows) {
        top = 0;
        left += width;
      }
    }
  }
  EXPECT_EQ(left, shape.cols);
  EXPECT_EQ(top, 0);
}

TEST(MatmulPlan, CoversEveryElementOnceOnAnyMachine) {
  std::minstd_rand random(1);
  const auto any_up_to_bits = [&](unsigned bits) {
    return 1 + (random() % (2U << (random() % bits)));
  };
  for (int round = 0; round < 500; ++round) {
    const ProductShape shape{any_up_to_bits(16), any_up_to_bits(16), any_up_to_bits(16)};
    const simd::TileShape tile = round % 2 == 0 ? wide_tile : simd::TileShape{4, 24};
    const std::size_t threads = any_up_to_bits(9);
    const ProductPlan plan = plan_product(shape, tile, any_up_to_bits(25) - 1, threads);
    SCOPED_TRACE(round);
    EXPECT_LE(plan.workers, threads);
    EXPECT_EQ(plan.scratch_floats % simd::line_floats, 0);
    expect_tiled_once(plan, shape, tile);
  }
}

TEST(MatmulPlan, ASmallProductNeitherPacksNorWakesATeam) {
  const ProductPlan plan = plan_square(32, 8);
  EXPECT_FALSE(plan.pack);
  EXPECT_EQ(plan.workers, 1);
}

TEST(MatmulPlan, BlocksFitTheCache) {
  for (const std::size_t l2_bytes : {mib / 4, mib / 2, mib, 2 * mib}) {
    for (const std::size_t threads : {1, 64}) {
      const ProductPlan plan = plan_square(4096, threads, l2_bytes);
      const std::size_t bytes = plan.block_depth * plan.jobs[0][0].cols * sizeof(float);
      EXPECT_LE(bytes, l2_bytes / 2);
      EXPECT_GE(bytes, l2_bytes / 8);
    }
  }
}

TEST(MatmulPlan, KeepsManyEqualCoresBusyToTheEnd) {
  for (const std::size_t threads : {2, 7, 64, 96, 192}) {
    for (const std::size_t side : {2048, 3001, 8192}) {
      const double even = static_cast<double>(side * side) / static_cast<double>(threads);
      EXPECT_LT(finishing_time(plan_square(side, threads), std::vector<double>(threads, 1)),
                1.05 * even)
          << side << " on " << threads;
    }
  }
}

TEST(MatmulPlan, GivesSlowCoresLess) {
  std::vector<double> speeds(16, 1);
  std::fill_n(speeds.begin(), 8, 0.5);
  // Equal shares would take 1.5 times this.
  const double even = 4096.0 * 4096 / 12;
  EXPECT_LT(finishing_time(plan_square(4096, speeds.size()), speeds), 1.1 * even);
}

}  // namespace
}  // namespace gpubench::cpu
