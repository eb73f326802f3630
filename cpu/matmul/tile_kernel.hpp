#pragma once

// The innermost product. A tile of c stays in registers while k runs: each step loads one row of a
// panel of b, and multiplies it by one broadcast element from each row of a.
#include "cpu/simd/vector.hpp"

namespace gpubench::cpu::simd {

template <class Set>
inline constexpr std::size_t tile_cols = Set::tile_vectors * lanes<Set>;

struct Tile {
  MatrixView<const float> a;
  MatrixView<const float> b;  ///< Readable up to a whole number of vectors.
  MatrixView<float> c;
  bool add = false;
};

template <class Set, std::size_t rows, std::size_t vectors>
using Sums = typename Set::Floats[rows][vectors];

template <class Set, std::size_t rows, std::size_t vectors>
[[gnu::always_inline]] inline void accumulate(Sums<Set, rows, vectors>& sums, const float* a,
                                              std::size_t a_stride, const float* b) {
  typename Set::Floats b_row[vectors];
#pragma GCC unroll 8
  for (std::size_t v = 0; v < vectors; ++v) {
    b_row[v] = load<Set>(b + (v * lanes<Set>));
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < rows; ++i) {
    const auto factor = Set::broadcast(a[i * a_stride]);
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) {
      sums[i][v] = Set::multiply_add(factor, b_row[v], sums[i][v]);
    }
  }
}

template <class Set, std::size_t rows, std::size_t vectors>
[[gnu::always_inline]] inline void write_back(const Sums<Set, rows, vectors>& sums,
                                              MatrixView<float> c, bool add) {
  const std::size_t last_lanes = c.cols - ((vectors - 1) * lanes<Set>);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < rows; ++i) {
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) {
      float* const out = c.row(i) + (v * lanes<Set>);
      if (v + 1 < vectors || last_lanes == lanes<Set>) {
        store<Set>(out, add ? sums[i][v] + load<Set>(out) : sums[i][v]);
      } else {
        Set::store_first(out, add ? sums[i][v] + Set::load_first(out, last_lanes) : sums[i][v],
                         last_lanes);
      }
    }
  }
}

template <class Set, std::size_t rows, std::size_t vectors>
[[gnu::noinline]] void multiply_tile(const Tile& tile) {
  Sums<Set, rows, vectors> sums = {};
  const float* b = tile.b.data;
  for (const float* a = tile.a.data; a != tile.a.data + tile.a.cols; ++a, b += tile.b.stride) {
    accumulate<Set>(sums, a, tile.a.stride, b);
  }
  write_back<Set>(sums, tile.c, tile.add);
}

/// Calls the kernel of the tile's own shape, so that edges waste no registers' worth of work.
template <class Set, std::size_t rows = Set::tile_rows, std::size_t vectors = Set::tile_vectors>
void multiply_any_tile(const Tile& tile) {
  if constexpr (rows > 1) {
    if (tile.c.rows < rows) {
      return multiply_any_tile<Set, rows - 1, vectors>(tile);
    }
  }
  if constexpr (vectors > 1) {
    if (tile.c.cols <= (vectors - 1) * lanes<Set>) {
      return multiply_any_tile<Set, rows, vectors - 1>(tile);
    }
  }
  multiply_tile<Set, rows, vectors>(tile);
}

}  // namespace gpubench::cpu::simd
