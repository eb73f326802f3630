#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/host/buffer.hpp"
#include "cpu/life/layout.hpp"
#include "cpu/life/life.hpp"

namespace gpubench::cpu::life {

/// Consecutive rows of a torus, packed, with room for `depth` ghost rows above and below. Rows
/// travel between slabs of one layout as row_words() words each.
class Slab {
 public:
  /// Keeps the memory that it has, if that is enough, and touches none of it.
  void arrange(const Layout& layout, std::size_t rows);

  [[nodiscard]] std::size_t rows() const { return rows_; }

  void load(ConstCells cells);
  void store(Cells cells);

  /// Copies out as many of the slab's own rows as fill `words`.
  void read(std::size_t first_row, std::span<Word> words) const;
  void write(std::size_t first_row, std::span<const Word> words);

  /// Advances by at most `depth` generations, given the `depth` rows `above` and `below`. Where
  /// they are empty, the `generations` rows at that end of the slab are left unspecified.
  void advance(std::size_t generations, std::span<const Word> above, std::span<const Word> below);

 private:
  /// Where line `index` begins; ghost lines lie before line 0 and after the last.
  [[nodiscard]] std::size_t offset(std::ptrdiff_t index) const;
  [[nodiscard]] Word* line(std::ptrdiff_t index) { return words_.data() + offset(index); }
  /// Where each lane of line `index` begins among `cells`; null past the last row.
  template <class Cell>
  [[nodiscard]] std::array<Cell*, max_lanes> segments(Cell* cells, std::ptrdiff_t index) const;
  void load_rows(const std::uint8_t* cells);
  void store_rows(std::uint8_t* cells);
  void place(std::ptrdiff_t first_row, std::span<const Word> words, std::ptrdiff_t ghosts);

  Layout layout_;
  host::Buffer<Word> words_;
  host::Buffer<std::uint8_t> plane_;
  std::size_t rows_ = 0;
  std::ptrdiff_t height_ = 0;  ///< The rows of a stripe.
  std::size_t origin_ = 0;     ///< The lines before line 0, which moves as it is advanced.
};

}  // namespace gpubench::cpu::life
