#include "cpu/life/row_shares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cpu/life/shares.hpp"

namespace gpubench::cpu::life {
namespace {

double longest_time(std::span<const std::size_t> first_rows, std::span<const double> speeds) {
  double longest = 0;
  for (std::size_t share = 0; share < speeds.size(); ++share) {
    const auto rows = static_cast<double>(first_rows[share + 1] - first_rows[share]);
    longest = std::max(longest, rows / speeds[share]);
  }
  return longest;
}

}  // namespace

RowShares::RowShares(std::size_t rows, std::size_t count, std::size_t least)
    : least_(least), speeds_(count) {
  for (std::size_t share = 0; share <= count; ++share) {
    first_rows_.push_back(first_row_of(share, count, rows));
  }
}

std::vector<double> RowShares::median_speeds() const {
  const auto known = static_cast<std::ptrdiff_t>(std::min(runs_, remembered_runs));
  std::vector<double> medians;
  medians.reserve(speeds_.size());
  for (auto speeds : speeds_) {
    std::nth_element(speeds.begin(), speeds.begin() + known / 2, speeds.begin() + known);
    medians.push_back(speeds[known / 2]);
  }
  return medians;
}

std::vector<std::size_t> RowShares::divided_by(std::span<const double> speeds) const {
  const std::size_t all_rows = first_rows_.back();
  const double rows_per_speed =
      static_cast<double>(all_rows) / std::accumulate(speeds.begin(), speeds.end(), 0.0);
  std::vector<std::size_t> first_rows(speeds.size() + 1);
  double speed_so_far = 0;
  for (std::size_t share = 1; share <= speeds.size(); ++share) {
    speed_so_far += speeds[share - 1];
    first_rows[share] = std::clamp<std::size_t>(std::llround(speed_so_far * rows_per_speed),
                                                first_rows[share - 1] + least_,
                                                all_rows - (speeds.size() - share) * least_);
  }
  return first_rows;
}

bool RowShares::learn(std::span<const double> seconds) {
  if (std::ranges::min(seconds) <= 0) {
    return false;  // The clock is too coarse for this grid.
  }
  // As parts of the whole, so that runs of any length and at any clock rate can be compared.
  double capacity = 0;
  for (std::size_t share = 0; share < seconds.size(); ++share) {
    capacity += static_cast<double>(rows(share)) / seconds[share];
  }
  for (std::size_t share = 0; share < seconds.size(); ++share) {
    speeds_[share][runs_ % remembered_runs] =
        static_cast<double>(rows(share)) / seconds[share] / capacity;
  }
  ++runs_;

  // Rows that change hands leave a cache, so a small gain is not worth it.
  constexpr double least_gain = 1.03;
  const std::vector<double> speeds = median_speeds();
  std::vector<std::size_t> first_rows = divided_by(speeds);
  if (longest_time(first_rows_, speeds) < least_gain * longest_time(first_rows, speeds)) {
    return false;
  }
  first_rows_ = std::move(first_rows);
  return true;
}

}  // namespace gpubench::cpu::life
