#pragma once

#include <cstddef>
#include <filesystem>

#include "cpu/life/life.hpp"

namespace gpubench::perf {

[[nodiscard]] bool golly_is_installed();

/// Golly's QuickLife on one torus, which is kept in a temporary file.
class Golly {
 public:
  Golly(cpu::ConstCells grid, std::size_t side);
  Golly(const Golly&) = delete;
  Golly& operator=(const Golly&) = delete;
  ~Golly();

  /// By Golly's own clock, from the first generation to the last.
  [[nodiscard]] double seconds_for(int steps) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace gpubench::perf
