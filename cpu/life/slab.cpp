#include "cpu/life/slab.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace gpubench::cpu::life {
namespace {

template <std::size_t Count>
void copy_groups(const Word* from, std::size_t from_pitch, Word* to, std::size_t to_pitch,
                 std::size_t groups) {
#pragma GCC unroll 4
  for (std::size_t group = 0; group < groups; ++group) {
    std::memcpy(to + group * to_pitch, from + group * from_pitch, Count * sizeof(Word));
  }
}

/// Copies one stripe's lanes of `lines` lines, which are `pitch` words apart at each end.
void copy_lanes(const Layout& layout, const Word* from, std::size_t from_pitch, Word* to,
                std::size_t to_pitch, std::size_t lines) {
  constexpr std::array by_width{copy_groups<1>, copy_groups<2>, copy_groups<4>, copy_groups<8>};
  by_width[std::countr_zero(layout.lanes_per_row)](from, from_pitch, to, to_pitch,
                                                   lines * (layout.columns() + 2));
}

}  // namespace

void Slab::arrange(const Layout& layout, std::size_t rows) {
  layout_ = layout;
  plane_.grow_to(layout.strands.length + piece);
  rows_ = rows;
  height_ = static_cast<std::ptrdiff_t>((rows + layout.stripes() - 1) / layout.stripes());
  origin_ = 2 * layout.depth;
  words_.grow_to((height_ + 4 * layout.depth) * layout.line_words());
}

std::size_t Slab::offset(std::ptrdiff_t index) const {
  return (origin_ + index) * layout_.line_words();
}

template <class Cell>
std::array<Cell*, max_lanes> Slab::segments(Cell* cells, std::ptrdiff_t index) const {
  std::array<Cell*, max_lanes> starts{};
  std::size_t lane = 0;
  for (std::size_t row = index; row < rows_; row += height_) {
    for (std::size_t segment = 0; segment < layout_.lanes_per_row; ++segment) {
      starts[lane++] = cells + row * layout_.width + layout_.segment_start(segment);
    }
  }
  return starts;
}

void Slab::load_rows(const std::uint8_t* cells) {
  for (std::ptrdiff_t index = 0; index < height_; ++index) {
    auto sources = segments(cells, index);
    std::ranges::replace(sources, nullptr, cells);  // Any cells will do for a spare lane.
    layout_.kernels->pack_line(layout_.strands, sources.data(), plane_.data(), line(index));
    layout_.kernels->join_line(layout_.seams, line(index), layout_.columns());
  }
}

void Slab::store_rows(std::uint8_t* cells) {
  for (std::ptrdiff_t index = 0; index < height_; ++index) {
    layout_.kernels->unpack_line(layout_.strands, line(index), plane_.data(),
                                 segments(cells, index).data());
  }
}

void Slab::load(ConstCells cells) {
  if (layout_.width == layout_.side) {
    load_rows(cells.data());
    return;
  }
  std::vector<std::uint8_t> repeated(rows_ * layout_.width);
  for (std::size_t at = 0; at < repeated.size(); at += layout_.side) {
    std::copy_n(&cells[at / layout_.width * layout_.side], layout_.side, &repeated[at]);
  }
  load_rows(repeated.data());
}

void Slab::store(Cells cells) {
  if (layout_.width == layout_.side) {
    store_rows(cells.data());
    return;
  }
  std::vector<std::uint8_t> repeated(rows_ * layout_.width);
  store_rows(repeated.data());
  for (std::size_t row = 0; row < rows_; ++row) {
    std::copy_n(&repeated[row * layout_.width], layout_.side, &cells[row * layout_.side]);
  }
}

void Slab::read(std::size_t first_row, std::span<Word> words) const {
  for (std::size_t row = first_row; !words.empty();) {
    const auto index = static_cast<std::ptrdiff_t>(row % height_);
    const std::size_t count =
        std::min<std::size_t>(words.size() / layout_.row_words(), height_ - index);
    copy_lanes(layout_, words_.data() + offset(index) + row / height_ * layout_.lanes_per_row,
               layout_.kernels->lanes, words.data(), layout_.lanes_per_row, count);
    words = words.subspan(count * layout_.row_words());
    row += count;
  }
}

void Slab::write(std::size_t first_row, std::span<const Word> words) {
  place(static_cast<std::ptrdiff_t>(first_row), words, 0);
}

/// Writes rows into every stripe that holds them, as its own or among its `ghosts` ghost rows.
void Slab::place(std::ptrdiff_t first_row, std::span<const Word> words, std::ptrdiff_t ghosts) {
  const auto count = static_cast<std::ptrdiff_t>(words.size() / layout_.row_words());
  std::ptrdiff_t first = first_row;
  for (std::size_t lane = 0; lane < layout_.kernels->lanes; lane += layout_.lanes_per_row) {
    const std::ptrdiff_t begin = std::max(first, -ghosts);
    const std::ptrdiff_t end = std::min(first + count, height_ + ghosts);
    if (begin < end) {
      copy_lanes(layout_, &words[(begin - first) * layout_.row_words()], layout_.lanes_per_row,
                 line(begin) + lane, layout_.kernels->lanes, end - begin);
    }
    first -= height_;
  }
}

void Slab::advance(std::size_t generations, std::span<const Word> above,
                   std::span<const Word> below) {
  const auto ghosts = static_cast<std::ptrdiff_t>(generations);
  // A copy that is out by one stripe's lanes gives each stripe the rows of its neighbour.
  const std::size_t shift = layout_.lanes_per_row;
  if (layout_.stripes() > 1) {
    const std::size_t count = layout_.line_words() - shift;
    for (std::ptrdiff_t ghost = 0; ghost < ghosts; ++ghost) {
      std::copy_n(line(height_ - 1 - ghost), count, line(-1 - ghost) + shift);
      std::copy_n(line(ghost) + shift, count, line(height_ + ghost));
    }
  }
  place(-static_cast<std::ptrdiff_t>(layout_.depth), above, ghosts);
  place(static_cast<std::ptrdiff_t>(rows_), below, ghosts);

  // Each generation moves the lines one place against the sweep, so sweeps change direction. That
  // also starts each among the lines that the last one left in the cache.
  const bool downwards = origin_ >= 2 * layout_.depth;
  const auto pitch = static_cast<std::ptrdiff_t>(layout_.line_words());
  layout_.kernels->advance(layout_.seams,
                           {.first = line(downwards ? -ghosts : height_ + ghosts - 1),
                            .pitch = downwards ? pitch : -pitch,
                            .columns = layout_.columns(),
                            .count = height_ + 2 * generations},
                           static_cast<int>(generations));
  origin_ = downwards ? origin_ - generations : origin_ + generations;
}

}  // namespace gpubench::cpu::life
