#pragma once

#include <array>
#include <span>
#include <vector>

#include "app/workloads/workload.hpp"
#include "cpu/matrix_view.hpp"
#include "kernels/solver.hpp"

namespace gpubench::app {

/// Above this side a product in double would cost too much time and memory, and C is checked
/// through its products with vectors.
inline constexpr std::size_t largest_full_reference = 4096;

/// For one element of C. Float32 stays under 0.4 of it, and TF32 is 14 times over.
[[nodiscard]] double matmul_element_tolerance(std::size_t side);
/// For one element of C·v, with v a vector of ±1.
[[nodiscard]] double matmul_projection_tolerance(std::size_t side);

class MatmulProblem : public Problem {
 public:
  using Output = float;

  MatmulProblem(std::size_t side, const Settings& settings,
                std::size_t full_reference_up_to = largest_full_reference);

  [[nodiscard]] std::size_t side() const { return side_; }
  [[nodiscard]] cpu::MatrixView<const float> a() const { return cpu::square(a_.data(), side_); }
  [[nodiscard]] cpu::MatrixView<const float> b() const { return cpu::square(b_.data(), side_); }
  [[nodiscard]] cpu::MatrixView<float> as_matrix(std::span<float> c) const {
    return cpu::square(c.data(), side_);
  }

  [[nodiscard]] std::size_t output_size() const { return side_ * side_; }
  [[nodiscard]] std::array<std::span<const std::byte>, 2> inputs() const {
    return {std::as_bytes(a_.span()), std::as_bytes(b_.span())};
  }
  gpu::Phases solve_with(gpu::MatmulSolver& solver, std::span<float> c) const {
    return solver.run(a_.span(), b_.span(), c);
  }
  [[nodiscard]] Check check(std::span<const float> c) const;

 private:
  struct Projection {
    std::vector<double> signs;     ///< v
    std::vector<double> expected;  ///< A·(B·v)
  };
  struct Element {
    std::size_t index = 0;
    double expected = 0;
  };

  void prepare_spot_checks(std::uint64_t seed);

  std::size_t side_;
  host::Buffer<float> a_;
  host::Buffer<float> b_;
  host::Buffer<double> product_;  ///< Either this, or the two below.
  std::vector<Projection> projections_;
  std::vector<Element> elements_;
};

}  // namespace gpubench::app
