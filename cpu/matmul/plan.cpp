#include "cpu/matmul/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace gpubench::cpu {
namespace {

constexpr std::size_t kib = 1024;

std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

std::size_t round_up(std::size_t value, std::size_t unit) { return divide_up(value, unit) * unit; }

/// Where part `index` begins, when `length` is cut into nearly equal `parts` at multiples of
/// `unit`.
std::size_t cut(std::size_t length, std::size_t unit, std::size_t parts, std::size_t index) {
  return std::min(length, divide_up(length, unit) * index / parts * unit);
}

/// Half of the cache holds b, and the rest lets a and c stream by without evicting it.
std::size_t block_floats(std::size_t l2_bytes) {
  const std::size_t cache = l2_bytes == 0 ? 512 * kib : std::clamp(l2_bytes, 64 * kib, 2048 * kib);
  return cache / 2 / sizeof(float);
}

std::size_t useful_workers(ProductShape shape, std::size_t threads) {
  constexpr double least_share = 1 << 18;
  const double products = static_cast<double>(shape.rows * shape.cols) * double(shape.depth);
  return static_cast<std::size_t>(std::clamp(products / least_share, 1.0, double(threads)));
}

struct Grid {
  std::size_t down = 1;
  std::size_t across = 1;
};

/// The grid of patches, none wider than `widest`, that `workers` should finish soonest.
Grid choose_grid(ProductShape shape, simd::TileShape tile, std::size_t widest,
                 std::size_t workers) {
  // Fetching a patch's share of b takes as long as computing so many more rows; of a, columns.
  constexpr std::size_t b_cost = 12;
  constexpr std::size_t a_cost = 4;
  const std::size_t strips = divide_up(shape.rows, tile.rows);
  const std::size_t panels = divide_up(shape.cols, tile.cols);
  const std::size_t fewest_across = divide_up(shape.cols, widest);
  Grid best;
  std::size_t best_time = std::numeric_limits<std::size_t>::max();
  for (std::size_t down = 1; down <= std::min(workers, strips); ++down) {
    const std::size_t most_across = std::min(panels, fewest_across + (workers / down));
    for (std::size_t across = fewest_across; across <= most_across; ++across) {
      const std::size_t height = divide_up(strips, down) * tile.rows;
      const std::size_t width = round_up(divide_up(shape.cols, across), simd::line_floats);
      const std::size_t time =
          divide_up(down * across, workers) * (height + b_cost) * (width + a_cost);
      if (time < best_time) {
        best_time = time;
        best = {.down = down, .across = across};
      }
    }
  }
  return best;
}

}  // namespace

ProductPlan plan_product(ProductShape shape, simd::TileShape tile, std::size_t l2_bytes,
                         std::size_t threads) {
  const std::size_t capacity = block_floats(l2_bytes);
  const std::size_t deepest = std::bit_ceil(static_cast<std::size_t>(std::sqrt(capacity)));
  ProductPlan plan;
  plan.block_depth = divide_up(shape.depth, divide_up(shape.depth, deepest));
  const std::size_t widest = capacity / plan.block_depth / tile.cols * tile.cols;

  const std::size_t workers = useful_workers(shape, threads);
  const Grid grid = choose_grid(shape, tile, widest, workers);
  for (std::size_t i = 0; i < grid.down; ++i) {
    const std::size_t top = cut(shape.rows, tile.rows, grid.down, i);
    const std::size_t bottom = cut(shape.rows, tile.rows, grid.down, i + 1);
    for (std::size_t j = 0; j < grid.across; ++j) {
      const std::size_t left = cut(shape.cols, simd::line_floats, grid.across, j);
      const std::size_t right = cut(shape.cols, simd::line_floats, grid.across, j + 1);
      plan.patches.push_back({top, left, bottom - top, right - left});
      plan.scratch_floats =
          std::max(plan.scratch_floats, plan.block_depth * round_up(right - left, tile.cols));
    }
  }
  plan.workers = std::min(workers, plan.patches.size());
  plan.pack = shape.depth * shape.cols > capacity / 4;
  return plan;
}

}  // namespace gpubench::cpu
