#include "cpu/matmul/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gpubench::cpu {
namespace {

using simd::divide_up;

constexpr std::size_t kib = 1024;

/// Sizes outside the usual range are mostly of caches that several cores share.
std::size_t l2_floats(std::size_t l2_bytes) {
  return (l2_bytes == 0 ? 512 * kib : std::clamp(l2_bytes, 256 * kib, 2048 * kib)) / sizeof(float);
}

/// The width of a block of b, given its depth.
std::size_t widest_band(const ProductPlan& plan, std::size_t cache, std::size_t area) {
  // A block in a quarter of the cache is seldom evicted by a and c. But each band reads all of a,
  // and many cores together would feel that more.
  constexpr std::size_t many_workers = 8;
  const std::size_t fits = cache / (plan.workers < many_workers ? 4 : 2) / plan.block_depth;
  if (!plan.pack || plan.workers == 1) {
    return fits;
  }
  // A column of b is copied and a row of a only read, so the best share is taller than wide.
  const std::size_t half_share = area / plan.workers / 2;
  return std::min(fits, static_cast<std::size_t>(std::sqrt(half_share)) + 1);
}

std::size_t useful_workers(ProductShape shape, std::size_t threads) {
  // A few microseconds of arithmetic. Waking a team costs about that for each doubling of it.
  constexpr std::size_t least_share = std::size_t{3} << 16;
  const std::size_t shares = shape.rows * shape.cols / divide_up(least_share, shape.depth);
  return shares < static_cast<std::size_t>(std::bit_width(threads)) ? 1 : std::min(shares, threads);
}

/// The edges of nearly equal bands of columns, each of whole tiles and about `widest` at most.
std::vector<std::size_t> band_edges(std::size_t cols, std::size_t tile_cols, std::size_t widest) {
  // A few columns left over join the last band, since a band of their own would read all of a.
  const std::size_t panels = std::max<std::size_t>(1, (cols + (tile_cols / 2)) / tile_cols);
  const std::size_t bands = divide_up(panels, divide_up(widest, tile_cols));
  std::vector<std::size_t> edges(bands + 1, cols);
  for (std::size_t band = 0; band < bands; ++band) {
    edges[band] = panels * band / bands * tile_cols;
  }
  return edges;
}

/// Elements `begin` to `end` of c, counted down each band in turn and rounded to whole strips.
Job job_between(std::size_t begin, std::size_t end, const std::vector<std::size_t>& edges,
                std::size_t rows, std::size_t tile_rows) {
  Job job;
  for (std::size_t band = 0; band + 1 < edges.size(); ++band) {
    const std::size_t left = edges[band];
    const std::size_t width = edges[band + 1] - left;
    const auto row_of = [&](std::size_t element) {
      const std::size_t row = (std::max(element, left * rows) - (left * rows)) / width;
      return row >= rows ? rows : std::min(rows, (row + (tile_rows / 2)) / tile_rows * tile_rows);
    };
    if (const std::size_t top = row_of(begin); top < row_of(end)) {
      job.push_back({.top = top, .left = left, .rows = row_of(end) - top, .cols = width});
    }
  }
  return job;
}

/// Each round shares half of what is left equally. Equal cores then finish together, and a slow one
/// takes fewer jobs. Every job packs b anew, so the halving stops while that is still cheap.
std::vector<Job> deal_jobs(const std::vector<std::size_t>& edges, std::size_t rows,
                           std::size_t tile_rows, std::size_t workers) {
  constexpr std::size_t least_rows = 256;
  const std::size_t area = rows * edges.back();
  std::vector<Job> jobs;
  for (std::size_t done = 0; done < area;) {
    const std::size_t half = (area - done) / 2;
    const bool last = workers == 1 || half / workers < least_rows * edges[1];
    const std::size_t round = last ? area - done : half;
    for (std::size_t worker = 0; worker < workers; ++worker) {
      jobs.push_back(job_between(done + (round * worker / workers),
                                 done + (round * (worker + 1) / workers), edges, rows, tile_rows));
    }
    done += round;
  }
  return jobs;
}

}  // namespace

ProductPlan plan_product(ProductShape shape, simd::TileShape tile, std::size_t l2_bytes,
                         std::size_t threads) {
  const std::size_t cache = l2_floats(l2_bytes);
  // Each block reads and writes c once, so blocks are deep: 512 rows in a cache of 1 MiB.
  const std::size_t deepest = std::bit_floor(static_cast<std::size_t>(std::sqrt(cache)));
  ProductPlan plan;
  plan.workers = useful_workers(shape, threads);
  plan.block_depth = divide_up(shape.depth, divide_up(shape.depth, deepest));
  // Read in place, a panel that is not whole cache lines drags its neighbours' halves out of L2.
  plan.pack = shape.depth * shape.cols > cache / (tile.cols % simd::line_floats == 0 ? 4 : 32);

  const std::vector<std::size_t> edges =
      band_edges(shape.cols, tile.cols, widest_band(plan, cache, shape.rows * shape.cols));
  for (std::size_t band = 0; band + 1 < edges.size(); ++band) {
    plan.scratch_floats =
        std::max(plan.scratch_floats,
                 simd::scratch_floats(tile, plan.block_depth, edges[band + 1] - edges[band]));
  }
  plan.jobs = deal_jobs(edges, shape.rows, tile.rows, plan.workers);
  return plan;
}

}  // namespace gpubench::cpu
