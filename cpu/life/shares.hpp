#pragma once

#include <cstddef>

namespace gpubench::cpu::life {

/// Where share `index` of `count` nearly equal shares of the rows begins.
constexpr std::size_t first_row_of(std::size_t index, std::size_t count, std::size_t side) {
  return side * index / count;
}

/// Calls work(0) to work(count - 1), on a thread each. One share needs no team.
template <class Work>
void for_each_share(std::size_t count, const Work& work) {
  if (count == 1) {
    work(0);
    return;
  }
  const int threads = static_cast<int>(count);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (std::size_t index = 0; index < count; ++index) {
    work(index);
  }
}

}  // namespace gpubench::cpu::life
