#include "cpu/life/bit_rows.hpp"

#include <algorithm>

#include "cpu/life/kernels.hpp"

namespace gpubench::cpu {

void pack_rows(const std::uint8_t* cells, std::size_t width, std::size_t rows, std::uint32_t* words,
               std::size_t words_per_row, Isa isa) {
  const life::Kernels& kernels = life::kernels_for(isa);
  for (std::size_t row = 0; row < rows; ++row, cells += width, words += words_per_row) {
    kernels.pack_row(cells, width, words);
    std::fill(words + (width + 31) / 32, words + words_per_row, 0);
  }
}

void unpack_rows(const std::uint32_t* words, std::size_t words_per_row, std::uint8_t* cells,
                 std::size_t width, std::size_t rows, Isa isa) {
  const life::Kernels& kernels = life::kernels_for(isa);
  for (std::size_t row = 0; row < rows; ++row, cells += width, words += words_per_row) {
    kernels.unpack_row(words, width, cells);
  }
}

}  // namespace gpubench::cpu
