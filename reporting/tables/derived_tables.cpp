#include "reporting/tables/derived_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/store/layout.hpp"
#include "reporting/store/records/card_file.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/fields.hpp"
#include "scaling/payoff.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Analysis;
using scaling::Statistics;
using scaling::Study;

template <typename Row>
Columns<Row> joined(std::initializer_list<Columns<Row>> parts) {
  Columns<Row> columns;
  for (const Columns<Row>& part : parts) {
    columns.insert(columns.end(), part.begin(), part.end());
  }
  return columns;
}

template <typename Row, typename Value>
Column<Row> statistic(std::string name, Value Statistics::* member) {
  return {std::move(name), [member](const Row& row) { return row.time.*member; }};
}

template <typename Row>
Columns<Row> spread() {
  return {statistic<Row>("MedianMs", &Statistics::median),
          statistic<Row>("MeanMs", &Statistics::mean),
          statistic<Row>("MinMs", &Statistics::min),
          statistic<Row>("MaxMs", &Statistics::max),
          statistic<Row>("StdDevMs", &Statistics::stddev),
          statistic<Row>("CvPercent", &Statistics::cv_percent)};
}

/// A case's own, which under tf32 differs between the sides; for any other row, its task's.
template <typename Row>
Column<Row> precision(const Analysis& analysis) {
  return {"Precision", [&](const Row& row) {
            std::optional<scaling::Precision> known;
            if constexpr (requires { row.problem; }) {
              known = row.problem.precision;
            } else {
              known = scaling::facts_of(analysis.tasks, row.task).precision;
            }
            return known ? scaling::name_of(*known) : std::string_view();
          }};
}

Columns<scaling::SummaryRow> case_and_spread() {
  using Row = scaling::SummaryRow;
  return joined<Row>(
      {{{"TaskName", &Row::task}, {"Variant", &Row::variant}, {"InputSize", &Row::size}},
       spread<Row>()});
}

Table summary(std::string name, const std::vector<scaling::SummaryRow>& rows,
              const Analysis& analysis) {
  using Row = scaling::SummaryRow;
  Columns<Row> of_workloads;
  if (std::ranges::any_of(rows, [](const Row& row) { return row.problem.items.has_value(); })) {
    of_workloads = {{"PrepareMs", [](const Row& row) { return row.phases.prepare_ms; }},
                    {"ItemsPerSecond", [](const Row& row) {
                       return scaling::items_per_second(row.problem.items,
                                                        scaling::valid_median(&row));
                     }}};
  }
  return {std::move(name), rows,
          joined<Row>({case_and_spread(),
                       {{"SpeedupVsSequential", &Row::speedup_vs_sequential},
                        {"SpeedupVsParallel1", &Row::speedup_vs_parallel1},
                        {"IsValid", &Row::valid},
                        statistic<Row>("Runs", &Statistics::runs),
                        statistic<Row>("MedianLowMs", &Statistics::median_low),
                        statistic<Row>("MedianHighMs", &Statistics::median_high),
                        {"Throughput", &Row::throughput},
                        {"ThroughputUnit", &Row::throughput_unit},
                        {"Machine", &Row::machine},
                        precision<Row>(analysis)},
                       of_workloads})};
}

Table parallel1(const Analysis& analysis) {
  using Row = scaling::Parallel1Row;
  return {"parallel1_analysis", analysis.parallel1,
          Columns<Row>{{"TaskName", &Row::task},
                       {"InputSize", &Row::size},
                       {"Variant", &Row::variant},
                       {"MedianMs", &Row::median_ms},
                       {"SpeedupVsParallel1", &Row::speedup},
                       {"OverheadPercentVsParallel1", &Row::overhead_percent},
                       {"IsValid", &Row::valid},
                       {"Machine", &Row::machine},
                       precision<Row>(analysis)}};
}

Table amdahl(const Analysis& analysis) {
  using Row = scaling::AmdahlRow;
  return {"amdahl_analysis", analysis.amdahl,
          Columns<Row>{{"TaskName", &Row::task},
                       {"InputSize", &Row::size},
                       {"EstimatedP", &Row::parallel_fraction},
                       {"ThreadCount", &Row::threads},
                       {"TheoreticalSpeedup", &Row::theoretical_speedup},
                       {"ActualSpeedup", &Row::actual_speedup},
                       {"DeviationPercent", &Row::deviation_percent},
                       {"IsHyperthreading", &Row::hyperthreading},
                       {"Machine", &Row::machine},
                       precision<Row>(analysis)}};
}

Table strong_scaling(const Analysis& analysis) {
  using Row = scaling::ScalingRow;
  return {"scaling_analysis", analysis.scaling,
          Columns<Row>{{"TaskName", &Row::task},
                       {"InputSize", &Row::size},
                       {"Family", &Row::family},
                       {"Workers", &Row::workers},
                       {"MedianMs", &Row::median_ms},
                       {"Speedup", &Row::speedup},
                       {"Efficiency", &Row::efficiency},
                       {"KarpFlatt", &Row::karp_flatt},
                       {"Machine", &Row::machine},
                       {"CommMs", &Row::comm_ms},
                       precision<Row>(analysis)}};
}

Table weak_summary(const Analysis& analysis) {
  using Row = scaling::SummaryRow;
  return {"weak_summary", analysis.weak_summary,
          joined<Row>({case_and_spread(),
                       {{"SpeedupVsBase", &Row::speedup_vs_base},
                        {"IsValid", &Row::valid},
                        {"Machine", &Row::machine},
                        {"BaseSize", &Row::base_size},
                        precision<Row>(analysis)}})};
}

Table gustafson(const Analysis& analysis) {
  using Row = scaling::GustafsonRow;
  return {"weak_gustafson_analysis", analysis.gustafson,
          Columns<Row>{{"TaskName", &Row::task},
                       {"BaseSize", &Row::base_size},
                       {"ThreadCount", &Row::threads},
                       {"ScaledSize", &Row::scaled_size},
                       {"ParallelMedianMs", &Row::parallel_ms},
                       {"BaseSeqMedianMs", &Row::base_sequential_ms},
                       {"ApproxSpeedupVsBaseSeq", &Row::approximate_speedup},
                       {"ApproxAlphaFromBaseSeq", &Row::approximate_alpha},
                       {"SeqScaledMedianMs", &Row::scaled_sequential_ms},
                       {"GustafsonSpeedupStrict", &Row::strict_speedup},
                       {"AlphaStrict", &Row::strict_alpha},
                       {"IsValid", &Row::valid},
                       {"Machine", &Row::machine},
                       precision<Row>(analysis)}};
}

Table weak_scaling(const Analysis& analysis) {
  using Row = scaling::WeakScalingRow;
  return {"weak_scaling_analysis", analysis.weak_scaling,
          Columns<Row>{{"TaskName", &Row::task},
                       {"Family", &Row::family},
                       {"Workers", &Row::workers},
                       {"ScaledSize", &Row::scaled_size},
                       {"MedianMs", &Row::median_ms},
                       {"Efficiency", &Row::efficiency},
                       {"Machine", &Row::machine},
                       {"BaseSize", &Row::base_size},
                       {"CommMs", &Row::comm_ms},
                       precision<Row>(analysis)}};
}

void add_granularity(std::vector<Table>& all, scaling::Dataset dataset,
                     const std::vector<scaling::GranularityRow>& rows, const Analysis& analysis) {
  using Row = scaling::GranularityRow;
  const Columns<Row> size = scaling::is_weak(dataset.study)
                                ? Columns<Row>{{"BaseSize", &Row::base_size},
                                               {"ThreadCount", &Row::workers},
                                               {"ScaledSize", &Row::size}}
                                : Columns<Row>{{"InputSize", &Row::size}};
  const Columns<Row> first =
      joined<Row>({{Column<Row>("TaskName", &Row::task)},
                   size,
                   {{"Ept", &Row::ept}, {"LogicalThreads", &Row::logical_threads}}});
  const Columns<Row> last{{"IsValid", &Row::valid},
                          {"Family", &Row::family},
                          {"Machine", &Row::machine},
                          precision<Row>(analysis)};
  const Columns<Row> against_baseline{statistic<Row>("MedianMs", &Statistics::median),
                                      {"BaselineEpt", &Row::baseline_ept},
                                      {"BaselineMedianMs", &Row::baseline_ms},
                                      {"SpeedupVsBaseline", &Row::speedup}};
  const std::string name(dataset_name(dataset));
  all.emplace_back(name + "_summary", rows, joined<Row>({first, spread<Row>(), last}));
  all.emplace_back(name + "_scaling_analysis", rows, joined<Row>({first, against_baseline, last}));
}

template <typename Row>
Columns<Row> with_machines(Columns<Row> columns, const Analysis& analysis) {
  columns.emplace_back("Machine", &Row::machine);
  if (analysis.datasets.contains(scaling::gpu_results_dataset) ||
      std::ranges::any_of(analysis.cases, &scaling::SummaryRow::imported)) {
    columns.emplace_back("GpuMachine", [](const Row& row) {
      return row.gpu_machine.empty() ? row.machine : row.gpu_machine;
    });
  }
  columns.push_back(precision<Row>(analysis));
  return columns;
}

Table verdict(const Analysis& analysis) {
  using Row = scaling::VerdictRow;
  const auto winner = [](const Row& row) { return row.winner ? winner_name(*row.winner) : ""; };
  Columns<Row> of_prepare;
  if (std::ranges::any_of(analysis.cases, [](const scaling::SummaryRow& row) {
        return row.phases.prepare_ms.has_value();
      })) {
    of_prepare = {{"CpuPrepareMs", &Row::cpu_prepare_ms},
                  {"GpuPrepareMs", [](const Row& row) { return row.gpu_phases.prepare_ms; }},
                  {"RepaidAfterCalls", &Row::repaid_after}};
  }
  return {"verdict", analysis.verdict.sizes,
          joined<Row>({with_machines<Row>({{"TaskName", &Row::task},
                                           {"InputSize", &Row::size},
                                           {"BestCpuVariant", &Row::cpu_variant},
                                           {"BestCpuMs", &Row::cpu_ms},
                                           {"BestGpuVariant", &Row::gpu_variant},
                                           {"BestGpuMs", &Row::gpu_ms},
                                           {"Speedup", &Row::speedup},
                                           {"SpeedupLow", &Row::speedup_low},
                                           {"SpeedupHigh", &Row::speedup_high},
                                           {"Winner", winner},
                                           {"OverheadPercent", &Row::overhead_percent},
                                           {"BreakEvenReuse", &Row::break_even_reuse}},
                                          analysis),
                       of_prepare})};
}

Table crossover(const Analysis& analysis) {
  using Row = scaling::CrossoverRow;
  return {"crossover_analysis", analysis.verdict.crossovers,
          with_machines<Row>({{"TaskName", &Row::task},
                              {"Baseline", &Row::baseline},
                              {"GpuVariant", &Row::gpu_variant},
                              {"LastCpuWinSize", &Row::last_cpu_win_size},
                              {"CrossoverSize", &Row::crossover_size},
                              {"MaxSpeedup", &Row::max_speedup},
                              {"MaxSpeedupSize", &Row::max_speedup_size}},
                             analysis)};
}

Table ceilings(const Analysis& analysis) {
  using Row = scaling::CeilingRow;
  return {"ceilings", analysis.ceilings,
          Columns<Row>{{"TaskName", &Row::task},
                       {"InputSize", &Row::size},
                       {"BestCpuVariant", &Row::cpu_variant},
                       {"BestCpuMs", &Row::cpu_ms},
                       {"Card", &Row::card},
                       {"LeastMs", [](const Row& row) { return row.least.ms; }},
                       {"MaxSpeedup", &Row::max_speedup},
                       {"BoundBy", [](const Row& row) { return name_of(row.least.bound); }},
                       {"ResidentLeastMs", [](const Row& row) { return row.least.resident_ms; }},
                       {"ResidentMaxSpeedup", &Row::resident_max_speedup},
                       {"Machine", &Row::machine}}};
}

Table estimates(const Analysis& analysis) {
  using Row = scaling::EstimateRow;
  using scaling::Range;
  std::vector<Row> rows = analysis.estimates;
  std::erase_if(rows, [](const Row& row) { return row.estimate() == nullptr; });
  const auto ms = [](double Range::* end) {
    return [end](const Row& row) { return row.estimate()->travelling.ms.*end; };
  };
  const auto speedup = [](double Range::* end) {
    return
        [end](const Row& row) { return row.estimate()->travelling.speedup_over(row.cpu_ms).*end; };
  };
  const auto whole = [](double count) { return fmt::format("{:.0f}", count); };
  return {
      "estimates", std::move(rows),
      Columns<Row>{
          {"TaskName", &Row::task},
          {"InputSize", &Row::size},
          {"Machine", &Row::machine},
          {"Card", &Row::card},
          {"BestCpuMs", &Row::cpu_ms},
          {"LikelyMs", ms(&Range::likely)},
          {"LowMs", ms(&Range::low)},
          {"HighMs", ms(&Range::high)},
          {"Speedup", speedup(&Range::likely)},
          {"SpeedupLow", speedup(&Range::low)},
          {"SpeedupHigh", speedup(&Range::high)},
          {"ResidentLikelyMs", [](const Row& row) { return row.estimate()->resident.ms.likely; }},
          {"BoundBy", [](const Row& row) { return name_of(row.estimate()->travelling.bound); }},
          {"Basis", [](const Row& row) { return name_of(row.problem.counts.value().basis); }},
          {"Operations",
           [=](const Row& row) { return whole(row.problem.counts.value().operations); }},
          {"TrafficBytes", [=](const Row& row) { return whole(row.estimate()->traffic_bytes); }}}};
}

/// The columns that `Fields` declares for a record's file.
template <typename Row, typename Fields>
Columns<Row> columns_of() {
  Columns<Row> columns;
  const Row any{};
  Fields{}(any, [&](std::string_view column, auto&&...) {
    columns.emplace_back(std::string(column), [column](const Row& row) {
      Cell cell;
      Fields{}(row, [&](const char* field, const auto&... member) {
        cell = field == column ? field_cell(member...) : cell;
      });
      return cell;
    });
  });
  return columns;
}

/// A file that --what-if reads.
Table measured_cards(const Analysis& analysis) {
  auto columns = columns_of<scaling::MeasuredCard, CardFields>();
  columns.emplace_back("Machine", &scaling::MeasuredCard::machine);
  return {"card", analysis.measured_cards, std::move(columns)};
}

Table limit_shares(const Analysis& analysis) {
  using Row = scaling::LimitShareRow;
  return {"limits_analysis", analysis.limit_shares,
          Columns<Row>{{"TaskName", &Row::task},
                       {"Variant", &Row::variant},
                       {"InputSize", &Row::size},
                       {"Throughput", &Row::throughput},
                       {"ThroughputUnit", &Row::unit},
                       {"Quantity", &Row::quantity},
                       {"Limit", &Row::limit},
                       {"PercentOfLimit", &Row::percent},
                       {"Machine", &Row::machine},
                       precision<Row>(analysis)}};
}

/// A row for each device of each batch.
Table batch_summary(const Analysis& analysis) {
  struct Row : scaling::BatchRow {
    scaling::BatchDeviceShare share;
  };
  std::vector<Row> rows;
  for (const scaling::BatchRow& batch : analysis.batches) {
    for (const scaling::BatchDeviceShare& share : batch.devices) {
      rows.push_back({batch, share});
    }
    if (batch.devices.empty()) {
      rows.push_back({batch, {}});
    }
  }
  return {"batch_summary", std::move(rows),
          Columns<Row>{
              {"Variant", &Row::variant},
              {"Policy", &Row::policy},
              {"JobsPerGpu", &Row::jobs_per_gpu},
              {"Jobs", &Row::jobs},
              {"Completed", &Row::completed},
              {"ElapsedMs", &Row::elapsed_ms},
              {"JobsPerSecond", &Row::jobs_per_second},
              {"MedianLatencyMs", &Row::median_latency_ms},
              {"P99LatencyMs", &Row::p99_latency_ms},
              {"DeviceIndex", [](const Row& row) { return row.share.index; }},
              {"Device", [](const Row& row) { return row.share.device; }},
              {"DeviceJobs", [](const Row& row) { return row.share.jobs; }},
              {"SharePercent", [](const Row& row) { return row.share.percent; }},
              {"PeakReservedBytes", [](const Row& row) { return row.share.peak_reserved_bytes; }},
              {"IsValid", &Row::valid},
              {"RunId", &Row::run_id},
              {"Machine", &Row::machine}}};
}

}  // namespace

std::string_view winner_name(scaling::Winner winner) {
  if (winner == scaling::Winner::Tie) {
    return "tie";
  }
  return winner == scaling::Winner::Gpu ? "gpu" : "cpu";
}

std::vector<Table> tables(const Analysis& analysis) {
  const auto has = [&analysis](scaling::Dataset dataset) {
    return analysis.datasets.contains(dataset);
  };
  std::vector<Table> all;
  if (has(Study::Strong) || has(scaling::gpu_results_dataset) || has(scaling::search_dataset)) {
    all.insert(all.end(), {verdict(analysis), crossover(analysis)});
    if (!analysis.what_if.cards.empty()) {
      all.insert(all.end(), {ceilings(analysis), estimates(analysis)});
    }
  }
  if (has(Study::Strong) || has(scaling::gpu_results_dataset)) {
    all.insert(all.end(), {summary("summary", analysis.summary, analysis), parallel1(analysis),
                           amdahl(analysis), strong_scaling(analysis)});
  }
  if (has(Study::Strong) && has(Study::Limits)) {
    all.push_back(limit_shares(analysis));
  }
  if (!analysis.measured_cards.empty()) {
    all.push_back(measured_cards(analysis));
  }
  if (has(scaling::search_dataset)) {
    all.push_back(summary("crossover_summary", analysis.crossover_summary, analysis));
  }
  if (has(Study::Weak)) {
    all.insert(all.end(), {weak_summary(analysis), gustafson(analysis), weak_scaling(analysis)});
  }
  for (const auto& [dataset, rows] : analysis.granularity) {
    add_granularity(all, dataset, rows, analysis);
  }
  if (has(Study::Batch)) {
    all.push_back(batch_summary(analysis));
  }
  return all;
}

Table skips_table(const std::vector<scaling::Skip>& skips) {
  return {"skipped", skips, columns_of<scaling::Skip, SkipFields>()};
}

}  // namespace gpubench::reporting
