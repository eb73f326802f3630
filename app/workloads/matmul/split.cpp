// Each rank holds the same rows of A, B and C. It multiplies by its own rows of B, then by every
// other rank's, which arrive a panel at a time while the panel before is being used.

#include "cpu/matmul/matmul.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "app/model/rank_part.hpp"
#include "app/workloads/matmul/split.hpp"
#include "app/workloads/matmul/validation.hpp"
#include "kernels/matmul/matmul.hpp"

namespace gpubench::app {
namespace {

constexpr std::size_t panel_rows = 512;
// While panels travel, a product goes in slices with MPI's progress between them. Each slice on the
// CPU packs the panel again, and each on a GPU waits for the device, so neither may be thin.
constexpr std::size_t least_cpu_slice_rows = 128;
constexpr std::size_t most_cpu_slices = 16;
constexpr std::size_t gpu_slice_depth = 256;

using ConstMatrix = cpu::MatrixView<const float>;

class MatmulPart : public RankPart {
 public:
  MatmulPart(RankGroup& group, const RankAssignment& assignment)
      : group_(&group),
        input_{RandomSequence(seed_parameter().number_in(assignment.settings)), assignment.size},
        own_(group.share_of(group.rank(), side())),
        a_(generate(own_.count * side(),
                    [&](std::size_t i) { return input_.a((own_.first * side()) + i); })),
        b_(generate(own_.count * side(),
                    [&](std::size_t i) { return input_.b((own_.first * side()) + i); })),
        c_(own_.count * side()),
        on_cpu_(assignment.isa, 1),
        on_gpu_(assignment.device ? gpu::open_tuned_product_sum(*assignment.device) : nullptr) {
    const std::size_t most_rows = gpu::divide_up(side(), group.size());
    for (int offset = 1; offset < group.size(); ++offset) {
      for (std::size_t first = 0; first < most_rows; first += panel_rows) {
        const int source = group.neighbour(offset);
        const gpu::Slice theirs = panel_of(group.share_of(source, side()), first);
        hops_.push_back(
            {source, theirs, group.neighbour(-offset), panel_of({0, own_.count}, first)});
        arrivals_.at((hops_.size() - 1) % 2).grow_to(theirs.count * side());
      }
    }
  }

  void prepare() override {
    spot_check_.emplace(input_, own_.first, rows_of(a_.data(), own_.count),
                        rows_of(b_.data(), own_.count),
                        [&](std::span<double> values) { group_->add_up(values); });
  }

  void poison() override { std::ranges::fill(c_.span(), NAN); }

  void run() override {
    start_hop(0);
    multiply(own_, b_.data(), {true, own_.count == side()});
    std::size_t rows_used = own_.count;
    for (std::size_t hop = 0; hop < hops_.size(); ++hop) {
      group_->wait();
      start_hop(hop + 1);
      rows_used += hops_[hop].incoming.count;
      multiply(hops_[hop].incoming, arrivals_.at(hop % 2).data(), {false, rows_used == side()});
    }
  }

  [[nodiscard]] Check check() const override {
    return spot_check_->check(c_.span(), scaling::Precision::Fp32);
  }

 private:
  /// A panel in from one rank, and one out to another. Either may be empty.
  struct Hop {
    int source = 0;
    gpu::Slice incoming;  ///< Rows of the whole of B.
    int destination = 0;
    gpu::Slice outgoing;  ///< Rows of this rank's part.
  };

  static gpu::Slice panel_of(gpu::Slice rows, std::size_t first) {
    return {rows.first + first, std::min(panel_rows, rows.count - first)};
  }

  [[nodiscard]] std::size_t side() const { return input_.side; }
  [[nodiscard]] ConstMatrix rows_of(const float* data, std::size_t count) const {
    return {data, count, side(), side()};
  }

  void start_hop(std::size_t index) {
    if (index < hops_.size()) {
      const Hop& hop = hops_[index];
      group_->start_receiving(
          std::as_writable_bytes(arrivals_.at(index % 2).span().first(hop.incoming.count * side())),
          hop.source);
      group_->start_sending(std::as_bytes(b_.span().subspan(hop.outgoing.first * side(),
                                                            hop.outgoing.count * side())),
                            hop.destination);
    }
  }

  void multiply(gpu::Slice panel, const float* rows_of_b, gpu::Term term) {
    if (panel.count == 0) {
      return;
    }
    const ConstMatrix a =
        rows_of(a_.data(), own_.count).block(0, panel.first, own_.count, panel.count);
    const ConstMatrix b = rows_of(rows_of_b, panel.count);
    const cpu::MatrixView<float> c{c_.data(), own_.count, side(), side()};
    group_->attempt(
        [&] { on_gpu_ ? multiply_on_gpu(a, b, c, term) : multiply_on_cpu(a, b, c, term); });
  }

  /// Calls `work` on slices of [0, count), and on all that is left once no message is travelling.
  template <typename Work>
  void in_slices(std::size_t count, std::size_t slice, const Work& work) {
    for (std::size_t first = 0; first < count;) {
      const std::size_t taken = group_->progress() ? count - first : std::min(slice, count - first);
      work(first, taken);
      first += taken;
    }
  }

  void multiply_on_cpu(ConstMatrix a, ConstMatrix b, cpu::MatrixView<float> c, gpu::Term term) {
    const std::size_t slice = std::max(least_cpu_slice_rows, a.rows / most_cpu_slices);
    in_slices(a.rows, slice, [&](std::size_t first, std::size_t rows) {
      if (term.first) {
        on_cpu_.multiply(a.block(first, 0, rows, a.cols), b, c.block(first, 0, rows, c.cols));
      } else {
        on_cpu_.multiply_add(a.block(first, 0, rows, a.cols), b, c.block(first, 0, rows, c.cols));
      }
    });
  }

  /// The sum stays on the device, and each slice adds one more term to it.
  void multiply_on_gpu(ConstMatrix a, ConstMatrix b, cpu::MatrixView<float> c, gpu::Term term) {
    in_slices(a.cols, gpu_slice_depth, [&](std::size_t first, std::size_t depth) {
      on_gpu_->run(a.block(0, first, a.rows, depth), b.block(first, 0, depth, b.cols), c,
                   {term.first && first == 0, term.last && first + depth == a.cols});
    });
  }

  RankGroup* group_;
  MatmulInput input_;
  gpu::Slice own_;
  host::Buffer<float> a_;
  host::Buffer<float> b_;
  host::Buffer<float> c_;
  cpu::SimdMatmul<float> on_cpu_;
  std::unique_ptr<gpu::ProductSumSolver> on_gpu_;
  std::vector<Hop> hops_;
  std::array<host::Buffer<float>, 2> arrivals_;
  std::optional<SpotCheck<float>> spot_check_;
};

}  // namespace

Split matmul_split() {
  return {
      [](std::size_t side, std::size_t rows) {
        return sizeof(float) * side * ((3 * rows) + (2 * std::min(panel_rows, rows)));
      },
      [](std::size_t side, std::size_t rows) { return sizeof(float) * rows * (rows + (2 * side)); },
      open_part<MatmulPart>};
}

}  // namespace gpubench::app
