#pragma once

// A block of b is cut into panels one tile wide, each contiguous, and stays in the L2 cache while
// strips of a, one tile high, pass over it. A strip's rows are already contiguous along k, so a is
// never copied.
#include "cpu/matmul/tile_kernel.hpp"

namespace gpubench::cpu::simd {

/// Copies `b` into panels, padding its last vector with zeros.
template <class Set>
void pack_panels(MatrixView<const float> b, float* panels) {
  for (std::size_t k = 0; k < b.rows; ++k) {
    const float* const from = b.row(k);
    float* to = panels + (k * tile_cols<Set>);
    std::size_t j = 0;
    for (; j + tile_cols<Set> <= b.cols; j += tile_cols<Set>, to += b.rows * tile_cols<Set>) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < tile_cols<Set>; lane += lanes<Set>) {
        store<Set>(to + lane, load<Set>(from + j + lane));
      }
    }
    for (; j < b.cols; j += lanes<Set>, to += lanes<Set>) {
      store<Set>(to, Set::load_first(from + j, std::min(lanes<Set>, b.cols - j)));
    }
  }
}

template <class Set>
void multiply_block(const Block& block) {
  constexpr std::size_t panel = tile_cols<Set>;
  const auto [a, b, c, add, pack, scratch] = block;
  const std::size_t depth = b.rows;
  const std::size_t in_whole_vectors = b.cols % lanes<Set> == 0 ? b.cols : b.cols / panel * panel;
  const std::size_t unpacked = pack ? 0 : in_whole_vectors;
  if (unpacked < b.cols) {
    pack_panels<Set>(b.block(0, unpacked, depth, b.cols - unpacked), scratch);
  }
  for (std::size_t i = 0; i < c.rows; i += Set::tile_rows) {
    const std::size_t height = std::min(Set::tile_rows, c.rows - i);
    for (std::size_t j = 0; j < c.cols; j += panel) {
      const std::size_t width = std::min(panel, c.cols - j);
      multiply_any_tile<Set>({.a = a.block(i, 0, height, depth),
                              .b = j < unpacked
                                       ? b.block(0, j, depth, width)
                                       : MatrixView<const float>{scratch + ((j - unpacked) * depth),
                                                                 depth, width, panel},
                              .c = c.block(i, j, height, width),
                              .add = add});
    }
  }
}

}  // namespace gpubench::cpu::simd
