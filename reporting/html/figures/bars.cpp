#include <fmt/format.h>

#include "reporting/html/figures/figures.hpp"
#include "reporting/prose/digests.hpp"
#include "reporting/prose/gpu_time.hpp"

namespace gpubench::reporting {
namespace {

using scaling::BatchRow;
using scaling::SummaryRow;
using scaling::VerdictRow;

constexpr std::size_t most_bars = 24;

// In the order of `phase_names`. Neighbours differ in lightness, so they part in grey too.
constexpr std::array<std::string_view, phase_names.size()> phase_colours{
    "332288", "56B4E9", "D55E00", "F0C75E", "9CA3AF"};

Figure phase_frame(std::string title) {
  Figure figure{.title = std::move(title), .y = {"Share of the time", Quantity::percent}};
  for (std::size_t i = 0; i < phase_names.size(); ++i) {
    figure.series.push_back({std::string(phase_names[i]), {phase_colours[i]}});
  }
  return figure;
}

void add_phase_bar(Figure& figure, std::string label, const scaling::Phases& phases, double ms) {
  const std::optional<PhaseShares> shares = phase_shares(phases, ms);
  if (!shares) {
    return;
  }
  for (std::size_t i = 0; i < phase_names.size(); ++i) {
    figure.series[i].points.push_back(
        {static_cast<double>(figure.bars.size()), shares->percent[i]});
  }
  if (shares->overlapped) {
    label += " *";
    figure.note = "* Copies overlap the kernels there, and only the time that they add is shown.";
  }
  figure.bars.push_back(std::move(label));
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

std::vector<Figure> phase_figures(const Matchup& matchup) {
  Figure by_size = phase_frame(matchup.title + ": the best GPU variant, by size");
  for (const VerdictRow* row : thinned(where(matchup.sizes, &VerdictRow::gpu_ms), most_bars)) {
    add_phase_bar(by_size, fmt::format("{}, {}", name_text(row->gpu_variant), size_text(row->size)),
                  row->gpu_phases, *row->gpu_ms);
  }
  Rows<SummaryRow> cases = where(matchup.cases, [](const SummaryRow& row) {
    return on_gpu(row) && row.valid && row.phases.compute_ms;
  });
  const std::int64_t largest = cases.empty() ? 0 : highest(cases, &SummaryRow::size).size;
  cases = where(cases, [largest](const SummaryRow& row) { return row.size == largest; });
  if (cases.size() < 2) {
    return {by_size};
  }
  Figure each = phase_frame(
      fmt::format("{}: each GPU variant at size {}", matchup.title, size_text(largest)));
  for (const SummaryRow* row : thinned(cases, most_bars)) {
    add_phase_bar(each, fmt::format("{}, {}", name_text(row->variant), time_text(row->time.median)),
                  row->phases, row->time.median);
  }
  return {by_size, each};
}

std::vector<Figure> batch_figures(const TaskRows<BatchRow>& run) {
  const Rows<BatchRow> batches = thinned(
      where(run.rows, [](const BatchRow& batch) { return batch.valid && batch.jobs_per_second; }),
      most_bars);
  return {rate_figure(run.title, batches), device_share_figure(run.title, batches)};
}

}  // namespace gpubench::reporting
