#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace gpubench::perf {

/// Takes one sample, and returns the seconds that one run of the work took.
using Timer = std::function<double()>;

/// The seconds that one call takes.
template <class Work>
[[nodiscard]] double seconds_of(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A Timer that repeats short work until a sample lasts a few milliseconds.
template <class Work>
[[nodiscard]] Timer timed(Work work) {
  return [work, repeats = std::size_t{1}]() mutable {
    for (;; repeats *= 2) {
      const double seconds = seconds_of([&] {
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
          work();
        }
      });
      if (seconds >= 2e-3) {
        return seconds / static_cast<double>(repeats);
      }
    }
  };
}

}  // namespace gpubench::perf
