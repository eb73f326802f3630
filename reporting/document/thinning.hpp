#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace gpubench::reporting {

/// At most `most` items, evenly spaced, with the last among them and the first if there is room.
template <typename Item>
[[nodiscard]] std::vector<Item> thinned(std::vector<Item> items, std::size_t most) {
  if (items.size() <= most) {
    return items;
  }
  std::vector<Item> kept;
  for (std::size_t i = 0; i + 1 < most; ++i) {
    kept.push_back(std::move(items[(i * (items.size() - 1) + (most - 1) / 2) / (most - 1)]));
  }
  kept.push_back(std::move(items.back()));
  return kept;
}

}  // namespace gpubench::reporting
