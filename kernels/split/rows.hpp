#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace gpubench::gpu {

[[nodiscard]] constexpr std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return (count / divisor) + (count % divisor == 0 ? 0 : 1);
}

struct Slice {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Cuts `rows` into `parts` slices, the longer ones first, that differ by one row at most. None is
/// empty: with fewer rows than parts there are fewer slices.
[[nodiscard]] inline std::vector<Slice> split_rows(std::size_t rows, std::size_t parts) {
  std::vector<Slice> slices(std::min(rows, parts));
  std::size_t first = 0;
  for (std::size_t part = 0; part < slices.size(); ++part) {
    slices[part] = {first, divide_up(rows - first, slices.size() - part)};
    first += slices[part].count;
  }
  return slices;
}

}  // namespace gpubench::gpu
