// The textbook solvers, written once over either runtime's kernels.

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/split/life_band.hpp"
#include "kernels/split/rows.hpp"
#include "kernels/split/stages.hpp"
#include "kernels/textbook.hpp"

namespace gpubench::gpu {
namespace {

/// Deep enough that exchanges are rare, and a few percent of a band that is worth a device.
constexpr std::size_t deepest_halo = 16;

std::unique_ptr<TextbookKernels> open_kernels(const Placement& placement, int index) {
  start_device(index);
  const DeviceAddress device = locate(index);
  return device.backend->open_textbook(device.ordinal, placement.elements_per_thread);
}

/// Rows shared among devices that never need each other.
struct IndependentParts {
  IndependentParts(const Placement& placement, std::size_t rows)
      : slices(split_rows(rows, placement.devices.size())),
        kernels(open_each(placement, slices.size())),
        runner(queues_of(kernels)) {}

  static std::vector<std::unique_ptr<TextbookKernels>> open_each(const Placement& placement,
                                                                 std::size_t count) {
    std::vector<std::unique_ptr<TextbookKernels>> opened(count);
    for (std::size_t part = 0; part < count; ++part) {
      opened[part] = open_kernels(placement, placement.devices[part]);
    }
    return opened;
  }

  [[nodiscard]] Queue& queue(std::size_t part) const { return kernels[part]->queue(); }

  std::vector<Slice> slices;
  std::vector<std::unique_ptr<TextbookKernels>> kernels;
  StageRunner runner;
};

/// Each device takes a band of A's rows and all of B, and gives back that band of C.
class TextbookMatmul final : public MatmulSolver {
 public:
  TextbookMatmul(const Placement& placement, std::size_t side)
      : side_(side), parts_(placement, side) {}

  Phases run(std::span<const float> a, std::span<const float> b, std::span<float> c) override {
    require_elements(a.size(), side_ * side_, "A");
    require_elements(b.size(), side_ * side_, "B");
    require_elements(c.size(), side_ * side_, "C");
    const auto band = [&](auto matrix, std::size_t part) {
      return matrix.subspan(parts_.slices[part].first * side_, parts_.slices[part].count * side_);
    };
    std::vector<Buffers> on(parts_.slices.size());
    return parts_.runner.run({
        .allocate =
            [&](std::size_t part) {
              on[part].a = parts_.queue(part).allocate(band(a, part).size_bytes());
              on[part].b = parts_.queue(part).allocate(b.size_bytes());
              on[part].c = parts_.queue(part).allocate(band(c, part).size_bytes());
            },
        .upload =
            [&](std::size_t part) {
              parts_.queue(part).upload(*on[part].a, 0, std::as_bytes(band(a, part)));
              parts_.queue(part).upload(*on[part].b, 0, std::as_bytes(b));
            },
        .compute =
            [&](std::size_t part, std::size_t /*round*/) {
              parts_.kernels[part]->multiply(*on[part].a, *on[part].b, *on[part].c,
                                             parts_.slices[part].count, side_);
            },
        .download =
            [&](std::size_t part) {
              parts_.queue(part).download(std::as_writable_bytes(band(c, part)), *on[part].c, 0);
            },
        .release = [&](std::size_t part) { on[part] = {}; },
    });
  }

 private:
  struct Buffers {
    std::unique_ptr<Buffer> a, b, c;
  };

  std::size_t side_;
  IndependentParts parts_;
};

class TextbookSum final : public SumSolver {
 public:
  TextbookSum(const Placement& placement, std::size_t length)
      : length_(length), parts_(placement, length) {}

  Phases run(std::span<const float> values, double& sum) override {
    require_elements(values.size(), length_, "the vector");
    const auto slice = [&](std::size_t part) {
      return values.subspan(parts_.slices[part].first, parts_.slices[part].count);
    };
    std::vector<Buffers> on(parts_.slices.size());
    std::vector<double> sums(on.size());
    const Phases phases = parts_.runner.run({
        .allocate =
            [&](std::size_t part) {
              const std::size_t blocks = parts_.kernels[part]->sum_blocks(slice(part).size());
              on[part].values = parts_.queue(part).allocate(slice(part).size_bytes());
              on[part].block_sums = parts_.queue(part).allocate(blocks * sizeof(float));
              on[part].fetched.resize(blocks);
            },
        .upload =
            [&](std::size_t part) {
              parts_.queue(part).upload(*on[part].values, 0, std::as_bytes(slice(part)));
            },
        .compute =
            [&](std::size_t part, std::size_t /*round*/) {
              parts_.kernels[part]->sum(*on[part].values, *on[part].block_sums, slice(part).size());
            },
        .download =
            [&](std::size_t part) {
              const std::span<float> fetched = on[part].fetched;
              parts_.queue(part).download(std::as_writable_bytes(fetched), *on[part].block_sums, 0);
              parts_.queue(part).finish();
              sums[part] = std::accumulate(fetched.begin(), fetched.end(), 0.0);
            },
        .release = [&](std::size_t part) { on[part] = {}; },
    });
    sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    return phases;
  }

 private:
  struct Buffers {
    std::unique_ptr<Buffer> values, block_sums;
    std::vector<float> fetched;
  };

  std::size_t length_;
  IndependentParts parts_;
};

/// Steps its stored rows as a torus. With halos that wrap is wrong, but spoils only halo rows.
class TextbookBand final : public LifeBand {
 public:
  TextbookBand(std::unique_ptr<TextbookKernels> kernels, const BandShape& shape)
      : kernels_(std::move(kernels)), shape_(shape) {}

  Queue& queue() override { return kernels_->queue(); }
  [[nodiscard]] std::size_t row_bytes() const override { return shape_.columns; }
  Buffer& cells() override { return *current_; }

  void allocate() override {
    current_ = queue().allocate(shape_.stored_rows() * row_bytes());
    next_ = queue().allocate(shape_.stored_rows() * row_bytes());
  }
  void upload(std::span<const std::uint8_t> own_rows) override {
    queue().upload(*current_, shape_.halo * row_bytes(), std::as_bytes(own_rows));
  }
  void advance(std::size_t steps) override {
    for (std::size_t step = 0; step < steps; ++step) {
      kernels_->life_step(*current_, *next_, shape_.stored_rows(), shape_.columns);
      std::swap(current_, next_);
    }
  }
  void download(std::span<std::uint8_t> own_rows) override {
    queue().download(std::as_writable_bytes(own_rows), *current_, shape_.halo * row_bytes());
  }
  void release() override {
    current_.reset();
    next_.reset();
  }

 private:
  std::unique_ptr<TextbookKernels> kernels_;
  BandShape shape_;
  std::unique_ptr<Buffer> current_;
  std::unique_ptr<Buffer> next_;
};

/// A count that does not fit becomes the largest, so that it still fails any check of memory.
std::size_t saturating_product(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::size_t>::max() : product;
}

}  // namespace

std::unique_ptr<MatmulSolver> open_textbook_matmul(const Placement& placement, std::size_t side) {
  require_valid(placement);
  require_positive(side, "the side");
  return std::make_unique<TextbookMatmul>(placement, side);
}

std::unique_ptr<LifeSolver> open_textbook_life(const Placement& placement, std::size_t side,
                                               std::size_t steps) {
  return open_split_life(
      placement, side, steps, deepest_halo, [&](int device, const BandShape& shape) {
        return std::make_unique<TextbookBand>(open_kernels(placement, device), shape);
      });
}

std::unique_ptr<SumSolver> open_textbook_sum(const Placement& placement, std::size_t length) {
  require_valid(placement);
  require_positive(length, "the length");
  return std::make_unique<TextbookSum>(placement, length);
}

std::size_t textbook_matmul_device_bytes(std::size_t side, std::size_t devices) {
  const std::size_t rows = side + (2 * divide_up(side, devices));
  return saturating_product(saturating_product(rows, side), sizeof(float));
}

std::size_t textbook_life_device_bytes(std::size_t side, std::size_t devices) {
  const std::size_t rows = largest_band(side, devices, deepest_halo).stored_rows();
  return saturating_product(saturating_product(rows, side), 2);
}

std::size_t textbook_sum_device_bytes(std::size_t length, std::size_t devices) {
  const std::size_t values = divide_up(length, devices);
  return saturating_product(values + divide_up(values, TextbookKernels::largest_block),
                            sizeof(float));
}

}  // namespace gpubench::gpu
