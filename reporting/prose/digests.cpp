#include "reporting/prose/digests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reporting/prose/ceilings.hpp"
#include "reporting/prose/cluster_digests.hpp"
#include "reporting/prose/prices.hpp"
#include "reporting/tables/derived_tables.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::BatchRow;
using scaling::Study;
using scaling::VerdictRow;

constexpr std::size_t most_listed_rows = 200;

Grid crossover_digest(const Matchup& matchup, DigestSize room) {
  const std::vector<std::int64_t> probed = values_of(matchup.probes, &scaling::SummaryRow::size);
  const Rows<VerdictRow> sizes = where(matchup.sizes, [&](const VerdictRow& row) {
    return std::binary_search(probed.begin(), probed.end(), row.size);
  });
  // Every step of a search matters, and the last steps lie in the middle.
  room.rows = std::max<std::size_t>(room.rows, 40);
  return winners_digest(matchup.title + ": crossover search", sizes, room);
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

std::vector<GridCell> batch_cells(const BatchRow& batch, bool is_best) {
  GridCell done = batch.valid ? count_cell(batch.completed) : GridCell{"invalid"};
  if (!batch.valid || batch.completed < batch.jobs) {
    done.emphasis = Emphasis::bad;
  }
  GridCell rate = number_cell(batch.jobs_per_second, number_text);
  if (is_best && batch.valid && rate.value) {
    rate.emphasis = Emphasis::best;
  }
  return {name_cell(batch.variant),
          name_cell(batch.policy),
          count_cell(batch.jobs_per_gpu),
          done,
          rate,
          number_cell(batch.median_latency_ms, time_text),
          number_cell(batch.p99_latency_ms, time_text),
          name_cell(shares_text(batch))};
}

}  // namespace

std::vector<Grid> digests(const scaling::Results& results, const scaling::Analysis& analysis,
                          DigestSize room, std::optional<Study> only) {
  const auto wanted = [only](Study study) { return !only || *only == study; };
  std::vector<Grid> grids;
  for (const Matchup& matchup : matchups(analysis)) {
    if (wanted(Study::Strong) && !matchup.cases.empty()) {
      grids.push_back(strong_digest(matchup, results.skips, room));
    }
    if (wanted(Study::Strong) && !matchup.probes.empty() && !matchup.sizes.empty()) {
      grids.push_back(crossover_digest(matchup, room));
    }
  }
  if (!only || *only == Study::Strong) {
    std::ranges::move(ceiling_digests(analysis, room), std::back_inserter(grids));
    if (Grid costs = gpu_cost_grid(analysis); !costs.rows.empty()) {
      grids.push_back(std::move(costs));
    }
  }
  if (wanted(Study::Weak)) {
    for (const auto& task : by_task(analysis, all_of(analysis.weak_summary))) {
      grids.push_back(weak_digest(task, analysis, room));
    }
  }
  for (const Study study : {Study::Strong, Study::Weak}) {
    if (wanted(study)) {
      std::ranges::move(rank_digests(analysis, study, room), std::back_inserter(grids));
    }
  }
  for (const auto& [study, rows] : analysis.granularity) {
    if (wanted(study.study)) {
      for (const auto& task : by_task(analysis, all_of(rows))) {
        grids.push_back(granularity_digest(task, study, room));
      }
    }
  }
  if (wanted(Study::Limits)) {
    for (Grid& grid : limits_digests(results.limits)) {
      grids.push_back(std::move(grid));
    }
  }
  if (wanted(Study::Batch)) {
    for (const auto& run : by_run(analysis.batches)) {
      grids.push_back(batch_digest(run));
    }
  }

  return grids;
}

Grid winners_digest(std::string title, const Rows<VerdictRow>& sizes, DigestSize room) {
  Grid grid{.title = std::move(title),
            .columns = {{"Size"},
                        {"Best CPU", Align::left},
                        {"CPU time"},
                        {"Best GPU", Align::left},
                        {"GPU time"},
                        {"Speedup"},
                        {"Winner", Align::left}}};
  for (const VerdictRow* row : thinned(sizes, room.rows)) {
    grid.rows.push_back({size_cell(row->size), name_cell(row->cpu_variant),
                         number_cell(row->cpu_ms, time_text), name_cell(row->gpu_variant),
                         number_cell(row->gpu_ms, time_text), number_cell(row->speedup, ratio_text),
                         name_cell(row->winner ? winner_name(*row->winner) : "")});
  }
  if (sizes.size() > room.rows) {
    grid.notes.push_back(fmt::format("Showing {} of {}; verdict.csv has all.", room.rows,
                                     counted(sizes.size(), "size")));
  }
  grid.drop_empty_columns();
  return grid;
}

std::vector<Grid> limits_digests(const std::vector<scaling::Limit>& limits) {
  std::vector<Grid> grids;
  for (const auto& machine :
       thinned(group_by(all_of(limits), &scaling::Limit::machine), most_tasks_shown)) {
    Grid& grid = grids.emplace_back(Grid{.title = "Limits of " + name_text(machine[0]->machine),
                                         .columns = {{"Device", Align::left},
                                                     {"Quantity", Align::left},
                                                     {"Detail", Align::left},
                                                     {"Measured"},
                                                     {"Unit", Align::left}}});
    for (const scaling::Limit* limit : machine) {
      // A CPU's model name alone would take half the line.
      grid.rows.push_back({{shortened(limit->device, 26)},
                           name_cell(limit->quantity),
                           name_cell(limit->detail),
                           number_cell(limit->value, number_text),
                           name_cell(limit->unit)});
    }
    grid.keep_rows(most_listed_rows, "limits.csv");
    grid.drop_empty_columns();
  }
  return grids;
}

Grid batch_digest(const TaskRows<BatchRow>& run) {
  Grid grid{.title = run.title,
            .columns = {{"Variant", Align::left},
                        {"Policy", Align::left},
                        {"Slots"},
                        {"Done"},
                        {"Jobs/s"},
                        {"Median"},
                        {"p99"},
                        {"Share %"}},
            .notes = {"Slots are jobs at once on a device, and shares are by device. The median "
                      "and p99 count waiting and running."},
            .best_means = "the highest rate"};
  const BatchRow& best = highest(run.rows, [](const BatchRow& batch) {
    return std::tuple(batch.valid, batch.jobs_per_second);
  });
  for (const BatchRow* batch : run.rows) {
    grid.rows.push_back(batch_cells(*batch, batch == &best));
  }
  grid.keep_rows(most_listed_rows, "batch_summary.csv");
  grid.drop_empty_columns();
  return grid;
}

std::vector<TaskRows<BatchRow>> by_run(const std::vector<BatchRow>& batches) {
  const auto groups = group_by(
      all_of(batches), [](const BatchRow& batch) { return std::tie(batch.machine, batch.run_id); });
  std::vector<TaskRows<BatchRow>> runs;
  for (const Rows<BatchRow>& run : thinned(groups, most_tasks_shown)) {
    std::string title = "Batch of " + counted(highest(run, &BatchRow::jobs).jobs, "job");
    if (groups.size() > 1) {
      title += fmt::format(" on {}, run {}", name_text(run[0]->machine), name_text(run[0]->run_id));
    }
    runs.push_back({std::move(title), run});
  }
  return runs;
}

std::string batch_name(const BatchRow& batch) {
  return fmt::format("{}, {}, {}", name_text(batch.variant), name_text(batch.policy),
                     counted(batch.jobs_per_gpu, "slot"));
}

}  // namespace gpubench::reporting
