#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <thread>
#include <vector>

#include "cpu/life/arguments.hpp"
#include "cpu/life/life.hpp"
#include "cpu/life/shares.hpp"
#include "cpu/life/slab.hpp"

namespace gpubench::cpu {

using life::Word;

/// The torus is cut into slabs, which trade edge rows between passes of several generations. A slab
/// waits only for its two neighbours, never for the whole team.
class SimdLife::Engine {
 public:
  Engine(Isa isa, int threads) : kernels_(life::kernels_for(isa)), threads_(threads) {}

  void run(ConstCells grid, Cells result, std::size_t side, int steps) {
    life::check_arguments(grid, result, side, steps, threads_);
    if (side <= life::word_bits) {
      run_small(grid, result, side, steps);
    } else {
      run_in_slabs({grid, result, side, static_cast<std::size_t>(steps)});
    }
  }

 private:
  enum class End : std::uint8_t { top, bottom };

  struct Job {
    ConstCells grid;
    Cells result;
    std::size_t side;
    std::size_t steps;
  };

  struct Share {
    std::size_t first_row = 0;
    life::Slab slab;
    /// Both ends, twice: one pass is published while neighbours still read the one before.
    host::Buffer<Word> edges;
    alignas(64) std::atomic<std::size_t> passes_done = 0;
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

  void run_in_slabs(const Job& job) {
    constexpr std::size_t cells_worth_a_thread = 100'000;
    const std::size_t threads = std::clamp<std::size_t>(job.grid.size() / cells_worth_a_thread, 1,
                                                        std::min<std::size_t>(threads_, job.side));
    arrange(job, threads);
    if (threads == 1) {
      run_shares(job, 0, 1);
      return;
    }
    const int team = static_cast<int>(threads);
#pragma omp parallel num_threads(team)
    run_shares(job, omp_get_thread_num(), omp_get_num_threads());
  }

  /// A thread has several shares only if OpenMP started fewer threads than were asked for.
  void run_shares(const Job& job, std::size_t thread, std::size_t threads) {
    for (std::size_t pass = 0; pass <= passes_; ++pass) {
      for (std::size_t index = thread; index < shares_.size(); index += threads) {
        run_pass(job, index, pass);
      }
    }
  }

  void arrange(const Job& job, std::size_t count) {
    const life::Layout layout = life::choose_layout(kernels_, job.side, count);
    depth_ = layout.depth;
    passes_ = (job.steps + depth_ - 1) / depth_;
    edge_words_ = depth_ * layout.row_words();
    if (shares_.size() != count) {
      shares_ = std::vector<Share>(count);
    }
    for (std::size_t index = 0; index < count; ++index) {
      Share& share = shares_[index];
      share.first_row = life::first_row_of(index, count, job.side);
      share.slab.arrange(layout, life::first_row_of(index + 1, count, job.side) - share.first_row);
      share.edges.grow_to(4 * edge_words_);
      share.passes_done = 0;
    }
  }

  std::span<Word> edge(Share& share, std::size_t pass, End end) const {
    const std::size_t slot = pass % 2 * 2 + (end == End::top ? 0 : 1);
    return share.edges.span().subspan(slot * edge_words_, edge_words_);
  }

  /// Pass 0 loads the slab; each later one advances it, and the last also stores it.
  void run_pass(const Job& job, std::size_t index, std::size_t pass) {
    Share& above = shares_[(index + shares_.size() - 1) % shares_.size()];
    Share& own = shares_[index];
    Share& below = shares_[(index + 1) % shares_.size()];
    for (const Share* share : {&above, &own, &below}) {
      while (share->passes_done.load(std::memory_order_acquire) < pass) {
        std::this_thread::yield();
      }
    }

    life::Slab& slab = own.slab;
    const Cells result = job.result.subspan(own.first_row * job.side, slab.rows() * job.side);
    if (pass == 0) {
      slab.load(job.grid.subspan(own.first_row * job.side, result.size()));
    } else {
      slab.advance(job.steps * pass / passes_ - job.steps * (pass - 1) / passes_,
                   edge(above, pass - 1, End::bottom), edge(below, pass - 1, End::top),
                   pass == passes_ ? result : Cells{});
    }
    if (pass == passes_) {
      slab.store(result);
    } else {
      slab.read(0, edge(own, pass, End::top));
      slab.read(slab.rows() - depth_, edge(own, pass, End::bottom));
      own.passes_done.store(pass + 1, std::memory_order_release);
    }
  }

  const life::Kernels& kernels_;
  int threads_;
  std::vector<Share> shares_;
  std::size_t depth_ = 0;
  std::size_t passes_ = 0;
  std::size_t edge_words_ = 0;
};

SimdLife::SimdLife(Isa isa, int threads) : engine_(std::make_unique<Engine>(isa, threads)) {}
SimdLife::SimdLife(SimdLife&&) noexcept = default;
SimdLife& SimdLife::operator=(SimdLife&&) noexcept = default;
SimdLife::~SimdLife() = default;

void SimdLife::run(ConstCells grid, Cells result, std::size_t side, int steps) {
  engine_->run(grid, result, side, steps);
}

}  // namespace gpubench::cpu
