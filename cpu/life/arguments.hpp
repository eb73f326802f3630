#pragma once

#include <stdexcept>

#include "cpu/life/life.hpp"

namespace gpubench::cpu::life {

inline void check_arguments(ConstCells grid, ConstCells result, std::size_t side, int steps,
                            int threads) {
  if (side < 1 || steps < 1 || threads < 1) {
    throw std::invalid_argument("Life needs a positive side, step count and thread count");
  }
  if (grid.size() / side != side || grid.size() % side != 0 || result.size() != grid.size()) {
    throw std::invalid_argument("a Life grid must hold side * side cells");
  }
}

}  // namespace gpubench::cpu::life
