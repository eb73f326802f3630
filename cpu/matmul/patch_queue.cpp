#include "cpu/matmul/patch_queue.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace gpubench::cpu {
namespace {

/// The strip that begins nearest to `element` of c, with both counted down each band in turn.
std::uint32_t strip_at(const ProductPlan& plan, std::size_t element) {
  const std::vector<std::size_t>& edges = plan.band_edges;
  const std::size_t band =
      std::upper_bound(edges.begin(), edges.end() - 1, element / plan.shape.rows) - edges.begin() -
      1;
  const std::size_t row =
      (element - (edges[band] * plan.shape.rows)) / (edges[band + 1] - edges[band]);
  const std::size_t strip = row == plan.shape.rows ? plan.strips_per_band()
                                                   : (row + (plan.tile.rows / 2)) / plan.tile.rows;
  return static_cast<std::uint32_t>((band * plan.strips_per_band()) + strip);
}

}  // namespace

PatchQueue::PatchQueue(const ProductPlan& plan) : plan_(&plan), shares_(plan.workers) {
  const std::size_t strips = plan.bands() * plan.strips_per_band();
  if (strips > std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error("the product is too large to number its strips");
  }
  const std::size_t area = plan.shape.rows * plan.shape.cols;
  for (std::size_t worker = 0; worker < plan.workers; ++worker) {
    shares_[worker].initial = {strip_at(plan, area * worker / plan.workers),
                               strip_at(plan, area * (worker + 1) / plan.workers)};
  }
  if (!plan.has_one_block_per_band()) {
    // Each patch copies b again. This balances that cost against waiting for the last patch.
    const std::size_t strips_each = strips / plan.workers;
    least_strips_ = 1 + (static_cast<std::size_t>(std::sqrt(strips_each)) / 2);
  }
}

void PatchQueue::refill() {
  for (Share& share : shares_) {
    share.remaining.store(share.initial, std::memory_order_relaxed);
  }
}

std::optional<Patch> PatchQueue::take(std::size_t worker) {
  std::optional<Patch> patch = take_own(worker);
  while (!patch && steal(worker)) {
    patch = take_own(worker);
  }
  return patch;
}

Patch PatchQueue::patch_at(std::size_t strip, std::size_t count) const {
  const std::size_t band = strip / plan_->strips_per_band();
  const std::size_t top = strip % plan_->strips_per_band() * plan_->tile.rows;
  const std::size_t left = plan_->band_edges[band];
  return {.top = top,
          .left = left,
          .rows = std::min(count * plan_->tile.rows, plan_->shape.rows - top),
          .cols = plan_->band_edges[band + 1] - left};
}

std::optional<Patch> PatchQueue::take_own(std::size_t worker) {
  const std::size_t per_band = plan_->strips_per_band();
  // A patch cannot be stolen once taken, so it must be small enough for a slow core to finish.
  const std::size_t parts = plan_->has_one_block_per_band() ? 5 : 3;
  std::atomic<Range>& remaining = shares_[worker].remaining;
  Range range = remaining.load(std::memory_order_relaxed);
  while (range.size() > 0) {
    const std::size_t available = std::min(range.size(), per_band - (range.begin % per_band));
    const std::size_t wanted = std::max(least_strips_, range.size() / parts);
    const std::size_t count = wanted + least_strips_ > available ? available : wanted;
    if (remaining.compare_exchange_weak(
            range, {static_cast<std::uint32_t>(range.begin + count), range.end},
            std::memory_order_relaxed)) {
      return patch_at(range.begin, count);
    }
  }
  return std::nullopt;
}

bool PatchQueue::steal(std::size_t worker) {
  for (;;) {
    Share* victim = nullptr;
    Range largest;
    // Each worker starts at its own neighbour, so that they do not all pick the same victim.
    for (std::size_t step = 1; step < shares_.size(); ++step) {
      const std::size_t other = worker + step;
      Share& share = shares_[other < shares_.size() ? other : other - shares_.size()];
      if (const Range range = share.remaining.load(std::memory_order_relaxed);
          range.size() > largest.size()) {
        victim = &share;
        largest = range;
      }
    }
    if (victim == nullptr) {
      return false;
    }
    const auto middle = static_cast<std::uint32_t>(largest.begin + (largest.size() / 2));
    if (victim->remaining.compare_exchange_strong(largest, {largest.begin, middle},
                                                  std::memory_order_relaxed)) {
      shares_[worker].remaining.store({middle, largest.end}, std::memory_order_relaxed);
      return true;
    }
  }
}

}  // namespace gpubench::cpu
