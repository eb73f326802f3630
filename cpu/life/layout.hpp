#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/life/kernels.hpp"

// One bit per cell, placed so that all eight neighbours of a vector of cells are whole vectors:
//
// - A row is cut into lanes_per_row *segments*, one to a 64-bit lane, and each segment into 64
//   *strands*, one to a bit. A strand has one cell in each of `columns` vectors. The first few
//   segments and strands are *short*: their last cell repeats the first of the next. So any side
//   fits, and the torus closes exactly.
// - Where a row leaves lanes free, the rows are cut into *stripes* that lie side by side. A *line*
//   holds one row of every stripe, with a halo vector at each end.
//
// So bits are shifted only twice a line, to make its halos.
namespace gpubench::cpu::life {

struct Layout {
  const Kernels* kernels = nullptr;
  std::size_t side = 0;
  /// The side, or a multiple for sides too small for two columns: the row then repeats.
  std::size_t width = 0;
  std::size_t lanes_per_row = 0;
  std::size_t depth = 0;  ///< The most generations between two exchanges of ghost rows.
  Strands strands;
  Seams seams;

  [[nodiscard]] std::size_t stripes() const { return kernels->lanes / lanes_per_row; }
  [[nodiscard]] std::size_t columns() const { return strands.columns; }
  [[nodiscard]] std::size_t short_segments() const {
    return lanes_per_row * strands.length - width;
  }
  [[nodiscard]] std::size_t segment_start(std::size_t segment) const {
    return segment * strands.length - std::min(segment, short_segments());
  }
  [[nodiscard]] std::size_t line_words() const { return (columns() + 2) * kernels->lanes; }
  /// The words of one row taken out of its line.
  [[nodiscard]] std::size_t row_words() const { return (columns() + 2) * lanes_per_row; }
};

/// The fastest layout for a torus cut into `shares` bands, which is at most `side`.
[[nodiscard]] Layout choose_layout(const Kernels& kernels, std::size_t side, std::size_t shares);

}  // namespace gpubench::cpu::life
