#pragma once

#include <cstddef>

#include "app/workloads/random.hpp"

namespace gpubench::app {

/// Any element of A or B, by its row-major index.
struct MatmulInput {
  RandomSequence random;
  std::size_t side = 0;

  [[nodiscard]] float a(std::size_t index) const { return random.centred(index); }
  [[nodiscard]] float b(std::size_t index) const { return random.centred((side * side) + index); }
};

}  // namespace gpubench::app
