#include "scaling/mann_whitney.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace gpubench::scaling {
namespace {

// Counting takes about the square of (smaller sample x both samples) steps.
bool counts_exactly(std::size_t smaller, std::size_t total) { return smaller * total <= 1250; }

// Ranks are doubled, so that the mid-rank that tied values share is a whole number.
struct Ranking {
  std::vector<std::size_t> ranks;  // of both samples, ascending
  std::size_t first_sum = 0;
  double tie_term = 0;  // the sum of t^3 - t over groups of t tied values
};

Ranking rank_together(std::span<const double> first, std::span<const double> second) {
  std::vector<std::pair<double, bool>> values;
  values.reserve(first.size() + second.size());
  for (const double value : first) {
    values.emplace_back(value, true);
  }
  for (const double value : second) {
    values.emplace_back(value, false);
  }
  std::sort(values.begin(), values.end());

  Ranking ranking;
  for (std::size_t begin = 0, end = 0; begin < values.size(); begin = end) {
    do {
      ++end;
    } while (end < values.size() && values[end].first == values[begin].first);
    const std::size_t rank = begin + end + 1;
    for (std::size_t i = begin; i < end; ++i) {
      ranking.ranks.push_back(rank);
      ranking.first_sum += values[i].second ? rank : 0;
    }
    const auto tied = static_cast<double>(end - begin);
    ranking.tie_term += tied * tied * tied - tied;
  }
  return ranking;
}

double choose(std::size_t total, std::size_t count) {
  double ways = 1;
  for (std::size_t i = 1; i <= count; ++i) {
    ways = ways * static_cast<double>(total - count + i) / static_cast<double>(i);
  }
  return ways;
}

// In how many ways `count` of the ranks add up to `limit` or less.
double count_tail(const std::vector<std::size_t>& ranks, std::size_t count, std::size_t limit) {
  const std::size_t width = limit + 1;
  std::vector<double> ways((count + 1) * width);  // [ranks taken][their sum]
  ways[0] = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t taken = count; taken > 0; --taken) {
      double* row = ways.data() + taken * width;
      const double* one_fewer = row - width;
      for (std::size_t sum = rank; sum < width; ++sum) {
        row[sum] += one_fewer[sum - rank];
      }
    }
  }
  return std::accumulate(ways.end() - static_cast<std::ptrdiff_t>(width), ways.end(), 0.0);
}

// The share of all splits of the ranks that are at least as far from even as the observed one.
// Ties make the distribution lopsided, so each tail is counted.
double exact_p(Ranking ranking, std::size_t count) {
  const std::size_t total = ranking.ranks.size();
  const std::size_t limit =
      std::min(ranking.first_sum, 2 * count * (total + 1) - ranking.first_sum);
  const double lower = count_tail(ranking.ranks, count, limit);
  double upper = lower;
  if (ranking.tie_term > 0) {
    for (std::size_t& rank : ranking.ranks) {
      rank = 2 * (total + 1) - rank;
    }
    upper = count_tail(ranking.ranks, count, limit);
  }
  return std::min(1.0, (lower + upper) / choose(total, count));
}

double normal_p(double distance_from_mean, double n, double m, double tie_term) {
  const double variance = n * m / 12 * (n + m + 1 - tie_term / ((n + m) * (n + m - 1)));
  const double corrected = distance_from_mean - 0.5;
  return corrected > 0 ? std::erfc(corrected / std::sqrt(2 * variance)) : 1;
}

}  // namespace

double mann_whitney_p(std::span<const double> first, std::span<const double> second) {
  if (first.size() > second.size()) {
    std::swap(first, second);
  }
  Ranking ranking = rank_together(first, second);
  if (counts_exactly(first.size(), ranking.ranks.size())) {
    return exact_p(std::move(ranking), first.size());
  }
  const auto n = static_cast<double>(first.size());
  const auto m = static_cast<double>(second.size());
  const double distance = std::abs(static_cast<double>(ranking.first_sum) - n * (n + m + 1)) / 2;
  return normal_p(distance, n, m, ranking.tie_term);
}

double smallest_mann_whitney_p(std::size_t first_count, std::size_t second_count) {
  const std::size_t smaller = std::min(first_count, second_count);
  if (counts_exactly(smaller, first_count + second_count)) {
    return 2 / choose(first_count + second_count, smaller);
  }
  const auto n = static_cast<double>(first_count);
  const auto m = static_cast<double>(second_count);
  return normal_p(n * m / 2, n, m, 0);
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return p_values[a] < p_values[b]; });
  std::vector<double> adjusted(p_values.size());
  double highest = 0;
  std::size_t remaining = order.size();
  for (const std::size_t index : order) {
    highest = std::max(highest, p_values[index] * static_cast<double>(remaining--));
    adjusted[index] = std::min(1.0, highest);
  }
  return adjusted;
}

}  // namespace gpubench::scaling
