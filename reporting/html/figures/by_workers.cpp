#include <fmt/format.h>

#include "reporting/html/figures/figures.hpp"
#include "reporting/html/figures/points.hpp"
#include "reporting/prose/amdahl.hpp"

namespace gpubench::reporting {
namespace {

using scaling::AmdahlRow;
using scaling::DeviceType;
using scaling::GranularityRow;
using scaling::GustafsonRow;
using scaling::ScalingRow;
using scaling::SummaryRow;
using scaling::WeakScalingRow;

constexpr std::size_t most_sizes = 8;

// A line for each size, the largest first and solid. `shown` of them, spread out, show at first.
template <typename Row, typename MakePoints>
void add_sizes(Figure& figure, std::string_view name, Style style, const Rows<Row>& rows,
               std::size_t shown, MakePoints make_points) {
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

// Three sizes of one family read as well as one size each of several.
std::size_t sizes_shown(std::size_t families) { return families == 1 ? 3 : 1; }

Series ideal_speedup(std::int64_t most) {
  const auto workers = static_cast<double>(most);
  return {"Ideal", guide_style(Dash::solid), {{1, 1}, {workers, workers}}};
}

Figure speedup_figure(std::string title, std::string workers, std::string label) {
  return {.title = std::move(title),
          .x = {std::move(workers), Quantity::count},
          .y = {std::move(label), Quantity::ratio}};
}

Figure communication_frame(std::string title) {
  return {.title = std::move(title),
          .x = {"Ranks", Quantity::count},
          .y = {"Share of the time", Quantity::percent}};
}

template <typename Row>
std::vector<Point> communication_points(const Rows<Row>& rows) {
  return points_of(rows, &Row::workers,
                   [](const Row& row) { return 100 * *row.comm_ms / row.median_ms; });
}

}  // namespace

std::vector<Figure> scaling_figures(const TaskRows<ScalingRow>& task, Palette& palette) {
  std::vector<Figure> figures;
  for (const Rows<ScalingRow>& rows :
       group_by(where(task.rows, &ScalingRow::speedup), worker_noun<ScalingRow>)) {
    const std::int64_t most = highest(rows, &ScalingRow::workers).workers;
    if (most == 1) {
      continue;
    }
    const std::string_view noun = worker_noun(*rows[0]);
    Figure& figure = figures.emplace_back(speedup_figure(
        fmt::format("{}: speedup by {}s", task.title, noun), fmt::format("Number of {}s", noun),
        fmt::format("Speedup over one {}", noun)));
    const auto families = group_by(rows, &ScalingRow::family);
    for (const Rows<ScalingRow>& family : families) {
      add_sizes(figure, family[0]->family,
                palette.of_family(family[0]->family, family[0]->device_type), family,
                sizes_shown(families.size()), [](const Rows<ScalingRow>& sweep) {
                  return points_of(sweep, &ScalingRow::workers, &ScalingRow::speedup);
                });
    }
    figure.series.push_back(ideal_speedup(most));
  }
  return figures;
}

Figure amdahl_figure(const TaskRows<AmdahlRow>& task, const scaling::Analysis& analysis,
                     Palette& palette) {
  const AmdahlRow& largest = *task.rows.back();
  const std::int64_t most = highest(task.rows, &AmdahlRow::threads).threads;
  Figure figure =
      speedup_figure(task.title + ": Amdahl's law", "Number of threads", "Speedup over Sequential");
  add_sizes(figure, scaling::parallel_family,
            palette.of_family(scaling::parallel_family, DeviceType::Cpu), task.rows, 1,
            [](const Rows<AmdahlRow>& sweep) {
              return points_of(sweep, &AmdahlRow::threads, &AmdahlRow::actual_speedup);
            });
  std::vector<Point> fit =
      points_of(where(task.rows, [&](const AmdahlRow& row) { return row.size == largest.size; }),
                &AmdahlRow::threads, &AmdahlRow::theoretical_speedup);
  fit.insert(fit.begin(), {1, 1});
  figure.series.push_back(
      {fmt::format("Amdahl, p = {:.3f}{} at size {}", largest.parallel_fraction,
                   largest.unclamped_fraction == largest.parallel_fraction ? "" : " (clamped)",
                   size_text(largest.size)),
       guide_style(Dash::dashed), std::move(fit)});
  figure.series.push_back(ideal_speedup(most));
  const auto cores = analysis.physical_cores.find(largest.machine);
  if (cores != analysis.physical_cores.end() && cores->second < most) {
    figure.marks = {{static_cast<double>(cores->second),
                     counted(cores->second, "core") +
                         (analysis.assumed_cores.contains(largest.machine) ? ", assumed" : "")}};
  }
  figure.note = amdahl_note(task, analysis);
  return figure;
}

Figure communication_figure(const TaskRows<ScalingRow>& task, Palette& palette) {
  Figure figure = communication_frame(task.title + ": communication, strong scaling");
  const auto families = group_by(where(task.rows, &ScalingRow::comm_ms), &ScalingRow::family);
  for (const Rows<ScalingRow>& family : families) {
    add_sizes(figure, family[0]->family,
              palette.of_family(family[0]->family, family[0]->device_type), family,
              sizes_shown(families.size()), communication_points<ScalingRow>);
  }
  return figure;
}

Figure communication_figure(const TaskRows<WeakScalingRow>& task, Palette& palette) {
  Figure figure = communication_frame(task.title + ": communication, weak scaling");
  for (const Rows<WeakScalingRow>& family :
       group_by(where(task.rows, &WeakScalingRow::comm_ms), &WeakScalingRow::family)) {
    figure.series.push_back({name_text(family[0]->family),
                             palette.of_family(family[0]->family, family[0]->device_type),
                             communication_points(family)});
  }
  return figure;
}

Figure weak_time_figure(const TaskRows<SummaryRow>& task, Palette& palette) {
  Figure figure{.title = task.title + ": time as the problem grows",
                .x = {"Scaled size", Quantity::count, true},
                .y = {"Median time", Quantity::time, true}};
  for (const Rows<SummaryRow>& family : group_by(where(task.rows, &SummaryRow::valid), family_of)) {
    const std::string_view name = family_of(*family[0]);
    Series& series = figure.series.emplace_back(
        Series{name_text(name), palette.of_family(name, family[0]->device_type)});
    for (const SummaryRow* row : family) {
      series.points.push_back(time_point(row->size, row->time));
    }
  }
  return figure;
}

Figure weak_efficiency_figure(const TaskRows<WeakScalingRow>& task, Palette& palette) {
  Figure figure{.title = task.title + ": weak efficiency",
                .x = {"Threads, devices or ranks", Quantity::count},
                .y = {"Efficiency", Quantity::percent}};
  for (const Rows<WeakScalingRow>& family :
       group_by(where(task.rows, &WeakScalingRow::efficiency), &WeakScalingRow::family)) {
    figure.series.push_back({name_text(family[0]->family),
                             palette.of_family(family[0]->family, family[0]->device_type),
                             points_of(family, &WeakScalingRow::workers,
                                       [](const auto& row) { return 100 * *row.efficiency; })});
  }
  const auto most = static_cast<double>(highest(task.rows, &WeakScalingRow::workers).workers);
  figure.series.push_back({"Ideal", guide_style(Dash::solid), {{1, 100}, {most, 100}}});
  return figure;
}

Figure gustafson_figure(const TaskRows<GustafsonRow>& task, Palette& palette) {
  Figure figure = speedup_figure(task.title + ": Gustafson's law", "Number of threads", "Speedup");
  const Style style = palette.of_family(scaling::parallel_family, DeviceType::Cpu);
  figure.series = {
      {"Parallel over Sequential at the scaled size", style,
       points_of(task.rows, &GustafsonRow::threads, &GustafsonRow::strict_speedup)},
      {"Parallel over Sequential at the base size", variation(style, 1),
       points_of(task.rows, &GustafsonRow::threads, &GustafsonRow::approximate_speedup)},
      ideal_speedup(highest(task.rows, &GustafsonRow::threads).threads)};
  figure.note =
      "Over the base size, perfect scaling is a level 1×: the work grows with the threads.";
  return figure;
}

Figure granularity_figure(const TaskRows<GranularityRow>& task, scaling::Dataset study,
                          Palette& palette) {
  Figure figure{.title = fmt::format("{}: {}", task.title, study_title(study)),
                .x = {"Elements per thread", Quantity::count, true},
                .y = {"Median time", Quantity::time, true}};
  for (const Rows<GranularityRow>& family :
       group_by(where(task.rows, &GranularityRow::valid), &GranularityRow::family)) {
    add_sizes(figure, family[0]->family, palette.of_family(family[0]->family, DeviceType::Gpu),
              family, 3, [](const Rows<GranularityRow>& sweep) {
                std::vector<Point> points;
                for (const GranularityRow* row : sweep) {
                  points.push_back(time_point(row->ept, row->time));
                }
                std::reverse(points.begin(), points.end());
                return points;
              });
  }
  return figure;
}

}  // namespace gpubench::reporting
