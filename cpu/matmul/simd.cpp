// Threads take whole patches of c and pack b into their own L2 cache, so they share nothing that
// is written and meet at no barrier until the end.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "cpu/host/buffer.hpp"
#include "cpu/host/topology.hpp"
#include "cpu/matmul/matmul.hpp"
#include "cpu/matmul/plan.hpp"
#include "cpu/matmul/shapes.hpp"
#include "cpu/simd/kernels.hpp"

namespace gpubench::cpu {

class SimdMatmul::Engine {
 public:
  struct Product {
    MatrixView<const float> a;
    MatrixView<const float> b;
    MatrixView<float> c;
    bool add = false;
  };

  Engine(Isa isa, int threads) : kernels_(simd::kernels_for(isa)), threads_(threads) {
    if (threads < 1) {
      throw std::invalid_argument("a product needs at least one thread");
    }
  }

  void run(const Product& product) {
    const auto& [a, b, c, add] = product;
    require_product_shapes(a, b, c);
    if (c.rows == 0 || c.cols == 0 || a.cols == 0) {
      for (std::size_t i = 0; i < c.rows && !add; ++i) {
        std::fill_n(c.row(i), c.cols, 0.0F);
      }
      return;
    }
    prepare({.rows = c.rows, .cols = c.cols, .depth = a.cols});
    if (plan_.workers > 1) {
      share_out(product);
    } else {
      compute(product, plan_.jobs.front(), 0);
    }
  }

 private:
  void prepare(ProductShape shape) {
    if (shape == shape_) {
      return;
    }
    shape_ = {};
    const host::Topology& machine = host::topology();
    // Two hardware threads of one core share its L2 cache.
    const std::size_t l2_bytes = machine.l2_bytes / (threads_ > machine.usable_cores ? 2 : 1);
    plan_ = plan_product(shape, kernels_.tile, l2_bytes, threads_);
    // On small pages, a block would crowd some sets of the L2 cache and leave others empty.
    constexpr std::size_t huge_page = (std::size_t{2} << 20) / sizeof(float);
    const std::size_t floats = plan_.workers * plan_.scratch_floats;
    scratch_.grow_to(plan_.pack ? simd::round_up(floats, huge_page) : floats);
    shape_ = shape;
  }

  void share_out(const Product& product) {
    std::atomic<std::size_t> taken{0};
    // The team keeps its size, since OpenMP ends the threads that a smaller one leaves out.
#pragma omp parallel num_threads(threads_)
    {
      const std::size_t workers = std::min<std::size_t>(plan_.workers, omp_get_num_threads());
      const std::size_t worker = omp_get_thread_num();
      // A worker's first job is always the same, so a small product finds its data in cache.
      // The rest go to whoever is free, which suits cores of unequal speed.
      if (worker < workers) {
        compute(product, plan_.jobs[worker], worker);
        // Asking costs a trip between cores, so it is spared where nothing can be left.
        while (workers < plan_.jobs.size()) {
          const std::size_t index = workers + taken.fetch_add(1, std::memory_order_relaxed);
          if (index >= plan_.jobs.size()) {
            break;
          }
          compute(product, plan_.jobs[index], worker);
        }
      }
    }
  }

  void compute(const Product& product, const Job& job, std::size_t worker) {
    for (const Patch& patch : job) {
      for (std::size_t k = 0; k < shape_.depth; k += plan_.block_depth) {
        const std::size_t depth = std::min(plan_.block_depth, shape_.depth - k);
        kernels_.multiply({.a = product.a.block(patch.top, k, patch.rows, depth),
                           .b = product.b.block(k, patch.left, depth, patch.cols),
                           .c = product.c.block(patch.top, patch.left, patch.rows, patch.cols),
                           .add = product.add || k > 0,
                           .pack = plan_.pack,
                           .scratch = scratch_.data() + (worker * plan_.scratch_floats)});
      }
    }
  }

  const simd::Kernels& kernels_;
  int threads_;
  ProductShape shape_;
  ProductPlan plan_;
  host::Buffer<float> scratch_;
};

SimdMatmul::SimdMatmul(Isa isa, int threads) : engine_(std::make_unique<Engine>(isa, threads)) {}
SimdMatmul::~SimdMatmul() = default;
SimdMatmul::SimdMatmul(SimdMatmul&&) noexcept = default;
SimdMatmul& SimdMatmul::operator=(SimdMatmul&&) noexcept = default;

void SimdMatmul::multiply(MatrixView<const float> a, MatrixView<const float> b,
                          MatrixView<float> c) {
  engine_->run({.a = a, .b = b, .c = c, .add = false});
}

void SimdMatmul::multiply_add(MatrixView<const float> a, MatrixView<const float> b,
                              MatrixView<float> c) {
  engine_->run({.a = a, .b = b, .c = c, .add = true});
}

}  // namespace gpubench::cpu
