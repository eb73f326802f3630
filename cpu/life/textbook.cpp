#include "cpu/host/buffer.hpp"
#include "cpu/life/arguments.hpp"
#include "cpu/life/life.hpp"

namespace gpubench::cpu {
namespace {

// Out of line, so that both variants run the very same instructions.
[[gnu::noinline]] void advance_row(const std::uint8_t* grid, std::uint8_t* next, std::size_t side,
                                   std::size_t y) {
  // Coordinates fit in 32 bits, and dividing in 64 would slow the loop for nothing.
  const auto n = static_cast<std::uint32_t>(side);
  const auto row = static_cast<std::uint32_t>(y);
  for (std::uint32_t x = 0; x < n; ++x) {
    int neighbours = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        if (dx != 0 || dy != 0) {
          neighbours += grid[(row + n + dy) % n * side + (x + n + dx) % n];
        }
      }
    }
    const bool alive = grid[y * side + x] != 0;
    next[y * side + x] = neighbours == 3 || (alive && neighbours == 2) ? 1 : 0;
  }
}

/// Alternates between `result` and a spare grid, so that the last generation lands in `result`.
template <class Step>
void alternate(ConstCells grid, Cells result, int steps, Step step) {
  host::Buffer<std::uint8_t> spare(grid.size());
  const std::uint8_t* current = grid.data();
  for (int left = steps; left > 0; --left) {
    std::uint8_t* next = left % 2 == 1 ? result.data() : spare.data();
    step(current, next);
    current = next;
  }
}

}  // namespace

void life_sequential(ConstCells grid, Cells result, std::size_t side, int steps) {
  life::check_arguments(grid, result, side, steps, 1);
  alternate(grid, result, steps, [=](const std::uint8_t* current, std::uint8_t* next) {
    for (std::size_t y = 0; y < side; ++y) {
      advance_row(current, next, side, y);
    }
  });
}

void life_parallel(ConstCells grid, Cells result, std::size_t side, int steps, int threads) {
  life::check_arguments(grid, result, side, steps, threads);
  alternate(grid, result, steps, [=](const std::uint8_t* current, std::uint8_t* next) {
#pragma omp parallel for num_threads(threads) schedule(static)
    for (std::size_t y = 0; y < side; ++y) {
      advance_row(current, next, side, y);
    }
  });
}

}  // namespace gpubench::cpu
