#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace gpubench::cpu::life {

/// Divides a torus's rows among threads. A thread keeps its rows for a whole run, so the shares
/// start equal and then follow the speeds that the threads showed in the last few runs.
class RowShares {
 public:
  RowShares() = default;
  /// No share is ever under `least` rows, which is at most rows / count.
  RowShares(std::size_t rows, std::size_t count, std::size_t least);

  [[nodiscard]] std::size_t first_row(std::size_t share) const { return first_rows_[share]; }
  [[nodiscard]] std::size_t rows(std::size_t share) const {
    return first_rows_[share + 1] - first_rows_[share];
  }

  /// Takes the time that each share has just worked for, without its waits. Returns whether the
  /// shares changed.
  bool learn(std::span<const double> seconds);

 private:
  /// A median over this many runs ignores one or two in which a thread was interrupted.
  static constexpr std::size_t remembered_runs = 5;

  [[nodiscard]] std::vector<double> median_speeds() const;
  [[nodiscard]] std::vector<std::size_t> divided_by(std::span<const double> speeds) const;

  std::size_t least_ = 1;
  std::size_t runs_ = 0;
  std::vector<std::size_t> first_rows_;  ///< Of each share, and then the end of the last.
  std::vector<std::array<double, remembered_runs>> speeds_;
};

}  // namespace gpubench::cpu::life
