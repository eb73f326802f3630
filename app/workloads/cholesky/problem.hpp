#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "app/model/workload.hpp"
#include "cpu/matrix_view.hpp"
#include "kernels/cholesky/cholesky.hpp"

namespace gpubench::app {

enum class CholeskyTask : std::uint8_t { solve, inverse };

[[nodiscard]] const Parameter& nrhs_parameter();
[[nodiscard]] const Parameter& cholesky_matrix_parameter();
[[nodiscard]] const Parameter& cholesky_tile_parameter();

/// The job that the kernels get. An inverse's right-hand sides are used only to validate it.
[[nodiscard]] gpu::CholeskyJob cholesky_job(CholeskyTask task, std::size_t order,
                                            const Settings& settings);

/// For ‖b − Ax‖∞ / (‖A‖∞‖x‖∞ + ‖b‖∞).
[[nodiscard]] double cholesky_tolerance(std::size_t order);

/// A·X = B, column-major: each row of a view is a column. The kernels work in place, so the output
/// starts as a copy of A, which for a solve is followed by one of B.
class CholeskyProblem : public Problem {
 public:
  using Output = double;

  CholeskyProblem(CholeskyTask task, std::size_t order, const Settings& settings);

  [[nodiscard]] const gpu::CholeskyJob& job() const { return job_; }
  [[nodiscard]] std::size_t tile() const { return tile_; }
  [[nodiscard]] cpu::MatrixView<const double> a() const {
    return cpu::square(a_.data(), job_.order);
  }
  [[nodiscard]] cpu::MatrixView<const double> b() const {
    return {b_.data(), b_.size() / job_.order, job_.order, job_.order};
  }
  [[nodiscard]] cpu::MatrixView<double> matrix_in(std::span<double> output) const {
    return cpu::square(output.data(), job_.order);
  }
  [[nodiscard]] cpu::MatrixView<double> rhs_in(std::span<double> output) const {
    return {output.data() + a_.size(), job_.right_hand_sides, job_.order, job_.order};
  }

  [[nodiscard]] std::size_t output_size() const {
    return job_.order * (job_.order + job_.right_hand_sides);
  }
  /// The kernels read nothing but the output.
  [[nodiscard]] static std::array<std::span<const std::byte>, 0> inputs() { return {}; }
  void restore(std::span<double> output) const;
  gpu::Phases solve_with(gpu::CholeskySolver& solver, std::span<double> output) const {
    return solver.run(output.first(a_.size()), output.subspan(a_.size()));
  }
  [[nodiscard]] Check check(std::span<const double> output) const;

 private:
  /// Infinite for an `x` that is not finite.
  [[nodiscard]] double scaled_residual(std::span<const double> x, std::span<const double> b) const;

  gpu::CholeskyJob job_;
  std::size_t tile_;
  host::Buffer<double> a_;
  host::Buffer<double> b_;
  double a_norm_ = 0;
  /// More right-hand sides for an inverse, all ±1. B alone may not touch every entry of A⁻¹: the
  /// Laplacian's is zero but for its two ends.
  std::vector<std::vector<double>> probes_;
};

}  // namespace gpubench::app
