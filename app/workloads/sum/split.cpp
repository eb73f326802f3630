#include <cmath>

#include "app/model/rank_part.hpp"
#include "app/workloads/random.hpp"
#include "app/workloads/sum/problem.hpp"
#include "app/workloads/sum/split.hpp"
#include "cpu/sum/sum.hpp"
#include "kernels/sum/sum.hpp"

namespace gpubench::app {
namespace {

class SumPart : public RankPart {
 public:
  SumPart(RankGroup& group, const RankAssignment& assignment)
      : group_(&group), length_(assignment.size), isa_(assignment.isa) {
    const RandomSequence random(seed_parameter().number_in(assignment.settings));
    const gpu::Slice own = group.share_of(group.rank(), length_);
    values_ = generate(own.count, [&](std::size_t i) { return random.unit(own.first + i); });
    if (assignment.device) {
      on_gpu_ = gpu::open_tuned_sum({{*assignment.device}}, own.count);
    }
  }

  void prepare() override {
    total_units_ = own_units_ = sum_in_units(values_.span());
    group_->add_up(total_units_);
  }

  void poison() override { own_sum_ = total_ = NAN; }

  void run() override {
    group_->attempt([&] {
      if (on_gpu_) {
        on_gpu_->run(values_.span(), own_sum_);
      } else {
        own_sum_ = cpu::sum_simd(values_.span(), isa_, 1);
      }
    });
    total_ = own_sum_;
    group_->add_up({&total_, 1});
  }

  /// Each rank checks its own partial sum, and rank 0 also checks the total.
  [[nodiscard]] Check check() const override {
    Check own = compare_sums(own_sum_, own_units_, values_.size());
    if (own.valid && group_->rank() == 0) {
      return compare_sums(total_, total_units_, length_);
    }
    own.checksum = 0;
    return own;
  }

 private:
  RankGroup* group_;
  std::size_t length_;
  cpu::Isa isa_;
  host::Buffer<float> values_;
  std::unique_ptr<gpu::SumSolver> on_gpu_;
  std::uint64_t own_units_ = 0;
  std::uint64_t total_units_ = 0;
  double own_sum_ = 0;
  double total_ = 0;
};

}  // namespace

Split sum_split() {
  return {
      [](std::size_t /*length*/, std::size_t own) { return own * sizeof(float); },
      [](std::size_t /*length*/, std::size_t own) { return gpu::tuned_sum_device_bytes(own, 1); },
      open_part<SumPart>};
}

}  // namespace gpubench::app
