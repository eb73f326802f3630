#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/content/charts.hpp"

namespace gpubench::reporting {
namespace {

using scaling::AmdahlRow;
using scaling::DeviceType;
using scaling::ScalingRow;

/// Nearer than this to Sequential, Parallel_1 is the same code within noise.
constexpr double notable_ratio = 1.15;

bool is_clamped(const AmdahlRow& row) { return row.unclamped_fraction != row.parallel_fraction; }

std::string fraction_digits(double fraction) { return fmt::format("{:.3f}", fraction); }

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

/// What a reader must know to trust the fit at a task's largest size; empty if nothing.
std::string amdahl_note(const TaskRows<AmdahlRow>& task, const scaling::Analysis& analysis) {
  const AmdahlRow& largest = *task.rows.back();
  std::vector<std::string> parts;
  if (is_clamped(largest)) {
    parts.push_back(
        fmt::format("At size {} the fit gives p = {}, which is clamped to {}: Amdahl's law does "
                    "not explain these times.",
                    size_text(largest.size), fraction_digits(largest.unclamped_fraction),
                    largest.parallel_fraction));
  }
  const scaling::SummaryRow* const one_thread =
      last_where(all_of(analysis.summary), [&](const scaling::SummaryRow& row) {
        return row.size == largest.size && row.variant == scaling::parallel1_variant &&
               row.task == largest.task && row.machine == largest.machine &&
               row.speedup_vs_sequential;
      });
  if (one_thread != nullptr) {
    if (const double ratio = *one_thread->speedup_vs_sequential;
        std::max(ratio, 1 / ratio) > notable_ratio) {
      parts.push_back(
          fmt::format("At size {}, Parallel_1 runs {} as fast as Sequential, so the threads are "
                      "not all that differs.",
                      size_text(largest.size), ratio_text(ratio)));
    }
  }
  if (analysis.assumed_cores.contains(largest.machine)) {
    parts.push_back(fmt::format("The results do not record the cores, so the fit assumes {}.",
                                analysis.physical_cores.at(largest.machine)));
  }
  return fmt::format("{}", fmt::join(parts, " "));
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
                   is_clamped(largest) ? " (clamped)" : "", size_text(largest.size)),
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

TableBlock amdahl_table(const TaskRows<AmdahlRow>& task, const scaling::Analysis& analysis) {
  using Size = Rows<AmdahlRow>;
  Columns<Size> columns{{"Size", [](const Size& size) { return size_cell(size[0]->size); }},
                        {"p", [](const Size& size) {
                           const double p = size[0]->parallel_fraction;
                           return Formatted{
                               fraction_digits(p) + (is_clamped(*size[0]) ? " (clamped)" : ""), p};
                         }}};
  for (const std::int64_t threads :
       thinned(values_of(task.rows, &AmdahlRow::threads), Pivot::most_keys)) {
    columns.emplace_back(counted(threads, "thread"), [threads](const Size& size) -> Cell {
      const AmdahlRow* row =
          last_where(size, [threads](const AmdahlRow& any) { return any.threads == threads; });
      if (row == nullptr) {
        return {};
      }
      return Formatted{
          fmt::format("{} ({})", row->actual_speedup ? ratio_text(*row->actual_speedup) : blank,
                      ratio_text(row->theoretical_speedup)),
          row->actual_speedup};
    });
  }
  const std::vector<Size> sizes = group_by(task.rows, &AmdahlRow::size);
  return tabulate(
      task.title + ": Amdahl's law", all_of(sizes), columns,
      {"Parallel's measured speedup over Sequential by threads, with the law's in brackets.",
       amdahl_note(task, analysis)});
}

}  // namespace

void add_strong_scaling(Draft& draft) {
  draft.begin_section("Strong scaling",
                      "The same problem on more workers. Amdahl's curve is fitted at the number of "
                      "physical cores, and p is the part of the work that runs in parallel.");
  for (const auto& task : draft.by_task(all_of(draft.analysis.scaling))) {
    for (Figure& figure : scaling_figures(task, draft.palette)) {
      draft.add(std::move(figure));
    }
  }
  const auto fits = draft.by_task(all_of(draft.analysis.amdahl));
  for (const auto& task : fits) {
    draft.add(amdahl_figure(task, draft.analysis, draft.palette));
  }
  for (const auto& task : fits) {
    draft.add(amdahl_table(task, draft.analysis), Detail::full);
  }
}

}  // namespace gpubench::reporting
