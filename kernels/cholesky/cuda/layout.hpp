#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/cholesky/cholesky.hpp"
#include "kernels/split/rows.hpp"

namespace gpubench::gpu {

/// Where a job's data lies on the devices. Every column is whole, with no gap before the next.
///
/// The matrix is block-cyclic: tile t is the (t / parts)th on part t % parts. With one part, that
/// is an ordinary column-major matrix. The right-hand sides all lie on the first part.
struct CholeskyLayout {
  /// What NVIDIA's sample and manual use. It also bounds a batch.
  static constexpr std::size_t default_tile = 256;

  CholeskyJob job;
  std::size_t parts = 1;
  std::size_t tile = 1;   ///< Columns of the matrix.
  std::size_t batch = 1;  ///< Right-hand sides in one call; zeros fill up the last.

  [[nodiscard]] static CholeskyLayout on_one_device(const CholeskyJob& job) {
    return {job, 1, std::min(default_tile, job.order),
            std::max<std::size_t>(job.right_hand_sides, 1)};
  }

  /// cusolverMg is known to work only with right-hand sides that fit in one tile, so more are
  /// solved in batches that do.
  [[nodiscard]] static CholeskyLayout cyclic(const CholeskyJob& job, std::size_t parts,
                                             std::size_t widest_tile,
                                             TileWidth width = TileWidth::at_most) {
    const std::size_t tile = width == TileWidth::exactly
                                 ? widest_tile
                                 : std::min(widest_tile, divide_up(job.order, parts));
    const std::size_t columns = std::max<std::size_t>(job.right_hand_sides, 1);
    const std::size_t batches = divide_up(columns, std::min(tile, default_tile));
    return {job, parts, tile, divide_up(columns, batches)};
  }

  [[nodiscard]] std::size_t tiles() const { return divide_up(job.order, tile); }
  [[nodiscard]] std::size_t batches() const { return divide_up(job.right_hand_sides, batch); }

  // cusolverMg expects every part to have as much room as the fullest, whatever it owns.

  [[nodiscard]] std::size_t matrix_bytes() const {
    return bytes_of(tile * divide_up(tiles(), parts));
  }
  [[nodiscard]] std::size_t rhs_bytes(std::size_t part) const {
    return bytes_of(batch * (part == 0 ? batches() : std::min<std::size_t>(batches(), 1)));
  }

  [[nodiscard]] std::size_t bytes_of(std::size_t columns) const {
    return columns * job.order * sizeof(double);
  }
};

}  // namespace gpubench::gpu
