// How a problem scales over ranks, and how much of its time is communication.

#include "reporting/content/charts.hpp"
#include "scaling/groups.hpp"

namespace gpubench::reporting {
namespace {

using scaling::ScalingRow;
using scaling::SummaryRow;
using scaling::WeakScalingRow;

struct OverOneRank {
  std::optional<double> speedup;
  std::optional<double> efficiency;
};

template <typename Row>
bool is_about(const Row& row, const SummaryRow& measured) {
  return row.workers == measured.facts.ranks && row.family == measured.facts.family &&
         row.task == measured.task && row.machine == measured.machine;
}

OverOneRank over_one_rank(const scaling::Analysis& analysis, const SummaryRow& measured,
                          bool weak) {
  if (weak) {
    const auto row = std::ranges::find_if(analysis.weak_scaling, [&](const auto& any) {
      return any.base_size == measured.base_size && is_about(any, measured);
    });
    return {std::nullopt, row == analysis.weak_scaling.end() ? std::nullopt : row->efficiency};
  }
  const auto row = std::ranges::find_if(analysis.scaling, [&](const auto& any) {
    return any.size == measured.size && is_about(any, measured);
  });
  return row == analysis.scaling.end() ? OverOneRank{} : OverOneRank{row->speedup, row->efficiency};
}

TableBlock ranks_table(const TaskRows<SummaryRow>& task, const scaling::Analysis& analysis,
                       bool weak) {
  const auto comm_ms = [](const SummaryRow& row) {
    return row.valid ? row.phases.comm_ms : std::nullopt;
  };
  const auto gain = [&](const SummaryRow& row) { return over_one_rank(analysis, row, weak); };
  TableBlock block = tabulate(
      task.title + (weak ? ": weak scaling over ranks" : ": scaling over ranks"), task.rows,
      {{"Variant", &SummaryRow::variant},
       {"Size", its_size},
       {"Time", [](const SummaryRow& row) { return time_cell(row.time.median, row.valid); }},
       {"Speedup", as(ratio_text, [&](const SummaryRow& row) { return gain(row).speedup; })},
       {"Efficiency",
        as(fraction_text, [&](const SummaryRow& row) { return gain(row).efficiency; })},
       {"In MPI", as(time_text, comm_ms)},
       {"Of the time",
        as(fraction_text,
           [&](const SummaryRow& row) { return ratio_of(comm_ms(row), row.time.median); })}},
      {"Speedup and efficiency are against one rank of the same family. In MPI is "
       "the ranks' mean time inside MPI calls, waiting included."});
  allow_thinning(block, "case", task.rows, [&task](const SummaryRow& row) {
    return row.size == task.rows.front()->size || row.size == task.rows.back()->size;
  });
  return block;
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

template <typename Row>
void add_mpi_study(Draft& draft, scaling::Study study, const std::vector<SummaryRow>& cases,
                   const std::vector<Row>& scaling_rows) {
  draft.study = study;
  for (const auto& task : draft.by_task(where(all_of(cases), scaling::spans_ranks))) {
    draft.add(ranks_table(task, draft.analysis, is_weak(study)));
  }
  for (const auto& task : draft.by_task(all_of(scaling_rows))) {
    draft.add(communication_figure(task, draft.palette));
  }
}

}  // namespace

void add_mpi(Draft& draft) {
  draft.begin_section("MPI communication",
                      "MPI cases begin with their data already spread over the ranks, so they take "
                      "no part in the verdict.");
  add_mpi_study(draft, scaling::Study::Strong, draft.analysis.summary, draft.analysis.scaling);
  add_mpi_study(draft, scaling::Study::Weak, draft.analysis.weak_summary,
                draft.analysis.weak_scaling);
}

}  // namespace gpubench::reporting
