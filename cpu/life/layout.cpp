#include "cpu/life/layout.hpp"

#include <algorithm>
#include <cmath>

namespace gpubench::cpu::life {
namespace {

std::size_t divide_up(std::size_t value, std::size_t by) { return (value + by - 1) / by; }

Layout with_lanes(Layout layout, std::size_t lanes_per_row, std::size_t shares) {
  layout.lanes_per_row = lanes_per_row;
  layout.columns = divide_up(layout.width, layout.strands());
  // Ghost rows waste a line for each generation of depth. An exchange, which depth makes rarer,
  // costs a trip of every line through the caches, and a wait for other threads.
  const std::size_t rows = layout.side / shares;
  const double trip = 0.25 * static_cast<double>(divide_up(rows, layout.stripes()));
  const double wait = shares > 1 ? 1500.0 / static_cast<double>(layout.columns + 2) : 8.0;
  constexpr std::size_t deepest = 20;
  layout.depth = std::min({static_cast<std::size_t>(std::sqrt(trip + wait)), deepest, rows});
  layout.depth = std::max<std::size_t>(layout.depth, 1);
  return layout;
}

/// Of one generation, in vectors advanced.
double cost(const Layout& layout, std::size_t shares) {
  constexpr std::size_t longest_cached_line = 3072;  // Bytes; a strip needs ten in the cache.
  const std::size_t lines = divide_up(layout.side / shares, layout.stripes()) + 2 * layout.depth;
  const bool spills = layout.line_words() * sizeof(Word) > longest_cached_line;
  return static_cast<double>(lines * (layout.columns + 2)) * (spills ? 1.1 : 1.0);
}

Seams seams_of(const Layout& layout) {
  const std::size_t per_row = layout.lanes_per_row;
  // The bits of the strands before strand `end`, in the lane at `place` in its row.
  const auto before = [=](std::size_t end, std::size_t place) {
    const std::size_t count = (end + per_row - 1 - place) / per_row;
    return count == word_bits ? ~Word{0} : (Word{1} << count) - 1;
  };
  Seams seams{.across_lanes = per_row > 1};
  for (std::size_t lane = 0; lane < layout.kernels->lanes; ++lane) {
    const std::size_t place = lane % per_row;
    const bool first = place == 0;
    const bool last = place == per_row - 1;
    seams.left.inner[lane] = before(layout.short_strands(), place);
    seams.left.source[lane] = first ? lane + per_row - 1 : lane - 1;
    seams.left.rotation[lane] = first ? 1 : 0;
    seams.right.inner[lane] = before(layout.short_strands() + 1, place) & ~before(1, place);
    seams.right.source[lane] = last ? lane - place : lane + 1;
    seams.right.rotation[lane] = last ? word_bits - 1 : 0;
  }
  return seams;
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
  best.seams = seams_of(best);
  return best;
}

}  // namespace gpubench::cpu::life
