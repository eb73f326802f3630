#include "kernels/split/life_band.hpp"
#include "kernels/tuned.hpp"

namespace gpubench::gpu {
namespace {

[[noreturn]] void refuse() {
  throw Unavailable("the tuned and library variants need CUDA, and this build has none");
}

}  // namespace

std::unique_ptr<MatmulSolver> open_tuned_matmul(const Placement&, std::size_t) { refuse(); }
std::unique_ptr<ProductSumSolver> open_tuned_product_sum(int) { refuse(); }
std::unique_ptr<LifeSolver> open_tuned_life(const Placement&, std::size_t, std::size_t) {
  refuse();
}
std::unique_ptr<LifeBand> open_tuned_life_band(int, const BandShape&) { refuse(); }
std::unique_ptr<SumSolver> open_tuned_sum(const Placement&, std::size_t) { refuse(); }
std::unique_ptr<MatmulSolver> open_library_matmul(const Placement&, std::size_t) { refuse(); }
std::unique_ptr<SumSolver> open_library_sum(const Placement&, std::size_t) { refuse(); }

std::size_t tuned_matmul_device_bytes(std::size_t, std::size_t) { return 0; }
std::size_t tuned_life_device_bytes(std::size_t, std::size_t) { return 0; }
std::size_t tuned_sum_device_bytes(std::size_t, std::size_t) { return 0; }
std::size_t library_matmul_device_bytes(std::size_t) { return 0; }
std::size_t library_sum_device_bytes(std::size_t) { return 0; }

}  // namespace gpubench::gpu
