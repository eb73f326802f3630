#pragma once

// What the figures of several sections share.

#include <fmt/format.h>

#include "reporting/content/draft.hpp"

namespace gpubench::reporting {

inline constexpr std::size_t most_bars = 24;

/// A point for each row that has a `y`.
template <typename Row, typename X, typename Y>
[[nodiscard]] std::vector<Point> points_of(const Rows<Row>& rows, X x, Y y) {
  std::vector<Point> points;
  for (const Row* row : rows) {
    if (const std::optional<double> value = std::invoke(y, *row)) {
      points.push_back({static_cast<double>(std::invoke(x, *row)), *value});
    }
  }
  return points;
}

/// A median with its interval.
[[nodiscard]] inline Point time_point(std::int64_t x, const scaling::Statistics& time) {
  return {static_cast<double>(x), time.median, time.median_low, time.median_high};
}

/// A guide at one height, from one value of x to another.
[[nodiscard]] inline Series level_line(std::string name, Style style, double y, std::int64_t from,
                                       std::int64_t to) {
  return {std::move(name), style, {{static_cast<double>(from), y}, {static_cast<double>(to), y}}};
}

[[nodiscard]] inline Series ideal_speedup(std::int64_t most) {
  const auto workers = static_cast<double>(most);
  return {"Ideal", guide_style(Dash::solid), {{1, 1}, {workers, workers}}};
}

[[nodiscard]] inline Figure speedup_figure(std::string title, std::string workers,
                                           std::string label) {
  return {.title = std::move(title),
          .x = {std::move(workers), Quantity::count},
          .y = {std::move(label), Quantity::ratio}};
}

[[nodiscard]] inline Figure against_size(std::string title, std::string size, std::string label,
                                         Quantity quantity) {
  return {.title = std::move(title),
          .x = {std::move(size), Quantity::count, true},
          .y = {std::move(label), quantity, true}};
}

[[nodiscard]] inline std::vector<Mark> crossover_marks(const JudgedTask& task,
                                                       const scaling::Analysis& analysis) {
  const scaling::CrossoverRow* crossover = task.crossover(analysis.verdict, scaling::best_cpu);
  if (!crossover || !crossover->crossover_size || !crossover->last_cpu_win_size) {
    return {};
  }
  return {{static_cast<double>(*crossover->crossover_size),
           "GPU ahead from " + size_text(*crossover->crossover_size)}};
}

/// A line for each size, the largest first and solid. `shown` of them, spread out, show at first.
template <typename Row, typename MakePoints>
void add_sizes(Figure& figure, std::string_view name, Style style, const Rows<Row>& rows,
               std::size_t shown, MakePoints make_points) {
  constexpr std::size_t most_sizes = 8;
  const std::vector<Rows<Row>> sweeps = thinned(group_by(rows, &Row::size), most_sizes);
  std::vector<Rows<Row>> order = thinned(sweeps, shown);
  std::reverse(order.begin(), order.end());
  for (auto sweep = sweeps.rbegin(); sweep != sweeps.rend(); ++sweep) {
    if (std::find(order.begin(), order.end(), *sweep) == order.end()) {
      order.push_back(*sweep);
    }
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    // Where sizes are what is compared, each has a colour of its own.
    const Style own = shown > 1 && i > 0 ? contrasting_style(style, i) : style;
    figure.series.push_back(
        {fmt::format("{}, size {}", name_text(name), size_text(order[i][0]->size)),
         variation(own, i), make_points(order[i]), i >= shown});
  }
}

/// Three sizes of one family read as well as one size each of several.
[[nodiscard]] inline std::size_t sizes_shown(std::size_t families) { return families == 1 ? 3 : 1; }

}  // namespace gpubench::reporting
