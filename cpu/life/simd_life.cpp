#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "cpu/life/arguments.hpp"
#include "cpu/life/life.hpp"
#include "cpu/life/shares.hpp"
#include "cpu/life/slab.hpp"

namespace gpubench::cpu {

using life::Word;

/// Each thread keeps a slab of the torus, and trades edge rows with its two neighbours between
/// passes of several generations.
class SimdLife::Engine {
 public:
  Engine(Isa isa, int threads) : kernels_(life::kernels_for(isa)), threads_(threads) {}

  void run(ConstCells grid, Cells result, std::size_t side, int steps) {
    life::check_arguments(grid, result, side, steps, threads_);
    if (side <= life::word_bits) {
      run_small(grid, result, side, steps);
    } else {
      run_in_slabs(grid, result, side, steps);
    }
  }

 private:
  enum class End : std::uint8_t { top, bottom };

  struct alignas(64) Share {
    life::Slab slab;
    /// Both ends, twice: one pass is published while neighbours still read the one before.
    host::Buffer<Word> edges;
  };

  void run_small(ConstCells grid, Cells result, std::size_t side, int steps) const {
    std::array<std::array<std::uint32_t, 2>, life::word_bits> halves{};
    for (std::size_t y = 0; y < side; ++y) {
      kernels_.pack_row(&grid[y * side], side, halves[y].data());
    }
    std::array<Word, life::word_bits> rows;
    std::memcpy(rows.data(), halves.data(), sizeof rows);
    kernels_.advance_small(rows.data(), side, steps);
    std::memcpy(halves.data(), rows.data(), sizeof rows);
    for (std::size_t y = 0; y < side; ++y) {
      kernels_.unpack_row(halves[y].data(), side, &result[y * side]);
    }
  }

  void run_in_slabs(ConstCells grid, Cells result, std::size_t side, std::size_t steps) {
    constexpr std::size_t cells_worth_a_thread = 100'000;
    const std::size_t count = std::clamp<std::size_t>(side * side / cells_worth_a_thread, 1,
                                                      std::min<std::size_t>(threads_, side));
    const life::Layout layout = life::choose_layout(kernels_, side, count);
    const auto first_row = [=](std::size_t index) {
      return life::first_row_of(index, count, side);
    };
    const std::size_t edge_words = layout.depth * layout.row_words();
    shares_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      shares_[index].slab.arrange(layout, first_row(index + 1) - first_row(index));
      shares_[index].edges.grow_to(4 * edge_words);
    }
    const auto edge = [&](std::size_t index, std::size_t pass, End end) {
      const std::size_t slot = pass % 2 * 2 + (end == End::top ? 0 : 1);
      return shares_[index % count].edges.span().subspan(slot * edge_words, edge_words);
    };

    // Pass 0 loads the grid; each later one advances it, and the last also stores it.
    const std::size_t passes = (steps + layout.depth - 1) / layout.depth;
    for (std::size_t pass = 0; pass <= passes; ++pass) {
      life::for_each_share(count, [&](std::size_t index) {
        life::Slab& slab = shares_[index].slab;
        if (pass == 0) {
          slab.load(grid.subspan(first_row(index) * side, slab.rows() * side));
        } else {
          slab.advance(steps * pass / passes - steps * (pass - 1) / passes,
                       edge(index + count - 1, pass - 1, End::bottom),
                       edge(index + 1, pass - 1, End::top));
        }
        if (pass == passes) {
          slab.store(result.subspan(first_row(index) * side, slab.rows() * side));
        } else {
          slab.read(0, edge(index, pass, End::top));
          slab.read(slab.rows() - layout.depth, edge(index, pass, End::bottom));
        }
      });
    }
  }

  const life::Kernels& kernels_;
  int threads_;
  std::vector<Share> shares_;
};

SimdLife::SimdLife(Isa isa, int threads) : engine_(std::make_unique<Engine>(isa, threads)) {}
SimdLife::SimdLife(SimdLife&&) noexcept = default;
SimdLife& SimdLife::operator=(SimdLife&&) noexcept = default;
SimdLife::~SimdLife() = default;

void SimdLife::run(ConstCells grid, Cells result, std::size_t side, int steps) {
  engine_->run(grid, result, side, steps);
}

}  // namespace gpubench::cpu
