// The modes that work on saved results, and measure nothing.

#include <fmt/format.h>

#include "app/modes/foreign_rows.hpp"
#include "app/modes/modes.hpp"
#include "app/record/conclusion.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/load.hpp"
#include "reporting/store/merge.hpp"
#include "reporting/store/records/saved.hpp"
#include "reporting/store/results_folder.hpp"
#include "reporting/store/verify.hpp"

namespace gpubench::app {
namespace {

/// The caller holds the folder.
Status analyse_folder(const Program& program, const Options& options) {
  // With --import and --gpu-results, the lists are of those files' variants.
  if (!options.import.sides.empty() && options.study.gpu_results.empty() &&
      options.mode != Mode::import_timings) {
    program.console->notes(
        reporting::remember_sides(options.destination.folder, options.import.sides));
  }
  if (conclude(*program.console, options.destination, std::nullopt, options.saved.recalc)) {
    return Status::done;
  }
  program.console->error("some results are invalid; --verify lists them");
  return Status::fault;
}

Status judge_saved_cpu_rows(const Program& program, const Options& options) {
  reporting::ResultsFolder folder(options.destination.folder);
  const scaling::Results saved = reporting::load(folder.path());
  std::set<std::string> tasks;
  for (const scaling::CaseSamples& measured : saved.cases_of(scaling::Study::Strong)) {
    if (measured.device_type == scaling::DeviceType::Cpu) {
      tasks.insert(measured.task);
    }
  }
  if (tasks.empty()) {
    throw reporting::FileError(folder.path(), "it has no strong-scaling rows of a CPU to judge");
  }
  reporting::Timings rows = gpu_rows_for(program, options, tasks, "the folder has no CPU rows of");
  const auto whole = program.interrupts->defer();
  program.console->notes(folder.import_gpu_rows(std::move(rows)));
  return analyse_folder(program, options);
}

}  // namespace

Status recalculate(const Program& program, const Options& options) {
  const std::filesystem::path& folder = options.destination.folder;
  if (!reporting::has_results(folder)) {
    const std::optional<scaling::RunRecord> run = reporting::resumable_run(folder);
    throw reporting::FileError(
        folder / reporting::raw_file(scaling::Study::Strong),
        run && scaling::can_resume(run->dataset())
            ? "not found, since the run here has no result yet; --resume goes on with it"
            : "not found, nor any other raw file; --results-dir names the folder");
  }
  if (!options.study.gpu_results.empty()) {
    return judge_saved_cpu_rows(program, options);
  }
  const reporting::FolderLock lock(folder);
  return analyse_folder(program, options);
}

Status import_timings(const Program& program, const Options& options) {
  std::vector<reporting::Source> files = imported_timings(program, options);
  const auto whole = program.interrupts->defer();
  reporting::ResultsFolder folder(options.destination.folder);
  program.console->notes(folder.import_timings(
      std::move(files),
      options.destination.append ? reporting::Start::Append : reporting::Start::Replace,
      options.destination.machine));
  return analyse_folder(program, options);
}

Status merge_saved(const Program& program, const Options& options) {
  const auto whole = program.interrupts->defer();
  program.console->notes(reporting::merge(options.saved.inputs, options.destination.folder,
                                          options.destination.machine));
  return recalculate(program, options);
}

Status verify_saved(const Program& program, const Options& options) {
  const reporting::Verification found =
      reporting::verify(options.destination.folder, options.destination.physical_cores);
  program.console->notes(found.notes);
  for (const reporting::Fault& fault : found.faults) {
    program.console->print(fault.text() + '\n');
  }
  program.console->print(fmt::format(
      "Files checked: {}. Faults: {}.{}\n", found.files.size(), found.faults.size(),
      found.not_compared.empty()
          ? ""
          : fmt::format(" Not compared: {}; run --recalc.", found.not_compared.size())));
  return found.faults.empty() ? Status::done : Status::fault;
}

Status export_saved(const Program& program, const Options& options) {
  const scaling::Results results = reporting::load(options.destination.folder);
  const scaling::Analysis analysis = scaling::analyse(results, options.destination.physical_cores);
  program.console->notes(results.notes);
  const SavedOptions& saved = options.saved;
  program.console->exported(
      saved.export_path,
      reporting::export_results(*saved.export_format, saved.export_path, results, analysis));
  return Status::done;
}

}  // namespace gpubench::app
