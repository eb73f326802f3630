#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "app/model/workload.hpp"
#include "kernels/sum/sum.hpp"

namespace gpubench::app {

/// The values are multiples of 2^-24, so their sum in those units is exact.
[[nodiscard]] std::uint64_t sum_in_units(std::span<const float> values);

/// Judges the sum of `length` values. The tolerance narrows with the length, since a fixed one
/// would pass a dropped block.
[[nodiscard]] Check compare_sums(double actual, std::uint64_t expected_units, std::size_t length);

class SumProblem : public Problem {
 public:
  using Output = double;

  SumProblem(std::size_t length, const Settings& settings);

  [[nodiscard]] std::span<const float> values() const { return values_.span(); }

  [[nodiscard]] static std::size_t output_size() { return 1; }
  [[nodiscard]] std::array<std::span<const std::byte>, 1> inputs() const {
    return {std::as_bytes(values())};
  }
  gpu::Phases solve_with(gpu::SumSolver& solver, std::span<double> sum) const {
    return solver.run(values(), sum.front());
  }
  [[nodiscard]] Check check(std::span<const double> sum) const {
    return compare_sums(sum.front(), expected_units_, values_.size());
  }

 private:
  host::Buffer<float> values_;
  std::uint64_t expected_units_ = 0;
};

}  // namespace gpubench::app
