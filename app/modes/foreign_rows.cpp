#include "app/modes/foreign_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/model/values.hpp"
#include "app/record/shell_words.hpp"
#include "reporting/import/gpu_rows.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/known_tasks.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

namespace fs = std::filesystem;

/// "MatrixMultiply" for "matmul", or the name itself.
std::string task_spelled(const std::string& name, const std::vector<Workload>& workloads) {
  for (const Workload& workload : workloads) {
    if (std::ranges::count(workload.tokens, normalise_token(name), normalise_token) > 0) {
      return workload.name();
    }
  }
  return name;
}

/// The one of `tasks` that `name` means, or the name itself.
std::string task_among(const std::set<std::string>& tasks, const std::string& name,
                       const std::vector<Workload>& workloads) {
  if (tasks.contains(name)) {
    return name;
  }
  const std::string spelled = task_spelled(name, workloads);
  const auto found = std::ranges::find_if(tasks, [&](const std::string& task) {
    return task == spelled || reporting::equal_ignoring_case(task, name);
  });
  return found == tasks.end() ? name : *found;
}

/// Importing replaces the folder's files, and must never change its inputs.
void require_outside_results(const fs::path& file, const fs::path& folder) {
  std::error_code absent;
  const fs::path real = fs::weakly_canonical(file, absent);
  if (reporting::is_results_file_name(real.filename().string()) &&
      fs::equivalent(real.parent_path(), folder, absent)) {
    throw UsageError(fmt::format(
        "--import: {} is a file of the results folder, and would be replaced; use --recalc, or "
        "another --results-dir",
        file.string()));
  }
}

/// The command that was given, with the question's flags in place of its own.
std::string command_for(const reporting::Question& question, const Options& options,
                        const Console& console) {
  std::vector<std::string> words = console.launcher().program;
  std::ranges::move(
      flags_without(options.arguments, {"--cpu-variants", "--gpu-variants", "--columns"}),
      std::back_inserter(words));
  words.insert(words.end(), question.flags.begin(), question.flags.end());
  return reporting::printable(shell_words(words));
}

template <typename Read>
auto asking(const Program& program, const Options& options, const Read& read) {
  try {
    return read();
  } catch (const reporting::NeedsAnswer& open) {
    const Console& console = *program.console;
    throw UsageError(open.what(),
                     fmt::format("{}  {}\n", open.question().text(console.err().style.width),
                                 command_for(open.question(), options, console)));
  }
}

}  // namespace

std::vector<reporting::Source> imported_timings(const Program& program, const Options& options) {
  for (const fs::path& file : options.saved.inputs) {
    require_outside_results(file, options.destination.folder);
  }
  reporting::ImportRequest request = options.import;
  request.machine = options.destination.machine;
  if (request.task) {
    request.task = task_spelled(*request.task, program.workloads);
  }
  return asking(program, options,
                [&] { return reporting::read_timings(options.saved.inputs, request); });
}

reporting::Timings gpu_rows_for(const Program& program, const Options& options,
                                const std::set<std::string>& tasks, std::string_view others) {
  reporting::ImportRequest request = options.import;
  if (tasks.size() == 1) {
    request.default_task = *tasks.begin();
  }
  reporting::Timings rows = asking(program, options, [&] {
    return reporting::read_gpu_rows(options.study.gpu_results, request);
  });
  std::set<std::string> left_out;
  for (scaling::Sample& row : rows.samples) {
    const std::string task = task_among(tasks, row.task, program.workloads);
    if (task != row.task) {
      rows.settings.try_emplace(task, reporting::assumed_settings(task));
      row.task = task;
    }
    if (!tasks.contains(task)) {
      left_out.insert(task);
    }
  }
  std::erase_if(rows.samples,
                [&](const scaling::Sample& row) { return !tasks.contains(row.task); });
  for (scaling::Skip& skip : rows.skips) {
    skip.task = task_among(tasks, skip.task, program.workloads);
  }
  std::erase_if(rows.skips, [&](const scaling::Skip& skip) { return !tasks.contains(skip.task); });
  if (rows.samples.empty()) {
    throw UsageError(
        fmt::format("--gpu-results: its GPU rows are of {}, which {}; it has {}, and --task names "
                    "the task of a file that states none",
                    fmt::join(left_out, ", "), others, fmt::join(tasks, ", ")));
  }
  program.console->notes(rows.notes);
  if (!left_out.empty()) {
    program.console->note(
        fmt::format("left out the GPU rows of {}, which {}", fmt::join(left_out, ", "), others));
  }
  return rows;
}

}  // namespace gpubench::app
