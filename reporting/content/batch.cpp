#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/content/charts.hpp"

namespace gpubench::reporting {
namespace {

using scaling::BatchRow;

std::vector<TaskRows<BatchRow>> by_run(const std::vector<BatchRow>& batches) {
  const auto groups = group_by(
      all_of(batches), [](const BatchRow& batch) { return std::tie(batch.machine, batch.run_id); });
  std::vector<TaskRows<BatchRow>> runs;
  for (const Rows<BatchRow>& run : thinned(groups, most_tasks_shown)) {
    std::string title = "Batch of " + counted(highest(run, &BatchRow::jobs).jobs, "job");
    if (groups.size() > 1) {
      title += fmt::format(" on {}, run {}", name_text(run[0]->machine), name_text(run[0]->run_id));
    }
    runs.push_back({title, title, run});
  }
  return runs;
}

std::string batch_name(const BatchRow& batch) {
  return fmt::format("{}, {}, {}", name_text(batch.variant), name_text(batch.policy),
                     counted(batch.jobs_per_gpu, "slot"));
}

// "80/20", or for more devices than a column holds, "11 to 14".
std::string shares_text(const BatchRow& batch) {
  std::vector<double> shares;
  for (const scaling::BatchDeviceShare& share : batch.devices) {
    if (share.index) {
      shares.push_back(share.percent);
    }
  }
  if (shares.size() <= 4) {
    return fmt::format("{:.0f}", fmt::join(shares, "/"));
  }
  const auto [least, most] = std::minmax_element(shares.begin(), shares.end());
  return fmt::format("{:.0f} to {:.0f}", *least, *most);
}

std::optional<double> valid_rate(const BatchRow& batch) {
  return batch.valid ? batch.jobs_per_second : std::nullopt;
}

TableBlock batch_answer(const TaskRows<BatchRow>& run) {
  Rows<BatchRow> best;
  for (const Rows<BatchRow>& variant : group_by(run.rows, &BatchRow::variant)) {
    best.push_back(&highest(variant, valid_rate));
  }
  const std::optional<double> top = valid_rate(highest(best, valid_rate));
  return tabulate(run.title + ": each variant at its best", best,
                  {{"Variant", &BatchRow::variant},
                   {"Policy", &BatchRow::policy},
                   {"Slots", &BatchRow::jobs_per_gpu},
                   {"Done", &BatchRow::completed},
                   {"Jobs/s", valid_rate},
                   {"Of the best", as(fraction_text, [top](const BatchRow& batch) {
                      return ratio_of(valid_rate(batch), top);
                    })}});
}

Formatted done_cell(const BatchRow& batch) {
  return {batch.valid ? std::to_string(batch.completed) : "invalid",
          static_cast<double>(batch.completed),
          batch.valid && batch.completed >= batch.jobs ? Emphasis::none : Emphasis::bad};
}

TableBlock batches_table(const TaskRows<BatchRow>& run) {
  const BatchRow* best = &highest(run.rows, valid_rate);
  const auto rate_cell = [best](const BatchRow& batch) {
    return number_cell(batch.jobs_per_second, number_text,
                       &batch == best && batch.valid ? Emphasis::best : Emphasis::none);
  };
  TableBlock block =
      tabulate(run.title, run.rows,
               {{"Variant", &BatchRow::variant},
                {"Policy", &BatchRow::policy},
                {"Slots", &BatchRow::jobs_per_gpu},
                {"Done", done_cell},
                {"Jobs/s", rate_cell},
                {"Median", as(time_text, &BatchRow::median_latency_ms)},
                {"p99", as(time_text, &BatchRow::p99_latency_ms)},
                {"Share %", shares_text}},
               {"Slots are jobs at once on a device, and shares are by device. The median "
                "and p99 count waiting and running."});
  block.best_means = "the highest rate";
  return block;
}

Figure rate_figure(const std::string& title, const Rows<BatchRow>& batches) {
  Figure figure{.title = title + ": jobs a second",
                .y = {"Valid jobs a second", Quantity::number},
                .series = {{"Jobs a second", numbered_style(0)}}};
  for (const BatchRow* batch : batches) {
    figure.series[0].points.push_back(
        {static_cast<double>(figure.bars.size()), *batch->jobs_per_second});
    figure.bars.push_back(batch_name(*batch));
  }
  return figure;
}

Figure device_share_figure(const std::string& title, const Rows<BatchRow>& batches) {
  Figure figure{.title = title + ": each device's share",
                .y = {"Share of the jobs", Quantity::percent}};
  const Rows<BatchRow> spread =
      where(batches, [](const BatchRow& batch) { return batch.devices.size() > 1; });
  std::map<std::int64_t, std::vector<Point>> devices;
  for (const BatchRow* batch : spread) {
    for (const scaling::BatchDeviceShare& share : batch->devices) {
      if (share.index) {
        std::vector<Point>& points = devices[*share.index];
        points.resize(spread.size());
        points[figure.bars.size()].y = share.percent;
      }
    }
    figure.bars.push_back(batch_name(*batch));
  }
  for (auto& [index, points] : devices) {
    figure.series.push_back(
        {fmt::format("Device {}", index), numbered_style(figure.series.size()), std::move(points)});
  }
  return figure;
}

}  // namespace

void add_batch(Draft& draft) {
  draft.study = scaling::Study::Batch;
  draft.begin_section("Batch", "Many independent jobs, shared among the devices.");
  const std::vector<TaskRows<BatchRow>> runs = by_run(draft.analysis.batches);
  if (!runs.empty()) {
    draft.answer(batch_answer(runs.back()));
  }
  for (const TaskRows<BatchRow>& run : runs) {
    const Rows<BatchRow> batches = thinned(where(run.rows, valid_rate), most_bars);
    draft.add(rate_figure(run.title, batches));
    draft.add(device_share_figure(run.title, batches));
    draft.add(batches_table(run));
  }
}

}  // namespace gpubench::reporting
