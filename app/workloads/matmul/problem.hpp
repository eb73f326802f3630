#pragma once

#include <array>
#include <optional>
#include <span>
#include <type_traits>

#include "app/model/workload.hpp"
#include "app/workloads/matmul/validation.hpp"
#include "cpu/matrix_view.hpp"
#include "kernels/matmul/matmul.hpp"

namespace gpubench::app {

/// Above this side a product in double would cost too much time and memory, and C is checked
/// through its products with vectors.
inline constexpr std::size_t largest_full_reference = 4096;

/// In float or double. The inputs are the same values in both.
template <typename Real>
class MatmulProblem : public Problem {
 public:
  using Output = Real;

  MatmulProblem(std::size_t side, const Settings& settings,
                std::size_t full_reference_up_to = largest_full_reference);

  [[nodiscard]] std::size_t side() const { return side_; }
  [[nodiscard]] cpu::MatrixView<const Real> a() const { return cpu::square(a_.data(), side_); }
  [[nodiscard]] cpu::MatrixView<const Real> b() const { return cpu::square(b_.data(), side_); }
  [[nodiscard]] cpu::MatrixView<Real> as_matrix(std::span<Real> c) const {
    return cpu::square(c.data(), side_);
  }

  [[nodiscard]] std::size_t output_size() const { return side_ * side_; }
  [[nodiscard]] std::array<std::span<const std::byte>, 2> inputs() const {
    return {std::as_bytes(a_.span()), std::as_bytes(b_.span())};
  }
  gpu::Phases solve_with(gpu::MatmulSolverOf<Real>& solver, std::span<Real> c) const {
    return solver.run(a_.span(), b_.span(), c);
  }
  [[nodiscard]] Check check(std::span<const Real> c) const {
    return check_as(
        c, std::is_same_v<Real, float> ? scaling::Precision::Fp32 : scaling::Precision::Fp64);
  }
  [[nodiscard]] Check check_as(std::span<const Real> c, scaling::Precision precision) const;

 private:
  std::size_t side_;
  host::Buffer<Real> a_;
  host::Buffer<Real> b_;
  host::Buffer<double> product_;  ///< Empty if `spot_check_` is used.
  std::optional<SpotCheck<Real>> spot_check_;
};

/// Its `check` allows TF32's error. CPU variants are opened on the base class, whose `check`
/// allows only float32's.
class Tf32MatmulProblem : public MatmulProblem<float> {
 public:
  using MatmulProblem::MatmulProblem;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  [[nodiscard]] Check check(std::span<const float> c) const {
    return check_as(c, scaling::Precision::Tf32);
  }
};

}  // namespace gpubench::app
