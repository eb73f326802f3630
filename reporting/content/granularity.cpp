#include <fmt/format.h>

#include "reporting/content/charts.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;
using scaling::GranularityRow;
using Sweeps = TaskRows<GranularityRow>;

const GranularityRow& fastest_at_largest_size(const Rows<GranularityRow>& rows) {
  return highest(rows, [](const GranularityRow& row) {
    return std::tuple(row.valid, row.size, -row.time.median);
  });
}

TableBlock granularity_answer(const std::vector<Sweeps>& tasks, scaling::Dataset dataset) {
  std::vector<Cells> rows;
  for (const Sweeps& task : tasks) {
    const GranularityRow& best = fastest_at_largest_size(task.rows);
    rows.push_back({text_cell(task.title), best.family, size_cell(best.size), best.ept,
                    time_cell(best.time.median, best.valid),
                    number_cell(best.speedup, ratio_text)});
  }
  return table_of(fmt::format("The best elements per thread ({})", study_title(dataset)),
                  {"Task", "Family", "Size", "Elements", "Time", "Gain"}, std::move(rows),
                  {"The gain is over the most elements per thread, at the largest size."});
}

TableBlock granularity_times(const Sweeps& task, scaling::Dataset dataset) {
  std::vector<std::int64_t> settings = values_of(task.rows, &GranularityRow::ept);
  std::ranges::reverse(settings);
  Pivot pivot(settings, "setting", fastest_at_largest_size(task.rows).ept);
  Thinnable rows{"sweep"};
  const auto families = group_by(task.rows, &GranularityRow::family);
  for (const Rows<GranularityRow>& family : families) {
    for (const Rows<GranularityRow>& sweep : group_by(family, &GranularityRow::size)) {
      const GranularityRow& best = fastest_at_largest_size(sweep);
      if (++rows.in_results <= Pivot::most_keys &&
          pivot.add(fmt::format("{}, {}", best.family, size_text(best.size)), sweep,
                    &GranularityRow::ept, [&best](const GranularityRow& row) {
                      return time_cell(row.time.median, row.valid, &row == &best);
                    })) {
        rows.preferred.push_back(best.size == family.back()->size);
      }
    }
  }
  TableBlock block = std::move(pivot).finish(
      fmt::format("{}: {}, median time by elements per thread", task.title, study_title(dataset)),
      "Variant, size");
  block.best_means = "the fastest of its row";
  block.rows = std::move(rows);
  return block;
}

Figure granularity_figure(const TaskRows<GranularityRow>& task, scaling::Dataset dataset,
                          Palette& palette) {
  Figure figure{.title = fmt::format("{}: {}", task.title, study_title(dataset)),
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

}  // namespace

void add_granularity(Draft& draft) {
  draft.begin_section("Granularity", "The textbook GPU kernels, with each thread given more work.");
  for (const auto& [dataset, rows] : draft.analysis.granularity) {
    draft.study = dataset.study;
    const std::vector<Sweeps> tasks = draft.by_task(all_of(rows));
    draft.answer(granularity_answer(tasks, dataset));
    for (const Sweeps& task : tasks) {
      draft.add(granularity_figure(task, dataset, draft.palette));
    }
    for (const Sweeps& task : tasks) {
      draft.add(granularity_times(task, dataset));
    }
  }
}

}  // namespace gpubench::reporting
