#pragma once

#include <cstdint>
#include <initializer_list>

namespace gpubench::app {

enum class Mode : std::uint8_t {
  strong,
  gpu_results,
  weak,
  granularity,
  weak_granularity,
  crossover,
  what_if,
  baseline,
  batch,
  limits,
  resume,
  recalc,
  merge,
  import_timings,
  verify,
  compare,
  export_results,
  list_devices,
  list_cards,
  example,
  version,
  help,
};

class ModeSet {
 public:
  constexpr ModeSet() = default;
  constexpr ModeSet(std::initializer_list<Mode> modes) {
    for (const Mode mode : modes) {
      bits_ |= bit(mode);
    }
  }

  [[nodiscard]] constexpr bool has(Mode mode) const { return (bits_ & bit(mode)) != 0; }
  [[nodiscard]] constexpr ModeSet operator|(ModeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr unsigned bit(Mode mode) { return 1U << static_cast<unsigned>(mode); }

  unsigned bits_ = 0;
};

}  // namespace gpubench::app
