#pragma once

#include <cstddef>

namespace gpubench::cpu::life {

/// Where share `index` of `count` nearly equal shares of the rows begins.
constexpr std::size_t first_row_of(std::size_t index, std::size_t count, std::size_t side) {
  return side * index / count;
}

}  // namespace gpubench::cpu::life
