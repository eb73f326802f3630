#pragma once

#include <cstddef>

#include "cpu/life/kernels.hpp"

// One bit per cell, placed so that all eight neighbours of a vector of cells are whole vectors:
//
// - A row is cut into 64 * lanes_per_row *strands* of `columns` cells. Strand s lives in bit
//   s / lanes_per_row of lane s % lanes_per_row, one cell in each of `columns` vectors. The first
//   few strands are *short*: their last cell repeats the first of the next, so any side fits.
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
  std::size_t columns = 0;
  std::size_t depth = 0;  ///< The most generations between two exchanges of ghost rows.
  Seams seams;

  [[nodiscard]] std::size_t stripes() const { return kernels->lanes / lanes_per_row; }
  [[nodiscard]] std::size_t strands() const { return word_bits * lanes_per_row; }
  [[nodiscard]] std::size_t short_strands() const { return strands() * columns - width; }
  [[nodiscard]] std::size_t line_words() const { return (columns + 2) * kernels->lanes; }
  /// The words of one row taken out of its line.
  [[nodiscard]] std::size_t row_words() const { return (columns + 2) * lanes_per_row; }
};

/// The fastest layout for a torus cut into `shares` bands, which is at most `side`.
[[nodiscard]] Layout choose_layout(const Kernels& kernels, std::size_t side, std::size_t shares);

}  // namespace gpubench::cpu::life
