#include <algorithm>
#include <vector>

#include "cpu/life/arguments.hpp"
#include "cpu/life/life.hpp"
#include "cpu/life/shares.hpp"

namespace gpubench::cpu {
namespace {

using Row = std::vector<std::uint8_t>;

/// Advances `rows` rows in place. `above` and `below` are the rows around them, and `sums` has room
/// for a row and two more cells. Overwrites `above`.
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
void advance_byte_rows(std::uint8_t* row, std::size_t rows, std::size_t side, std::uint8_t* above,
                       const std::uint8_t* below, std::uint8_t* sums) {
  for (; rows > 0; --rows, row += side) {
    const std::uint8_t* next = rows > 1 ? row + side : below;
#pragma omp simd
    for (std::size_t x = 0; x < side; ++x) {
      sums[x + 1] = static_cast<std::uint8_t>(above[x] + row[x] + next[x]);
      above[x] = row[x];
    }
    sums[0] = sums[side];
    sums[side + 1] = sums[1];
#pragma omp simd
    for (std::size_t x = 0; x < side; ++x) {
      const auto around = static_cast<std::uint8_t>(sums[x] + sums[x + 1] + sums[x + 2] - row[x]);
      row[x] = (around | row[x]) == 3 ? 1 : 0;
    }
  }
}

}  // namespace

void life_reference_step(Cells rows, Cells above, ConstCells below) {
  const std::size_t side = above.size();
  Row sums(side + 2);
  advance_byte_rows(rows.data(), rows.size() / side, side, above.data(), below.data(), sums.data());
}

void life_reference(ConstCells grid, Cells result, std::size_t side, int steps, int threads) {
  life::check_arguments(grid, result, side, steps, threads);
  constexpr std::size_t rows_worth_a_thread = 128;
  const std::size_t shares = std::clamp<std::size_t>(side / rows_worth_a_thread, 1, threads);
  std::vector<Row> above(shares, Row(side));
  std::vector<Row> below(shares, Row(side));
  std::vector<Row> sums(shares, Row(side + 2));
  const auto first = [=](std::size_t share) { return life::first_row_of(share, shares, side); };
  const auto advance = [&](std::size_t share) {
    advance_byte_rows(&result[first(share) * side], first(share + 1) - first(share), side,
                      above[share].data(), below[share].data(), sums[share].data());
  };
  const int team = static_cast<int>(shares);

  std::ranges::copy(grid, result.begin());
  for (int step = 0; step < steps; ++step) {
    for (std::size_t share = 0; share < shares; ++share) {
      std::copy_n(&result[(first(share) + side - 1) % side * side], side, above[share].begin());
      std::copy_n(&result[first(share + 1) % side * side], side, below[share].begin());
    }
    if (shares == 1) {
      advance(0);
      continue;
    }
#pragma omp parallel for num_threads(team) schedule(static)
    for (std::size_t share = 0; share < shares; ++share) {
      advance(share);
    }
  }
}

}  // namespace gpubench::cpu
