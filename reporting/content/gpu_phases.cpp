#include <fmt/format.h>

#include <array>

#include "reporting/content/charts.hpp"

namespace gpubench::reporting {
namespace {

using scaling::SummaryRow;
using scaling::VerdictRow;

// Each phase is a median of its own, so their sum can pass the whole a little with no overlap.
constexpr double overlap_margin = 1.05;

constexpr std::array<std::string_view, 5> phase_names{"allocation", "upload", "kernels", "download",
                                                      "other"};

struct PhaseShares {
  std::array<double, phase_names.size()> percent{};  ///< They add up to 100.
  /// The phases add up to more than the whole. The kernels keep their true share, and the others
  /// divide what is left.
  bool overlapped = false;
};

// In the order of `phase_names`. Neighbours differ in lightness, so they part in grey too.
constexpr std::array<std::string_view, phase_names.size()> phase_colours{
    "332288", "56B4E9", "D55E00", "F0C75E", "9CA3AF"};

constexpr std::string_view overlap_note =
    "* Copies overlap the kernels there, and only the time that they add is shown.";

std::optional<PhaseShares> phase_shares(const scaling::Phases& phases, double total_ms) {
  if (!phases.compute_ms) {
    return std::nullopt;
  }
  const double kernels = std::min(*phases.compute_ms, total_ms);
  const double allocation = phases.alloc_ms.value_or(0);
  const double upload = phases.upload_ms.value_or(0);
  const double download = phases.download_ms.value_or(0);
  const double around = allocation + upload + download;
  const double rest = total_ms - kernels;
  const double squeeze = around > rest ? rest / around : 1;
  PhaseShares shares{.percent = {allocation * squeeze, upload * squeeze, kernels,
                                 download * squeeze, std::max(0.0, rest - around)},
                     .overlapped = kernels + around > overlap_margin * total_ms};
  for (double& share : shares.percent) {
    share = 100 * (share / total_ms);
  }
  return shares;
}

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
    figure.note = overlap_note;
  }
  figure.bars.push_back(std::move(label));
}

/// The best GPU variant at each size, and every GPU variant at the largest.
std::vector<Figure> phase_figures(const JudgedTask& task) {
  Figure by_size = phase_frame(task.title + ": the best GPU variant, by size");
  for (const VerdictRow* row : thinned(where(task.sizes, &VerdictRow::gpu_ms), most_bars)) {
    add_phase_bar(by_size, fmt::format("{}, {}", name_text(row->gpu_variant), size_text(row->size)),
                  row->gpu_phases, *row->gpu_ms);
  }
  Rows<SummaryRow> cases = where(task.cases, [](const SummaryRow& row) {
    return on_gpu(row) && row.valid && row.phases.compute_ms;
  });
  const std::int64_t largest = cases.empty() ? 0 : highest(cases, &SummaryRow::size).size;
  cases = where(cases, [largest](const SummaryRow& row) { return row.size == largest; });
  if (cases.size() < 2) {
    return {by_size};
  }
  Figure each =
      phase_frame(fmt::format("{}: each GPU variant at size {}", task.title, size_text(largest)));
  for (const SummaryRow* row : thinned(cases, most_bars)) {
    add_phase_bar(each, fmt::format("{}, {}", name_text(row->variant), time_text(row->time.median)),
                  row->phases, row->time.median);
  }
  return {by_size, each};
}

/// Where the GPU gains most; with no CPU to compare, its largest size. Null with no GPU.
const VerdictRow* best_gpu_size(const JudgedTask& task) {
  return task.compared.empty() ? last_where(task.sizes, &VerdictRow::gpu_ms)
                               : &highest(task.compared, &VerdictRow::speedup);
}

void add_phase_tables(Draft& draft) {
  std::vector<Cells> phases;
  std::vector<Cells> first_calls;
  bool any_overlapped = false;
  for (const JudgedTask& task : draft.tasks) {
    const VerdictRow* row = best_gpu_size(task);
    if (const auto shares = row ? phase_shares(row->gpu_phases, *row->gpu_ms) : std::nullopt) {
      any_overlapped = any_overlapped || shares->overlapped;
      Cells& cells = phases.emplace_back(
          Cells{text_cell(task.name + (shares->overlapped ? " *" : "")), size_cell(row->size)});
      for (const double share : shares->percent) {
        cells.push_back(number_cell(share, percent_text));
      }
    }
    if (row && row->gpu_cold_ms) {
      first_calls.push_back(
          {text_cell(task.name), size_cell(row->size), number_cell(row->gpu_ms, time_text),
           number_cell(row->gpu_cold_ms, time_text), number_cell(row->gpu_context_ms, time_text)});
    }
  }
  draft.add(table_of("The GPU's time at its best size",
                     {"Task", "Size", "Allocation", "Upload", "Kernels", "Download", "Other"},
                     std::move(phases), {std::string(any_overlapped ? overlap_note : "")}));
  draft.add(table_of("The GPU's first call at its best size",
                     {"Task", "Size", "Warm call", "First call", "Starting the device"},
                     std::move(first_calls)));
}

}  // namespace

void add_gpu_phases(Draft& draft) {
  draft.begin_section("GPU phases", "Where the time of one trip to the device goes.");
  add_phase_tables(draft);
  for (const JudgedTask& task : draft.tasks) {
    for (Figure& figure : phase_figures(task)) {
      draft.add(std::move(figure));
    }
  }
}

}  // namespace gpubench::reporting
