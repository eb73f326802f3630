// What only the report has room for: suspect cases, the derived files, and the machines and runs.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "reporting/content/draft.hpp"
#include "reporting/content/hardware.hpp"
#include "reporting/tables/derived_tables.hpp"

namespace gpubench::reporting {
namespace {

using scaling::RunRecord;
using scaling::SuspectCase;
using scaling::Trouble;

constexpr std::size_t most_listed = 200;
constexpr std::size_t longest_entry = 600;
constexpr std::size_t longest_cell = 300;

/// The first rows of a file's table, under the file's column names.
TableBlock first_rows(const Table& table, std::string title) {
  const auto whole = std::make_shared<const Table>(table);
  Columns<std::size_t> columns;
  for (const std::string& name : table.columns()) {
    columns.emplace_back(
        name,
        [whole, column = columns.size(), is_validity = name == "IsValid"](std::size_t row) -> Cell {
          const Cell cell = whole->cell(row, column);
          if (const auto* text = std::get_if<std::string>(&cell)) {
            return shortened(*text, longest_cell);
          }
          return is_validity && cell == Cell(false) ? text_cell(cell_text(cell), Emphasis::bad)
                                                    : cell;
        });
  }
  TableBlock block{
      {std::move(title), indices(0, std::min(table.size(), most_table_rows)), std::move(columns)}};
  if (table.size() > most_table_rows) {
    block.notes = {fmt::format("Showing {} of {}; {}.csv has all.", whole_text(most_table_rows),
                               counted(table.size(), "row"), table.name())};
  }
  return block;
}

std::string trouble_title(Trouble trouble) {
  if (trouble == Trouble::Noisy) {
    return fmt::format("Noisy cases: runs vary by over {}%", scaling::noisy_cv_percent);
  }
  return trouble == Trouble::Invalid ? "Invalid cases: the result was wrong"
                                     : "Throttled cases: the card slowed down";
}

TableBlock suspects_table(const Rows<SuspectCase>& cases) {
  using Case = SuspectCase;
  return tabulate(
      trouble_title(cases[0]->trouble), cases,
      {{"Task", [](const Case& one) { return one.key.task; }},
       {"Variant", [](const Case& one) { return one.key.variant; }},
       {"Size", [](const Case& one) { return size_cell(one.key.size); }},
       {"Median",
        [](const Case& one) {
          return time_cell(one.time.median, one.trouble != Trouble::Invalid);
        }},
       {"Variation", as(percent_text, [](const Case& one) { return one.time.cv_percent; })},
       {"Runs", [](const Case& one) { return one.time.runs; }},
       {"Study", [](const Case& one) { return study_title(one.dataset); }},
       {"Machine", &Case::machine}});
}

std::string labelled_bytes(std::string_view label, std::uint64_t bytes) {
  return bytes == 0 ? "" : fmt::format("{}{}", label, bytes_text(bytes));
}

FactsBlock machine_facts(const RunRecord& run) {
  const scaling::MachineRecord& machine = run.machine;
  const scaling::CpuRecord& cpu = machine.cpu;
  FactsBlock facts{name_text(machine.name),
                   {{"CPU", cpu.model},
                    {"Cores", fmt::format("{}; {} usable", core_count_text(cpu),
                                          counted(cpu.usable_cpus, "CPU"))},
                    {"Caches", known_parts({labelled_bytes("L1d ", cpu.l1d_bytes),
                                            labelled_bytes("L2 ", cpu.l2_bytes),
                                            labelled_bytes("L3 ", cpu.l3_bytes)})},
                    {"Memory", labelled_bytes("", machine.memory_bytes)}}};
  for (const scaling::DeviceRecord* device : thinned(all_of(machine.devices), most_listed)) {
    facts.values.emplace_back(
        fmt::format("Device {}", device->index),
        known_parts({device->name, device->runtime, labelled_bytes("", device->memory_bytes),
                     device->driver.empty() ? "" : "driver " + device->driver}));
  }
  std::vector<std::string> environment;
  environment.reserve(run.environment.size());
  for (const auto& [name, value] : run.environment) {
    environment.push_back(fmt::format("{}={}", name, value));
  }
  const scaling::BuildRecord& build = run.build;
  facts.values.insert(facts.values.end(),
                      {{"System", known_parts({machine.os, machine.kernel})},
                       {"Governor", machine.governor},
                       {"gpubench", known_parts({build.version, build.commit, build.build_type})},
                       {"Compiler", known_parts({build.compiler, build.flags})},
                       {"Back ends", known_parts(build.back_ends)},
                       {"BLAS", known_parts({build.blas_library, build.blas_kernel})},
                       {"Environment", known_parts(environment, " ")}});
  std::erase_if(facts.values, [](const auto& fact) { return fact.second.empty(); });
  for (auto& fact : facts.values) {
    fact.second = shortened(fact.second, longest_entry);
  }
  return facts;
}

TableBlock runs_table(const std::vector<RunRecord>& runs) {
  Rows<RunRecord> latest = all_of(runs);
  std::ranges::reverse(latest);
  latest.resize(std::min(latest.size(), most_listed));
  return tabulate(
      "Runs, the latest first", latest,
      {{"Started", &RunRecord::time},
       {"Machine", [](const RunRecord& run) { return run.machine.name; }},
       {"Study", [](const RunRecord& run) { return study_title(run.dataset()); }},
       {"State",
        [](const RunRecord& run) { return std::string(run.finished ? "finished" : "unfinished"); }},
       {"Command",
        [](const RunRecord& run) {
          return text_cell(shortened(known_parts(run.command_line, " "), longest_entry));
        }}},
      {latest.size() < runs.size() ? "run.json has the earlier ones." : ""});
}

/// What the runs noted as they went, each once.
ListBlock run_notes(const std::vector<RunRecord>& runs) {
  ListBlock list;
  std::set<std::string_view> seen;
  for (const RunRecord& run : runs) {
    for (const std::string& note : run.notes) {
      if (list.lines.size() < most_listed && seen.insert(note).second) {
        list.lines.push_back("Note: " + shortened(note, longest_entry));
      }
    }
  }
  return list;
}

}  // namespace

void add_appendix(Draft& draft) {
  const scaling::Results& results = draft.results;
  draft.begin_section("Cases to check");
  const std::vector<SuspectCase> suspects = scaling::suspect_cases(draft.analysis);
  for (const Rows<SuspectCase>& cases : group_by(all_of(suspects), &SuspectCase::trouble)) {
    draft.add(suspects_table(cases), Detail::appendix);
  }
  draft.add(first_rows(skips_table(results.skips), "Skipped cases"), Detail::appendix);

  draft.begin_section("Tables", "The derived files, rounded. A column's heading sorts by it.");
  for (const Table& table : tables(draft.analysis)) {
    draft.add(first_rows(table, table.name() + ".csv"), Detail::appendix);
  }

  draft.begin_section("Machine");
  std::vector<Block>& blocks = draft.document.sections.back().blocks;
  for (const Rows<RunRecord>& runs : group_by(all_of(results.runs), [](const RunRecord& run) {
         return std::string_view(run.machine.name);
       })) {
    if (blocks.size() < most_tasks_shown) {
      blocks.push_back({machine_facts(*runs.back()), Detail::appendix});
    }
  }
  draft.add(runs_table(results.runs), Detail::appendix);
  if (ListBlock notes = run_notes(results.runs); !notes.lines.empty()) {
    blocks.push_back({std::move(notes), Detail::appendix});
  }
}

}  // namespace gpubench::reporting
