#include "kernels/cuda/tuned/woven_grid.hpp"

#include <algorithm>
#include <utility>

#include "kernels/cuda/tuned/resources.hpp"

namespace gpubench::gpu {

WovenGrid::WovenGrid(CudaQueue& queue, std::size_t rows, std::size_t columns,
                     const LifeTuning& tuning)
    : stream_(queue.stream()),
      rows_(rows),
      columns_(columns),
      steps_per_launch_(tuning.steps_per_launch),
      warps_(tuning.warps_per_multiprocessor * multiprocessors(queue.device())),
      latest_(queue.allocate(rows * row_bytes(columns))),
      spare_(queue.allocate(rows * row_bytes(columns))) {}

void WovenGrid::load(Slice rows) {
  weave_rows(stream_, packed(), row(rows.first), rows.count, columns_);
  margin_left_ = unit_cells;
}

void WovenGrid::advance(std::size_t steps) {
  while (steps > 0) {
    // Bands that advance alike renew their margins alike, so a halo is as fresh as its band.
    if (margin_left_ == 0) {
      store({0, rows_});
      load({0, rows_});
    }
    const std::size_t made =
        step_woven(stream_, row(0), device_pointer<uint4>(*spare_), rows_, columns_,
                   std::min({steps, steps_per_launch_, margin_left_}), warps_);
    std::swap(latest_, spare_);
    steps -= made;
    margin_left_ -= made;
  }
}

void WovenGrid::store(Slice rows) {
  unweave_rows(stream_, row(rows.first), packed(), rows.count, columns_);
}

uint4* WovenGrid::row(std::size_t index) const {
  return device_pointer<uint4>(*latest_) + (index * woven_units(columns_));
}

}  // namespace gpubench::gpu
