#pragma once

// Every chart of the report. One that lacks data has no series once it is `trimmed`.

#include <vector>

#include "reporting/html/figures/figure.hpp"
#include "reporting/html/figures/palette.hpp"
#include "reporting/prose/groups.hpp"
#include "scaling/analysis.hpp"

namespace gpubench::reporting {

// Against size.

[[nodiscard]] Figure gpu_speedup_figure(const Matchup& matchup, const scaling::Analysis& analysis);
[[nodiscard]] Figure time_figure(const Matchup& matchup, const scaling::Analysis& analysis,
                                 Palette& palette);
[[nodiscard]] Figure throughput_figure(const Matchup& matchup, const scaling::Analysis& analysis,
                                       Palette& palette);
/// The best CPU and GPU time of every machine that ran one task.
[[nodiscard]] Figure machines_figure(const Rows<scaling::VerdictRow>& task,
                                     const scaling::Analysis& analysis);

// Against the number of threads, devices or ranks.

/// One for each kind of worker.
[[nodiscard]] std::vector<Figure> scaling_figures(const TaskRows<scaling::ScalingRow>& task,
                                                  Palette& palette);
[[nodiscard]] Figure amdahl_figure(const TaskRows<scaling::AmdahlRow>& task,
                                   const scaling::Analysis& analysis, Palette& palette);
[[nodiscard]] Figure communication_figure(const TaskRows<scaling::ScalingRow>& task,
                                          Palette& palette);
[[nodiscard]] Figure communication_figure(const TaskRows<scaling::WeakScalingRow>& task,
                                          Palette& palette);
[[nodiscard]] Figure weak_time_figure(const TaskRows<scaling::SummaryRow>& task, Palette& palette);
[[nodiscard]] Figure weak_efficiency_figure(const TaskRows<scaling::WeakScalingRow>& task,
                                            Palette& palette);
[[nodiscard]] Figure gustafson_figure(const TaskRows<scaling::GustafsonRow>& task,
                                      Palette& palette);
/// Against elements per thread.
[[nodiscard]] Figure granularity_figure(const TaskRows<scaling::GranularityRow>& task,
                                        scaling::Dataset study, Palette& palette);

// Bars.

/// The best GPU variant at each size, and every GPU variant at the largest.
[[nodiscard]] std::vector<Figure> phase_figures(const Matchup& matchup);
/// The rates of one run's batches, and how the devices shared their jobs.
[[nodiscard]] std::vector<Figure> batch_figures(const TaskRows<scaling::BatchRow>& run);

}  // namespace gpubench::reporting
