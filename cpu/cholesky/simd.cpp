// A left-looking factorisation by blocks. Threads take the blocks in order, and each waits only for
// the rows that it is about to read, so the next diagonal block overlaps the rest of the row above
// it, a slow core takes fewer blocks, and there is no barrier before the end.
//
// A block's sums run in the same order however they are cut into passes, so the result does not
// depend on the threads' timing.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "cpu/cholesky/checks.hpp"
#include "cpu/cholesky/cholesky.hpp"
#include "cpu/cholesky/plan.hpp"
#include "cpu/host/buffer.hpp"
#include "cpu/l2_cache.hpp"
#include "cpu/simd/kernels.hpp"

namespace gpubench::cpu {
namespace {

using simd::BlockPass;
using simd::Interval;

/// Where each array begins in the workspace, in doubles. The factor is first.
struct Layout {
  Layout(CholeskyShape shape, std::size_t strip_cols) {
    const std::size_t padded = simd::round_up(shape.order, strip_cols);
    const std::size_t triangle = padded * (padded + strip_cols) / 2;
    // Rows of a power of two would compete for the same cache sets.
    solution_stride = simd::round_up(padded, simd::per_line<double>) | simd::per_line<double>;
    inverse = triangle;
    reciprocals = inverse + (shape.inverts ? triangle : 0);
    solutions = reciprocals + padded;
    end = solutions + (shape.sides * solution_stride);
  }

  std::size_t inverse = 0;
  std::size_t reciprocals = 0;
  std::size_t solutions = 0;
  std::size_t solution_stride = 0;
  std::size_t end = 0;
};

}  // namespace

class SimdCholesky::Engine {
 public:
  Engine(Isa isa, int threads) : kernels_(simd::kernels_for(isa).cholesky), threads_(threads) {
    if (threads < 1) {
      throw std::invalid_argument("a factorisation needs at least one thread");
    }
  }

  void run(MatrixView<double> a, MatrixView<double> rhs, bool inverts) {
    if (a.rows == 0) {
      return;
    }
    prepare({.order = a.rows, .sides = rhs.rows, .inverts = inverts});
    packed_.a = a;
    packed_.rhs = rhs;
    for (std::vector<Counter>* counters : {&factored_, &inverted_, &substituted_}) {
      for (Counter& counter : *counters) {
        counter.value.store(0, std::memory_order_relaxed);
      }
    }
    failed_minor_.value.store(0, std::memory_order_relaxed);
    if (plan_.workers == 1) {
      for (auto task = plan_.tasks.begin(); task != plan_.tasks.end() && compute(*task);) {
        ++task;
      }
    } else {
      share_out();
    }
    if (const std::size_t order = failed_minor_.value; order != 0) {
      throw NotPositiveDefinite(order);
    }
  }

 private:
  struct alignas(simd::line_bytes) Counter {
    std::atomic<std::size_t> value = 0;
  };

  void prepare(CholeskyShape shape) {
    if (shape == prepared_) {
      return;
    }
    prepared_ = {};
    plan_ = plan_cholesky(shape, kernels_, l2_bytes_per_thread(threads_), threads_);
    const std::size_t blocks = simd::divide_up(plan_.strips, plan_.block);
    factored_ = std::vector<Counter>(blocks);
    inverted_ = std::vector<Counter>(shape.inverts ? blocks : 0);
    substituted_ = std::vector<Counter>(simd::divide_up(shape.sides, CholeskyPlan::sides_per_task));

    const Layout layout(shape, kernels_.strip_cols);
    // On small pages, the strips would crowd some sets of the L2 cache and leave others empty.
    constexpr std::size_t huge_page = (std::size_t{2} << 20) / sizeof(double);
    workspace_.grow_to(layout.end > huge_page / 8 ? std::max(layout.end, huge_page) : layout.end);
    double* const start = workspace_.data();
    const std::size_t padded = plan_.strips * kernels_.strip_cols;
    packed_ = {
        .inverts = shape.inverts,
        .streaming = plan_.streaming,
        .strips = plan_.strips,
        .padding = padded - shape.order,
        .factor = start,
        .reciprocals = start + layout.reciprocals,
        .inverse = start + layout.inverse,
        .solutions = {start + layout.solutions, shape.sides, padded, layout.solution_stride}};
    prepared_ = shape;
  }

  void share_out() {
    Counter taken;
    // The team keeps its size, since OpenMP ends the threads that a smaller one leaves out.
#pragma omp parallel num_threads(threads_)
    if (static_cast<std::size_t>(omp_get_thread_num()) < plan_.workers) {
      std::size_t index = 0;
      do {
        index = taken.value.fetch_add(1, std::memory_order_relaxed);
      } while (index < plan_.tasks.size() && compute(plan_.tasks[index]));
    }
  }

  /// This and the functions below return false once the factorisation has failed.
  bool compute(const CholeskyTask& task) {
    switch (task.kind) {
      case CholeskyTask::Kind::factorise:
        return factorise(task.rows, task.cols);
      case CholeskyTask::Kind::invert_factor:
        return invert_factor(task.rows, task.cols);
      case CholeskyTask::Kind::multiply_inverses:
        return multiply_inverses(task.rows, task.cols);
      case CholeskyTask::Kind::forward:
        return substitute_forward(task.rows, task.cols);
      case CholeskyTask::Kind::backward:
        return substitute_backward(task.rows, task.cols);
    }
    return false;
  }

  /// Waits until `counter` reaches `least`, and returns it; 0 if it never will.
  [[nodiscard]] std::size_t wait_for(const Counter& counter, std::size_t least) const {
    // Most waits are shorter than a system call. A long one may be for a thread that has no CPU.
    constexpr unsigned spins_before_yielding = 2000;
    for (unsigned spins = 0;; ++spins) {
      if (const std::size_t value = counter.value.load(std::memory_order_acquire); value >= least) {
        return value;
      }
      if (failed_minor_.value.load(std::memory_order_relaxed) != 0) {
        return 0;
      }
      if (spins >= spins_before_yielding) {
        std::this_thread::yield();
      }
    }
  }

  /// Goes through `pass.depth` as fast as its rows are finished: `left` counts those of the
  /// operand that the block's rows read, and `right` those that its columns read. The rows from
  /// `own` on are the block's own, which the last pass finishes as it goes.
  template <class Kernel>
  bool in_passes(BlockPass pass, std::size_t own, const Counter& left, const Counter& right,
                 Kernel kernel) const {
    const std::size_t end = pass.depth.end;
    // An operand that this block continues is whole once the block above is finished.
    const auto finished_rows = [&](const Counter& operand, std::size_t k) {
      if (&operand != &right) {
        return wait_for(operand, k + 1);
      }
      const std::size_t rows = k < own ? wait_for(operand, k + 1) : end;
      return rows == own ? end : rows;
    };
    for (std::size_t k = pass.depth.begin; k < end; k = pass.depth.end) {
      const std::size_t ready = std::min(finished_rows(left, k), finished_rows(right, k));
      if (ready == 0) {
        return false;
      }
      // The own rows are a triangle, too little for a pass of their own.
      const bool rest_fits = own - std::min(own, k) <= plan_.pass_depth;
      pass.depth = {k, std::min(ready, rest_fits ? end : k + plan_.pass_depth)};
      pass.is_last = pass.depth.end == end;
      kernel(pass);
      pass.is_first = false;
    }
    return true;
  }

  bool factorise(Interval rows, Interval cols) {
    Counter& column = factored_[cols.begin / plan_.block];
    std::size_t failed = 0;
    if (!in_passes({rows, cols, {0, rows.end}}, rows.begin, factored_[rows.begin / plan_.block],
                   column,
                   [&](const BlockPass& pass) { failed = kernels_.factorise(packed_, pass); })) {
      return false;
    }
    if (failed != 0) {
      failed_minor_.value = failed;
      return false;
    }
    column.value.store(rows.end, std::memory_order_release);
    return true;
  }

  bool invert_factor(Interval rows, Interval cols) {
    Counter& column = inverted_[cols.begin / plan_.block];
    if (!in_passes({rows, cols, {cols.begin, rows.end}}, rows.begin,
                   factored_[rows.begin / plan_.block], column,
                   [&](const BlockPass& pass) { kernels_.invert_factor(packed_, pass); })) {
      return false;
    }
    column.value.store(rows.end, std::memory_order_release);
    return true;
  }

  bool multiply_inverses(Interval rows, Interval cols) {
    // The partial sums overwrite a block of U, which this whole row of Y reads.
    for (std::size_t block = 0; block <= cols.begin / plan_.block; ++block) {
      if (wait_for(inverted_[block], cols.end) == 0) {
        return false;
      }
    }
    return in_passes({rows, cols, {cols.begin, plan_.strips}}, plan_.strips,
                     inverted_[rows.begin / plan_.block], inverted_[cols.begin / plan_.block],
                     [&](const BlockPass& pass) { kernels_.multiply_inverses(packed_, pass); });
  }

  bool substitute_forward(Interval rows, Interval sides) {
    Counter& done = substituted_[sides.begin / CholeskyPlan::sides_per_task];
    if (wait_for(factored_[rows.begin / plan_.block], rows.end) == 0 ||
        (rows.begin > 0 && wait_for(done, rows.begin) == 0)) {
      return false;
    }
    kernels_.substitute_forward(packed_, {rows, sides, {0, rows.end}});
    done.value.store(rows.end, std::memory_order_release);
    return true;
  }

  /// The passes are fixed, since each rounds its own sums.
  bool substitute_backward(Interval rows, Interval sides) {
    Counter& done = substituted_[sides.begin / CholeskyPlan::sides_per_task];
    const auto count_at = [&](std::size_t strip) { return (2 * plan_.strips) - strip; };
    BlockPass pass{.rows = rows, .cols = sides, .is_last = false};
    for (std::size_t end = plan_.strips; !pass.is_last; end = pass.depth.begin) {
      pass.is_last = end - rows.end <= plan_.backward_block;
      pass.depth = {pass.is_last ? rows.begin : end - plan_.backward_block, end};
      if (wait_for(done, count_at(std::max(pass.depth.begin, rows.end))) == 0) {
        return false;
      }
      kernels_.substitute_backward(packed_, pass);
    }
    done.value.store(count_at(rows.begin), std::memory_order_release);
    return true;
  }

  const simd::CholeskyKernels& kernels_;
  int threads_;
  CholeskyShape prepared_;
  CholeskyPlan plan_;
  host::Buffer<double> workspace_;
  simd::PackedCholesky packed_;
  std::vector<Counter> factored_;  ///< For each column of blocks, the row that U is finished to.
  std::vector<Counter> inverted_;  ///< Likewise for Y.
  /// For each group of right-hand sides, the rows finished on the way down and then back up.
  std::vector<Counter> substituted_;
  Counter failed_minor_;
};

SimdCholesky::SimdCholesky(Isa isa, int threads)
    : engine_(std::make_unique<Engine>(isa, threads)) {}
SimdCholesky::~SimdCholesky() = default;
SimdCholesky::SimdCholesky(SimdCholesky&&) noexcept = default;
SimdCholesky& SimdCholesky::operator=(SimdCholesky&&) noexcept = default;

int SimdCholesky::useful_threads(const CholeskyShape& shape, int threads) {
  return static_cast<int>(useful_workers(shape, threads));
}

void SimdCholesky::solve(MatrixView<double> a, MatrixView<double> rhs) {
  require_system(a, rhs);
  engine_->run(a, rhs, false);
}

void SimdCholesky::invert(MatrixView<double> a) {
  require_square(a);
  engine_->run(a, {}, true);
}

}  // namespace gpubench::cpu
