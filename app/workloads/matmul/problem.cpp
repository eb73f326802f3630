#include "app/workloads/matmul/problem.hpp"

#include <algorithm>
#include <cmath>

#include "app/workloads/random.hpp"
#include "cpu/host/team.hpp"
#include "cpu/matmul/matmul.hpp"

namespace gpubench::app {
namespace {

constexpr std::size_t projection_count = 4;
constexpr std::size_t sampled_elements = 1024;

std::vector<double> times_vector(cpu::MatrixView<const float> matrix,
                                 const std::vector<double>& vector) {
  std::vector<double> result(matrix.rows);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t j = 0; j < matrix.cols; ++j) {
      sum += matrix(i, j) * vector[j];
    }
    result[i] = sum;
  }
  return result;
}

}  // namespace

double matmul_element_tolerance(std::size_t side) {
  return std::min(4 * static_cast<double>(side) * 0x1p-24, 1e-2);
}

double matmul_projection_tolerance(std::size_t side) {
  return std::pow(static_cast<double>(side), 1.5) * 0x1p-24;
}

MatmulProblem::MatmulProblem(std::size_t side, const Settings& settings,
                             std::size_t full_reference_up_to)
    : side_(side) {
  const host::Team team(preparation_threads());
  const std::uint64_t seed = seed_parameter().number_in(settings);
  const RandomSequence random(seed);
  const std::size_t count = side * side;
  a_ = generate(count, [=](std::size_t i) { return random.centred(i); });
  b_ = generate(count, [=](std::size_t i) { return random.centred(count + i); });
  if (side <= full_reference_up_to) {
    product_ = host::Buffer<double>(count);
    cpu::matmul_reference(a(), b(), cpu::square(product_.data(), side), preparation_threads());
  } else {
    prepare_spot_checks(seed);
  }
}

void MatmulProblem::prepare_spot_checks(std::uint64_t seed) {
  const RandomSequence random(seed);
  std::uint64_t next = 2 * output_size();
  for (std::size_t p = 0; p < projection_count; ++p) {
    std::vector<double> signs(side_);
    std::ranges::generate(signs, [&] { return random.coin(next++) == 1 ? 1.0 : -1.0; });
    projections_.push_back({signs, times_vector(a(), times_vector(b(), signs))});
  }
  for (std::size_t e = 0; e < sampled_elements; ++e) {
    Element element{random.bits(next++) % output_size()};
    for (std::size_t k = 0; k < side_; ++k) {
      element.expected += double{a()(element.index / side_, k)} * b()(k, element.index % side_);
    }
    elements_.push_back(element);
  }
}

Check MatmulProblem::check(std::span<const float> c) const {
  double checksum = 0;
  for (const float value : c) {
    checksum += std::abs(value);
  }
  double element_error = 0;
  for (std::size_t i = 0; i < product_.size(); ++i) {
    element_error = std::max(element_error, distance(c[i], product_.data()[i]));
  }
  for (const Element& element : elements_) {
    element_error = std::max(element_error, distance(c[element.index], element.expected));
  }
  double projection_error = 0;
  for (const Projection& projection : projections_) {
    const std::vector<double> actual = times_vector(cpu::square(c.data(), side_), projection.signs);
    for (std::size_t i = 0; i < side_; ++i) {
      projection_error = std::max(projection_error, distance(actual[i], projection.expected[i]));
    }
  }
  if (projection_error > matmul_projection_tolerance(side_)) {
    return {false, projection_error, checksum};
  }
  return {element_error <= matmul_element_tolerance(side_), element_error, checksum};
}

}  // namespace gpubench::app
