#include "cpu/life/line_codec.hpp"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cstring>

namespace gpubench::cpu::life {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t chunk = 16;
constexpr std::size_t cache_line = 64;
using Bytes [[gnu::vector_size(chunk)]] = std::uint8_t;
using Words [[gnu::vector_size(chunk)]] = Word;

Bytes load(const std::uint8_t* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, chunk);
  return bytes;
}

void store(std::uint8_t* to, Bytes bytes) { std::memcpy(to, &bytes, chunk); }

/// Transposes 16 x 16 bytes in four rounds of interleaving. Rows past the counts are not touched.
void transpose(const std::uint8_t* from, std::size_t from_pitch, std::size_t from_rows,
               std::uint8_t* to, std::size_t to_pitch, std::size_t to_rows) {
  std::array<Bytes, chunk> rows;
#pragma GCC unroll 16
  for (std::size_t row = 0; row < chunk; ++row) {
    rows[row] = row < from_rows ? load(from + row * from_pitch) : Bytes{};
  }
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    const std::array<Bytes, chunk> old = rows;
#pragma GCC unroll 8
    for (std::size_t row = 0; row < chunk / 2; ++row) {
      const Bytes a = old[row];
      const Bytes b = old[row + chunk / 2];
      rows[2 * row] =
          __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      rows[2 * row + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13,
                                                  29, 14, 30, 15, 31);
    }
  }
#pragma GCC unroll 16
  for (std::size_t row = 0; row < chunk; ++row) {
    if (row < to_rows) {
      store(to + row * to_pitch, rows[row]);
    }
  }
}

/// A copy that does not first read its destination into the cache.
void stream(const std::uint8_t* from, std::size_t count, std::uint8_t* to) {
  std::size_t done = 0;
#ifdef __x86_64__
  done = std::min(count, -reinterpret_cast<std::uintptr_t>(to) % cache_line);
  std::memcpy(to, from, done);
  for (const std::size_t end = count - (count - done) % cache_line; done < end; done += chunk) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done), __m128i(load(from + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, count - done);
}

}  // namespace

void LineCodec::arrange(const Layout& layout) {
  layout_ = layout;
  plane_bytes_ = (layout.columns + chunk - 1) / chunk * chunk;
  planes_.grow_to(plane_bytes_ * layout.kernels->lanes * sizeof(Word));
  padded_row_.grow_to(layout.width + chunk);
  for (std::size_t strand = 0; strand < layout.strands(); ++strand) {
    strand_starts_[strand] = strand * layout.columns - std::min(strand, layout.short_strands());
  }
}

std::uint8_t* LineCodec::plane(std::size_t lane, std::size_t byte) {
  return planes_.data() + (lane * sizeof(Word) + byte) * plane_bytes_;
}

/// Reads up to a chunk past the row's end.
void LineCodec::merge_strands(const std::uint8_t* row, std::size_t first_lane) {
  const std::size_t per_row = layout_.lanes_per_row;
  const std::size_t count = plane_bytes_;
  for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
    for (std::size_t place = 0; place < per_row; ++place) {
      const std::size_t* starts = &strand_starts_[8 * byte * per_row + place];
      std::uint8_t* merged = plane(first_lane + place, byte);
      for (std::size_t column = 0; column < count; column += chunk) {
        Words bits{};
#pragma GCC unroll 8
        for (std::size_t bit = 0; bit < 8; ++bit) {
          bits |= Words(load(row + starts[bit * per_row] + column)) << bit;
        }
        store(merged + column, Bytes(bits));
      }
    }
  }
}

/// Writes the padded row. Each strand overwrites what the one before it wrote past its end.
void LineCodec::split_strands(std::size_t first_lane) {
  const std::size_t per_row = layout_.lanes_per_row;
  const std::size_t count = plane_bytes_;
  const std::size_t* start = strand_starts_.data();
  std::uint8_t* const row = padded_row_.data();
  for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
    const std::uint8_t* const first_plane = plane(first_lane, byte);
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < 8; ++bit) {
      for (std::size_t place = 0; place < per_row; ++place) {
        const std::uint8_t* merged = first_plane + place * sizeof(Word) * count;
        std::uint8_t* strand = row + *start++;
        for (std::size_t column = 0; column < count; column += chunk) {
          store(strand + column, Bytes(Words(load(merged + column)) >> bit) & 1);
        }
      }
    }
  }
}

void LineCodec::pack(ConstCells cells, std::size_t first_row, std::size_t row_step, Word* line) {
  const std::size_t side = layout_.side;
  std::size_t lane = 0;
  for (std::size_t at = first_row * side; at < cells.size() && lane < layout_.kernels->lanes;
       at += row_step * side, lane += layout_.lanes_per_row) {
    const std::uint8_t* row = &cells[at];
    if (side != layout_.width || at + side == cells.size()) {
      for (std::size_t x = 0; x < layout_.width; x += side) {
        std::memcpy(padded_row_.data() + x, row, side);
      }
      row = padded_row_.data();
    }
    merge_strands(row, lane);
  }
  const std::size_t vector_bytes = layout_.kernels->lanes * sizeof(Word);
  auto* const vectors = reinterpret_cast<std::uint8_t*>(line) + vector_bytes;
  for (std::size_t column = 0; column < layout_.columns; column += chunk) {
    for (std::size_t byte = 0; byte < vector_bytes; byte += chunk) {
      transpose(plane(0, byte) + column, plane_bytes_, chunk,
                vectors + column * vector_bytes + byte, vector_bytes, layout_.columns - column);
    }
  }
}

void LineCodec::unpack(const Word* line, Cells cells, std::size_t first_row, std::size_t row_step) {
  const std::size_t vector_bytes = layout_.kernels->lanes * sizeof(Word);
  const auto* const vectors = reinterpret_cast<const std::uint8_t*>(line) + vector_bytes;
  for (std::size_t column = 0; column < layout_.columns; column += chunk) {
    for (std::size_t byte = 0; byte < vector_bytes; byte += chunk) {
      transpose(vectors + column * vector_bytes + byte, vector_bytes, layout_.columns - column,
                plane(0, byte) + column, plane_bytes_, chunk);
    }
  }
  constexpr std::size_t smallest_uncached_side = 4000;
  const std::size_t side = layout_.side;
  std::size_t lane = 0;
  for (std::size_t at = first_row * side; at < cells.size() && lane < layout_.kernels->lanes;
       at += row_step * side, lane += layout_.lanes_per_row) {
    split_strands(lane);
    if (side >= smallest_uncached_side) {
      stream(padded_row_.data(), side, &cells[at]);
    } else {
      std::memcpy(&cells[at], padded_row_.data(), side);
    }
  }
}

}  // namespace gpubench::cpu::life
