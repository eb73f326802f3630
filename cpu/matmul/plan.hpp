#pragma once

#include <cstddef>
#include <vector>

#include "cpu/simd/kernels.hpp"

namespace gpubench::cpu {

/// c is rows × cols, and each of its elements is a sum of `depth` products.
struct ProductShape {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::size_t depth = 0;

  bool operator==(const ProductShape&) const = default;
};

/// A rectangle of c that one thread computes alone, through the whole depth.
struct Patch {
  std::size_t top = 0;
  std::size_t left = 0;
  std::size_t rows = 0;
  std::size_t cols = 0;
};

/// What a thread takes on at one time.
using Job = std::vector<Patch>;

/// How a product is cut up for the caches and the threads.
struct ProductPlan {
  std::vector<Job> jobs;           ///< They cover c once, and are handed out in this order.
  std::size_t workers = 1;         ///< The threads that are worth waking.
  std::size_t block_depth = 0;     ///< The rows of b in one block; a block is as wide as its patch.
  std::size_t scratch_floats = 0;  ///< For each worker.
  bool pack = false;
};

/// No dimension of `shape` may be zero. `l2_bytes` is 0 when it is unknown.
[[nodiscard]] ProductPlan plan_product(ProductShape shape, simd::TileShape tile,
                                       std::size_t l2_bytes, std::size_t threads);

}  // namespace gpubench::cpu
