#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/host/buffer.hpp"
#include "cpu/life/layout.hpp"
#include "cpu/life/life.hpp"

namespace gpubench::cpu::life {

/// Converts between rows of bytes and lines, in two stages that both work on whole vectors of
/// bytes: eight strands are merged into a *plane* of bytes, and the planes are transposed.
class LineCodec {
 public:
  void arrange(const Layout& layout);

  /// Fills the columns of `line` from the rows `first_row`, `first_row` + `row_step`, ... of
  /// `cells`, one for each stripe. Stripes past the last row get unspecified cells.
  void pack(ConstCells cells, std::size_t first_row, std::size_t row_step, Word* line);
  void unpack(const Word* line, Cells cells, std::size_t first_row, std::size_t row_step);

 private:
  [[nodiscard]] std::uint8_t* plane(std::size_t lane, std::size_t byte);
  void merge_strands(const std::uint8_t* row, std::size_t first_lane);
  void split_strands(std::size_t first_lane);

  Layout layout_;
  std::size_t plane_bytes_ = 0;
  std::array<std::size_t, max_lanes * word_bits> strand_starts_{};
  host::Buffer<std::uint8_t> planes_;
  host::Buffer<std::uint8_t> padded_row_;
};

}  // namespace gpubench::cpu::life
