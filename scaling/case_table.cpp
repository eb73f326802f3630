#include "scaling/case_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "scaling/summary.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::scaling {
namespace {

using Reason = ExcludedRows::Reason;
using Text = std::string_view;

/// The sweep's cases, joined by those of other origins that are of the same problem.
class JoinedCases {
 public:
  JoinedCases(const Results& results, std::vector<ExcludedRows>& excluded)
      : results_(&results), excluded_(&excluded) {
    for (const RunRecord& run : results.runs) {
      runs_[run.id] = &run;
    }
    for (const CaseSamples& swept : results.cases_of(Study::Strong)) {
      if (is_left_out(swept)) {
        continue;
      }
      places_.try_emplace({swept.machine, swept.task, swept.variant, swept.size}, cases_.size());
      devices_[{swept.machine, swept.variant}] = swept.device;
      codes_[{swept.machine, swept.task}] = code_of(swept);
      cases_.push_back(swept);
    }
  }

  void add(Origin origin) {
    const std::span<const CaseSamples> more = results_->cases_of({Study::Strong, origin});
    exclude_other_problems(origin);
    if (origin == Origin::Search) {
      std::ranges::for_each(more, [this](const CaseSamples& found) { check_against_sweep(found); });
    }
    for (const CaseSamples& found : more) {
      if (is_excluded(found) || is_left_out(found)) {
        continue;
      }
      if (CaseSamples* swept = origin == Origin::Search ? swept_case(found) : nullptr) {
        swept->add(found);
      } else {
        cases_.push_back(found);
        cases_.back().origin = origin == Origin::Search ? Origin::Sweep : origin;
      }
    }
  }

  [[nodiscard]] std::vector<SummaryRow> summary() {
    if (!on_neither_side_.empty()) {
      excluded_->push_back({Reason::OnNeitherSide, Origin::Sweep, "", "",
                            fmt::to_string(fmt::join(on_neither_side_, ", "))});
    }
    sort_cases(cases_);  // A search's cases count as the sweep's here, so that sizes interleave.
    std::vector<SummaryRow> rows =
        summarise_cases(cases_, results_->of(Study::Strong).tasks, results_->runs);
    for (SummaryRow& row : rows) {
      if (row.origin == Origin::Sweep &&
          !places_.contains({row.machine, row.task, row.variant, row.size})) {
        row.origin = Origin::Search;
      }
    }
    return rows;
  }

 private:
  bool is_left_out(const CaseSamples& measured) {
    constexpr std::size_t most_named = 20;
    if (measured.is_left_out && on_neither_side_.size() < most_named) {
      on_neither_side_.insert(measured.variant);
    }
    return measured.is_left_out;
  }

  [[nodiscard]] Text code_of(const CaseSamples& measured) const {
    const auto run = runs_.find(measured.run_id);
    return run == runs_.end() ? Text() : run->second->fingerprint_of(measured.task);
  }

  [[nodiscard]] CaseSamples* swept_case(const CaseSamples& found) {
    const auto place = places_.find({found.machine, found.task, found.variant, found.size});
    return place == places_.end() ? nullptr : &cases_[place->second];
  }

  [[nodiscard]] bool is_excluded(const CaseSamples& found) const {
    return left_out_.contains({found.origin, found.task, ""}) ||
           left_out_.contains({found.origin, found.task, found.machine});
  }

  void exclude(ExcludedRows rows) {
    if (left_out_.insert({rows.origin, rows.task, rows.machine}).second) {
      excluded_->push_back(std::move(rows));
    }
  }

  void exclude_other_problems(Origin origin) {
    const SettingsByTask& swept = results_->settings_of(Study::Strong);
    for (const auto& [task, settings] : results_->settings_of({Study::Strong, origin})) {
      const auto own = swept.find(task);
      if (auto difference =
              own == swept.end() ? std::nullopt : settings_difference(settings, own->second)) {
        exclude({Reason::OtherProblem, origin, task, "", std::move(*difference)});
      }
    }
  }

  void check_against_sweep(const CaseSamples& found) {
    const auto exclude_for = [&](Reason reason, std::string difference) {
      if (!is_excluded(found)) {
        exclude({reason, found.origin, found.task, found.machine, std::move(difference)});
      }
    };
    const auto device = devices_.find({found.machine, found.variant});
    if (device != devices_.end() && device->second != found.device &&
        device->second != unknown_cpu && found.device != unknown_cpu) {
      exclude_for(Reason::OtherDevice,
                  fmt::format("{} on {}, against {}", found.variant, found.device, device->second));
    }
    const auto code = codes_.find({found.machine, found.task});
    if (code != codes_.end() && !code->second.empty() && !code_of(found).empty() &&
        code->second != code_of(found)) {
      exclude_for(Reason::OtherCode, "");
    }
    if (const CaseSamples* swept = swept_case(found); swept != nullptr) {
      if (auto difference = input_difference(found.problem, swept->problem)) {
        exclude_for(Reason::OtherInput, fmt::format("{} at size {}", *difference, found.size));
      }
    }
  }

  const Results* results_;
  std::vector<ExcludedRows>* excluded_;
  std::vector<CaseSamples> cases_;
  std::set<Text> on_neither_side_;
  std::map<Text, const RunRecord*> runs_;
  /// Of the sweep's cases, by machine, task, variant and size.
  std::map<std::tuple<Text, Text, Text, std::int64_t>, std::size_t> places_;
  std::map<std::pair<Text, Text>, Text> devices_;                    ///< By machine and variant.
  std::map<std::pair<Text, Text>, Text> codes_;                      ///< By machine and task.
  std::set<std::tuple<Origin, std::string, std::string>> left_out_;  ///< With task and machine.
};

/// What one task's cases of a known side say about those of an unknown one.
class KnownSides {
 public:
  void add(const SummaryRow& row) {
    if (!row.side_known) {
      unknown_.push_back(&row);
    } else if (row.valid) {
      double& best = (row.device_type == DeviceType::Cpu
                          ? cpu_ms_.try_emplace({row.machine, row.size}, INFINITY).first->second
                          : gpu_ms_.try_emplace(row.size, INFINITY).first->second);
      best = std::min(best, row.time.median);
    }
  }

  /// All of the unknown variants, if one of them would be the best of either side; else none.
  [[nodiscard]] std::vector<std::string> variants_of_unknown_side() const {
    std::set<std::string> names;
    bool matters = false;
    for (const SummaryRow* row : unknown_) {
      const auto cpu = cpu_ms_.find({row->machine, row->size});
      const auto gpu = gpu_ms_.find(row->size);
      const bool is_behind =
          cpu != cpu_ms_.end() && row->time.median > cpu->second &&
          (gpu_ms_.empty() || (gpu != gpu_ms_.end() && row->time.median > gpu->second));
      matters = matters || (row->valid && !is_behind);
      names.insert(row->variant);
    }
    return matters ? std::vector(names.begin(), names.end()) : std::vector<std::string>();
  }

 private:
  std::vector<const SummaryRow*> unknown_;
  std::map<std::pair<Text, std::int64_t>, double> cpu_ms_;  ///< By machine and size.
  std::map<std::int64_t, double> gpu_ms_;                   ///< By size, on any machine.
};

void withhold_tasks_of_unknown_sides(CaseTable& table) {
  if (std::ranges::all_of(table.rows, &SummaryRow::side_known)) {
    return;
  }
  std::map<std::string, KnownSides> tasks;
  for (const SummaryRow& row : table.rows) {
    tasks[row.task].add(row);
  }
  std::set<Text> withheld;
  for (const auto& [task, sides] : tasks) {
    if (std::vector<std::string> variants = sides.variants_of_unknown_side(); !variants.empty()) {
      table.withheld.push_back({task, std::move(variants)});
      withheld.insert(task);
    }
  }
  std::erase_if(table.rows, [&](const SummaryRow& row) { return withheld.contains(row.task); });
}

/// A machine that brings only someone's GPU timings of a task is set against each machine that has
/// the CPU's.
void pair_gpu_only_machines(CaseTable& table) {
  const auto is_cpu = [](const SummaryRow& row) { return competes(row, DeviceType::Cpu); };
  const auto is_foreign_gpu = [](const SummaryRow& row) {
    return row.foreign && row.device_type == DeviceType::Gpu && !row.imported;
  };
  struct Machines {
    std::size_t with_cpu = 0;
    std::vector<Rows> gpu_only;
  };
  std::map<Text, Machines> tasks;
  for (const Rows rows : by_task(table.rows)) {
    Machines& machines = tasks[rows.front().task];
    if (std::ranges::any_of(rows, is_cpu)) {
      ++machines.with_cpu;
    } else if (std::ranges::all_of(rows, is_foreign_gpu)) {
      machines.gpu_only.push_back(rows);
    }
  }
  for (const auto& [task, machines] : tasks) {
    if (machines.with_cpu * machines.gpu_only.size() > most_machine_pairs) {
      table.excluded.push_back({Reason::TooManyPairs, Origin::Sweep, std::string(task), "",
                                fmt::format("{} with the CPU's rows, and {} with only a GPU's",
                                            machines.with_cpu, machines.gpu_only.size())});
    } else if (machines.with_cpu > 0) {
      for (const Rows rows : machines.gpu_only) {
        for (const SummaryRow& row : rows) {
          table.rows[&row - table.rows.data()].imported = true;
        }
      }
    }
  }
}

}  // namespace

CaseTable table_of_cases(const Results& results) {
  CaseTable table;
  JoinedCases joined(results, table.excluded);
  joined.add(Origin::Search);
  joined.add(Origin::GpuResults);
  table.rows = joined.summary();
  withhold_tasks_of_unknown_sides(table);
  pair_gpu_only_machines(table);
  return table;
}

}  // namespace gpubench::scaling
