#include "cpu/life/layout.hpp"

#include <algorithm>
#include <cmath>

namespace gpubench::cpu::life {
namespace {

std::size_t divide_up(std::size_t value, std::size_t by) { return (value + by - 1) / by; }

Layout with_lanes(Layout layout, std::size_t lanes_per_row, std::size_t shares) {
  layout.lanes_per_row = lanes_per_row;
  layout.strands.row_length = layout.width;
  layout.strands.length = divide_up(layout.width, lanes_per_row);
  layout.strands.columns = divide_up(layout.strands.length, word_bits);
  // Ghost rows waste a line for each generation of depth. An exchange, which depth makes rarer,
  // costs a trip of every line through the caches, and a wait for other threads.
  const std::size_t rows = layout.side / shares;
  const double trip = 0.25 * static_cast<double>(divide_up(rows, layout.stripes()));
  const double wait = shares > 1 ? 1500.0 / static_cast<double>(layout.columns() + 2) : 8.0;
  constexpr std::size_t deepest = 25;
  layout.depth = std::min({static_cast<std::size_t>(std::sqrt(trip + wait)), deepest, rows});
  layout.depth = std::max<std::size_t>(layout.depth, 1);
  return layout;
}

/// The cost of one generation, in units of advancing one vector.
double cost(const Layout& layout, std::size_t shares) {
  constexpr std::size_t longest_cached_line = 3072;  // Bytes; a strip needs ten in the cache.
  const std::size_t lines = divide_up(layout.side / shares, layout.stripes()) + 2 * layout.depth;
  const bool spills = layout.line_words() * sizeof(Word) > longest_cached_line;
  return static_cast<double>(lines * (layout.columns() + 2)) * (spills ? 1.1 : 1.0);
}

void cut_into_strands(Layout& layout) {
  const std::size_t short_strands = word_bits * layout.columns() - layout.strands.length;
  for (std::size_t strand = 0; strand < word_bits; ++strand) {
    layout.strands.starts[strand] = strand * layout.columns() - std::min(strand, short_strands);
  }

  const std::size_t per_row = layout.lanes_per_row;
  const auto short_bits = [&](std::size_t segment) {
    const Word last = segment < layout.short_segments() ? Word{1} << (word_bits - 1) : 0;
    return ((Word{1} << short_strands) - 1) | last;
  };
  Seams& seams = layout.seams;
  seams.across_lanes = per_row > 1;
  for (std::size_t lane = 0; lane < layout.kernels->lanes; ++lane) {
    const std::size_t segment = lane % per_row;
    const std::size_t previous = (segment + per_row - 1) % per_row;
    seams.left.inner[lane] = short_bits(segment);
    seams.left.neighbour[lane] = lane - segment + previous;
    seams.right.inner[lane] = short_bits(segment) << 1 | short_bits(previous) >> (word_bits - 1);
    seams.right.neighbour[lane] = lane - segment + (segment + 1) % per_row;
  }
}

}  // namespace

Layout choose_layout(const Kernels& kernels, std::size_t side, std::size_t shares) {
  const std::size_t width = side * (word_bits / side + 1);
  Layout best = with_lanes({.kernels = &kernels, .side = side, .width = width}, 1, shares);
  for (std::size_t lanes = 2; lanes <= kernels.lanes && lanes * word_bits < width; lanes *= 2) {
    const Layout other = with_lanes(best, lanes, shares);
    if (cost(other, shares) < cost(best, shares)) {
      best = other;
    }
  }
  cut_into_strands(best);
  return best;
}

}  // namespace gpubench::cpu::life
