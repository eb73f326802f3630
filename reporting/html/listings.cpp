#include "reporting/html/listings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "reporting/prose/run_conditions.hpp"
#include "reporting/prose/warnings.hpp"

namespace gpubench::reporting {
namespace {

using scaling::LimitShareRow;
using scaling::RunRecord;
using scaling::VerdictRow;

constexpr std::size_t most_listed = 200;
constexpr std::size_t longest_entry = 600;

// How a side's time compares with the lowest among the machines.
GridCell slowdown_cell(const Rows<VerdictRow>& rows, const VerdictRow& row,
                       std::optional<double> VerdictRow::* time) {
  if (!(row.*time)) {
    return name_cell("");
  }
  const double best =
      *(highest(where(rows, time), [time](const auto& other) { return -*(other.*time); }).*time);
  GridCell cell = number_cell(*(row.*time) / best, ratio_text);
  cell.emphasis = *(row.*time) == best ? Emphasis::best : Emphasis::none;
  return cell;
}

std::string trouble_title(Trouble trouble) {
  if (trouble == Trouble::noisy) {
    return fmt::format("Noisy cases: runs vary by over {}%", noisy_cv_percent);
  }
  return trouble == Trouble::invalid ? "Invalid cases: the result was wrong"
                                     : "Throttled cases: the card slowed down";
}

std::string joined(std::vector<std::string> parts, std::string_view separator) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string comma_list(std::vector<std::string> parts) { return joined(std::move(parts), ", "); }

std::string labelled_bytes(std::string_view label, std::uint64_t bytes) {
  return bytes == 0 ? "" : fmt::format("{}{}", label, bytes_text(bytes));
}

Facts facts_of(const RunRecord& run) {
  const scaling::MachineRecord& machine = run.machine;
  const scaling::CpuRecord& cpu = machine.cpu;
  Facts facts{name_text(machine.name),
              {{"CPU", cpu.model},
               {"Cores", fmt::format("{}; {} usable", core_count_text(cpu),
                                     counted(cpu.usable_cpus, "CPU"))},
               {"Caches", comma_list({labelled_bytes("L1d ", cpu.l1d_bytes),
                                      labelled_bytes("L2 ", cpu.l2_bytes),
                                      labelled_bytes("L3 ", cpu.l3_bytes)})},
               {"Memory", labelled_bytes("", machine.memory_bytes)}}};
  for (const scaling::DeviceRecord* device : thinned(all_of(machine.devices), most_listed)) {
    facts.values.emplace_back(
        fmt::format("Device {}", device->index),
        comma_list({device->name, device->runtime, labelled_bytes("", device->memory_bytes),
                    device->driver.empty() ? "" : "driver " + device->driver}));
  }
  std::vector<std::string> environment;
  environment.reserve(run.environment.size());
  for (const auto& [name, value] : run.environment) {
    environment.push_back(fmt::format("{}={}", name, value));
  }
  const scaling::BuildRecord& build = run.build;
  facts.values.insert(facts.values.end(),
                      {{"System", comma_list({machine.os, machine.kernel})},
                       {"Governor", machine.governor},
                       {"gpubench", comma_list({build.version, build.commit, build.build_type})},
                       {"Compiler", comma_list({build.compiler, build.flags})},
                       {"Back ends", comma_list(build.back_ends)},
                       {"BLAS", comma_list({build.blas_library, build.blas_kernel})},
                       {"Environment", joined(environment, " ")}});
  std::erase_if(facts.values, [](const auto& fact) { return fact.second.empty(); });
  for (auto& fact : facts.values) {
    fact.second = shortened(fact.second, longest_entry);
  }
  return facts;
}

}  // namespace

Grid machines_grid(const Rows<VerdictRow>& task, const scaling::Analysis& analysis) {
  const std::vector<Rows<VerdictRow>> sizes = group_by(task, &VerdictRow::size);
  Rows<VerdictRow> rows = highest(
      all_of(sizes), [](const Rows<VerdictRow>& at) { return std::pair(at.size(), at[0]->size); });
  std::stable_sort(rows.begin(), rows.end(), [](const VerdictRow* a, const VerdictRow* b) {
    return std::pair(!a->cpu_ms, a->cpu_ms) < std::pair(!b->cpu_ms, b->cpu_ms);
  });
  Grid grid{.title = fmt::format("{} at size {}", task_title(analysis, rows[0]->task),
                                 size_text(rows[0]->size)),
            .columns = {{"Machine", Align::left},
                        {"Best CPU", Align::left},
                        {"CPU time"},
                        {"Over the fastest CPU"},
                        {"Best GPU", Align::left},
                        {"GPU time"},
                        {"Over the fastest GPU"}}};
  for (const VerdictRow* row : thinned(rows, most_listed)) {
    grid.rows.push_back(
        {name_cell(row->machine), name_cell(row->cpu_variant), number_cell(row->cpu_ms, time_text),
         slowdown_cell(rows, *row, &VerdictRow::cpu_ms), name_cell(row->gpu_variant),
         number_cell(row->gpu_ms, time_text), slowdown_cell(rows, *row, &VerdictRow::gpu_ms)});
  }
  if (rows.size() > most_listed) {
    grid.notes.push_back(fmt::format("Showing {} of {}; verdict.csv has all.", most_listed,
                                     counted(rows.size(), "machine")));
  }
  grid.drop_empty_columns();
  return grid;
}

Grid limit_shares_grid(const scaling::Analysis& analysis) {
  Grid grid{.title = "The best of each family against its limit, at its largest size",
            .columns = {{"Task", Align::left},
                        {"Variant", Align::left},
                        {"Size"},
                        {"Reached"},
                        {"Limit"},
                        {"Unit", Align::left},
                        {"Share"}},
            .notes = {"Data that fits in a cache can pass the limit of memory."}};
  for (const auto& task : by_task(analysis, all_of(analysis.limit_shares))) {
    for (const Rows<LimitShareRow>& family : group_by(task.rows, &LimitShareRow::family)) {
      const LimitShareRow& best = highest(
          family, [](const LimitShareRow& row) { return std::pair(row.size, row.percent); });
      grid.rows.push_back({{task.title},
                           name_cell(best.variant),
                           size_cell(best.size),
                           number_cell(best.throughput, number_text),
                           number_cell(best.limit, number_text),
                           name_cell(best.unit),
                           number_cell(best.percent, percent_text)});
    }
  }
  grid.keep_rows(most_table_rows, "limits_analysis.csv");
  return grid;
}

std::vector<Grid> suspect_grids(const scaling::Analysis& analysis) {
  const std::vector<SuspectCase> suspects = suspect_cases(analysis);
  std::vector<Grid> grids;
  for (const Rows<SuspectCase>& cases : group_by(all_of(suspects), &SuspectCase::trouble)) {
    Grid& grid = grids.emplace_back(Grid{.title = trouble_title(cases[0]->trouble),
                                         .columns = {{"Task", Align::left},
                                                     {"Variant", Align::left},
                                                     {"Size"},
                                                     {"Median"},
                                                     {"Variation"},
                                                     {"Runs"},
                                                     {"Study", Align::left},
                                                     {"Machine", Align::left}}});
    for (std::size_t i = 0; i < std::min(cases.size(), most_table_rows); ++i) {
      const SuspectCase& one = *cases[i];
      grid.rows.push_back({name_cell(one.task), name_cell(one.variant), size_cell(one.size),
                           time_cell(one.time.median, one.trouble != Trouble::invalid),
                           number_cell(one.time.cv_percent, percent_text),
                           count_cell(one.time.runs), name_cell(study_title(one.study)),
                           name_cell(one.machine)});
    }
    if (cases.size() > most_table_rows) {
      grid.notes.push_back(fmt::format("Showing {} of {}.", whole_text(most_table_rows),
                                       counted(cases.size(), "case")));
    }
  }
  return grids;
}

std::vector<Facts> machine_facts(const scaling::Results& results) {
  const auto machines = group_by(all_of(results.runs), [](const RunRecord& run) {
    return std::string_view(run.machine.name);
  });
  std::vector<Facts> all;
  for (std::size_t i = 0; i < std::min(machines.size(), most_tasks_shown); ++i) {
    all.push_back(facts_of(*machines[i].back()));
  }
  return all;
}

Grid runs_grid(const scaling::Results& results) {
  Grid grid{.title = "Runs, the latest first",
            .columns = {{"Started", Align::left},
                        {"Machine", Align::left},
                        {"Study", Align::left},
                        {"State", Align::left},
                        {"Command", Align::left}}};
  for (const RunRecord* run : all_of(results.runs)) {
    grid.rows.push_back({name_cell(run->time),
                         name_cell(run->machine.name),
                         name_cell(study_title(run->dataset())),
                         {run->finished ? "finished" : "unfinished"},
                         {shortened(joined(run->command_line, " "), longest_entry)}});
  }
  std::reverse(grid.rows.begin(), grid.rows.end());
  grid.keep_rows(most_listed, "run.json");
  return grid;
}

std::vector<std::string> all_notes(const scaling::Results& results,
                                   const scaling::Analysis& analysis) {
  std::vector<std::string> notes;
  std::set<std::string_view> seen;
  const auto add = [&](const std::vector<std::string>& more) {
    for (const std::string& note : more) {
      if (notes.size() < most_listed && seen.insert(note).second) {
        notes.push_back("Note: " + shortened(note, longest_entry));
      }
    }
  };
  add(results.notes);
  add(analysis.notes());
  for (const RunRecord& run : results.runs) {
    add(run.notes);
  }
  return notes;
}

}  // namespace gpubench::reporting
