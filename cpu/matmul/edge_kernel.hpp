#pragma once

// A few columns past the last whole vector would cost a tile as much as a full vector: a fifth of
// the whole product at 65 columns and 16 lanes. So they are copied out as rows and taken as dot
// products, whose vectors lie along k and keep every lane busy.
#include "cpu/matmul/tile_kernel.hpp"

namespace gpubench::cpu::simd {

/// How many of the last columns of `b` are cheaper as dot products.
template <class Set>
std::size_t edge_columns(MatrixView<const float> b) {
  const std::size_t ragged = b.cols % lanes<Set>;
  return ragged <= lanes<Set> / 2 && b.rows >= 3 * lanes<Set> ? ragged : 0;
}

/// The transpose of `b`, in `scratch`, with each row padded with zeros to whole vectors.
template <class Set>
MatrixView<const float> pack_edge(MatrixView<const float> b, float* scratch) {
  const MatrixView<float> edge{scratch, b.cols, b.rows, round_up(b.rows, lanes<Set>)};
  for (std::size_t j = 0; j < b.cols; ++j) {
    store<Set>(edge.row(j + 1) - lanes<Set>, typename Set::Floats{});
    for (std::size_t k = 0; k < b.rows; ++k) {
      edge(j, k) = b(k, j);
    }
  }
  return edge;
}

/// Adds the products of `count` steps from `k` on. A short strip repeats its last row.
template <class Set, std::size_t cols>
[[gnu::always_inline]] inline void accumulate_dots(Sums<Set, Set::tile_rows, cols>& sums,
                                                   const Tile& tile, std::size_t k,
                                                   std::size_t count) {
  typename Set::Floats b[cols];
#pragma GCC unroll 8
  for (std::size_t j = 0; j < cols; ++j) {
    b[j] = load<Set>(tile.b.row(j) + k);
  }
  const float* a = tile.a.data + k;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Set::tile_rows; ++i) {
    const auto factors = count == lanes<Set> ? load<Set>(a) : Set::load_first(a, count);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < cols; ++j) {
      sums[i][j] = Set::multiply_add(factors, b[j], sums[i][j]);
    }
    a += i + 1 < tile.a.rows ? tile.a.stride : 0;
  }
}

/// Here `tile.b` is rows of pack_edge(), at most `Set::tile_vectors` of them.
template <class Set, std::size_t cols = Set::tile_vectors>
[[gnu::noinline]] void multiply_edge(const Tile& tile) {
  static_assert(cols <= 4, "sum_each() takes four vectors");
  if constexpr (cols > 1) {
    if (tile.c.cols < cols) {
      return multiply_edge<Set, cols - 1>(tile);
    }
  }
  Sums<Set, Set::tile_rows, cols> sums;
  clear<Set>(sums);
  std::size_t k = 0;
  for (; k + lanes<Set> <= tile.a.cols; k += lanes<Set>) {
    accumulate_dots<Set>(sums, tile, k, lanes<Set>);
  }
  if (k < tile.a.cols) {
    accumulate_dots<Set>(sums, tile, k, tile.a.cols % lanes<Set>);
  }
  typename Set::Floats dots[Set::tile_rows];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Set::tile_rows; ++i) {
    dots[i] = Set::sum_each(sums[i][0], sums[i][1 % cols], sums[i][2 % cols], sums[i][3 % cols]);
  }
  const MatrixView<float> c = tile.c;
  const bool add = tile.add;
  for (std::size_t i = 0; i < c.rows; ++i) {
    update_first<Set>(c.row(i), dots[i], cols, add);
  }
}

}  // namespace gpubench::cpu::simd
