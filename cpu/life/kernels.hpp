#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/isa.hpp"

// The part of Life that is compiled once for each instruction set. layout.hpp explains the terms.
namespace gpubench::cpu::life {

using Word = std::uint64_t;
constexpr std::size_t word_bits = 64;
constexpr std::size_t max_lanes = 8;
using Lanes = std::array<Word, max_lanes>;

/// How to gather, for every strand, the cell just past one of its ends: from the other end of the
/// strand beside it.
struct Seam {
  Lanes inner{};     ///< The strands that give their last cell but one, in place of their last.
  Lanes source{};    ///< The lane that each lane then takes.
  Lanes rotation{};  ///< How far each lane is then rotated to the left.
};

struct Seams {
  Seam left;
  Seam right;
  bool across_lanes = false;  ///< Otherwise every lane is its own source, rotated by one bit.
};

/// Lines of `columns` vectors, each with a halo vector before and after.
struct Lines {
  Word* first = nullptr;     ///< The halo that begins the first line.
  std::ptrdiff_t pitch = 0;  ///< Words from one line to the next; may be negative.
  std::size_t columns = 0;
  std::size_t count = 0;
};

struct Kernels {
  std::size_t lanes;
  /// Computes the halos.
  void (*join)(const Seams&, const Lines&);
  /// In place: each generation has two lines fewer, and its line i follows from lines i to i + 2.
  void (*advance)(const Seams&, const Lines&, int generations);
  /// A whole torus whose rows are one word each, with cell x in bit x.
  void (*advance_small)(Word* rows, std::size_t side, int steps);
  void (*pack_row)(const std::uint8_t* cells, std::size_t width, std::uint32_t* words);
  void (*unpack_row)(const std::uint32_t* words, std::size_t width, std::uint8_t* cells);
};

extern const Kernels portable_kernels;
extern const Kernels avx2_kernels;
extern const Kernels avx512_kernels;

/// Throws std::invalid_argument if this CPU lacks `isa`.
[[nodiscard]] const Kernels& kernels_for(Isa isa);

}  // namespace gpubench::cpu::life
