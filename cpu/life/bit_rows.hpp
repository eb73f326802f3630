#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/isa.hpp"

// Between rows of one byte per cell (0 or 1, `width` bytes apart) and rows of one bit per cell
// (`words_per_row` words apart, at least width / 32 rounded up): cell x is bit x % 32 of word
// x / 32. Both run on the calling thread, at the speed of memory.
namespace gpubench::cpu {

/// Spare bits and spare words become zero.
void pack_rows(const std::uint8_t* cells, std::size_t width, std::size_t rows, std::uint32_t* words,
               std::size_t words_per_row, Isa isa = best_isa());

/// Spare bits and spare words are ignored.
void unpack_rows(const std::uint32_t* words, std::size_t words_per_row, std::uint8_t* cells,
                 std::size_t width, std::size_t rows, Isa isa = best_isa());

}  // namespace gpubench::cpu
