#include "app/program.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "app/cli/flags.hpp"
#include "app/cli/help.hpp"
#include "app/cli/parse.hpp"
#include "app/modes/modes.hpp"
#include "app/modes/resume.hpp"
#include "app/record/conclusion.hpp"
#include "app/workloads/registry.hpp"
#include "cpu/host/process_limits.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/records/run_file.hpp"

namespace gpubench::app {
namespace {

constexpr const char* out_of_memory =
    "out of memory: the system refused more; nothing that was saved is lost";

/// The JSON library allocates in its destructors, from which no exception can be caught.
void refuse_if_out_of_memory() {
  try {
    if (const std::exception_ptr cause = std::current_exception()) {
      std::rethrow_exception(cause);
    }
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "gpubench: %s\n", out_of_memory);
    std::_Exit(static_cast<int>(Status::refused));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpubench: %s\n", error.what());
  }
  std::abort();
}

/// `program` is a copy, to which a person's own workloads are added. `current` are the options
/// that were typed now; those of `line` are older if the run is resumed.
Status measure(Program program, const CommandLine& line, const Options& current,
               const std::optional<scaling::RunRecord>& resumed = std::nullopt) {
  const Hardware hardware = program.probe_hardware();
  Destination destination = line.options.destination;
  if (resumed) {
    require_same_machine_and_build(*resumed, hardware);
    destination.folder = current.destination.folder;
    destination.machine = resumed->machine.name;
  }
  if (!line.options.problems.workload_files.empty()) {
    program.workloads =
        with_own_workloads(std::move(program.workloads),
                           program.load_workloads(line.options, hardware, *program.console), line);
  }
  return program.measure({program, resolve_options(line, program.workloads), hardware, resumed,
                          destination, current.dry_run});
}

Status resume(const Program& program, const Options& options, const std::vector<FlagGroup>& flags) {
  if (const std::optional<scaling::RunRecord> run = run_to_resume(options.destination.folder)) {
    return measure(program, read_command_line(arguments_of(*run), flags), options, run);
  }
  program.console->note("nothing to resume: every run in this folder is finished");
  // The run may have been killed between its last case and its summary.
  if (options.dry_run) {
    return Status::done;
  }
  const std::vector<scaling::RunRecord> runs = reporting::read_runs(options.destination.folder);
  if (runs.empty() || std::ranges::count(runs.back().command_line, "--baseline") == 0) {
    return recalculate(program, options);
  }
  const reporting::FolderLock lock(options.destination.folder);
  derive_both_versions(*program.console, options.destination);
  return judge_versions(*program.console,
                        read_command_line(arguments_of(runs.back()), flags).options.saved,
                        options.destination);
}

Status dispatch(const Program& program, const std::vector<std::string>& arguments) {
  const std::vector<FlagGroup> flags = flag_table(program.workloads);
  const CommandLine line = read_command_line(arguments, flags, program.default_gpu);
  const Options& options = line.options;
  program.console->notes(options.notes);
  switch (options.mode) {
    case Mode::help:
      program.console->print(describe_flags(flags, options.help));
      return Status::done;
    case Mode::version:
      return show_version(program);
    case Mode::example:
      return show_example(program, options);
    case Mode::list_devices:
      return list_devices(program);
    case Mode::list_cards:
      return list_cards(program);
    case Mode::import_timings:
      return import_timings(program, options);
    case Mode::recalc:
      return recalculate(program, options);
    case Mode::merge:
      return merge_saved(program, options);
    case Mode::verify:
      return verify_saved(program, options);
    case Mode::compare:
      return compare_saved(program, options);
    case Mode::export_results:
      return export_saved(program, options);
    case Mode::resume:
      return resume(program, options, flags);
    default:
      return measure(program, line, options);
  }
}

}  // namespace

Program standard_program(const char* started_as) {
  const bool is_named = started_as != nullptr && *started_as != '\0';
  // Never destroyed: the signal thread may use them while the process exits.
  static auto* const console =
      new Console(Console::standard({.program = {is_named ? started_as : "gpubench"},
                                     .is_a_shell = std::getenv("GPUBENCH_CALLER") == nullptr}));
  static auto* const interrupts = new Interrupts;
  interrupts->listen();
  std::set_terminate(refuse_if_out_of_memory);
  const char* const gpu = std::getenv("GPUBENCH_GPU");
  return {all_workloads(), app::probe_hardware,
          monotonic_ms,    console,
          interrupts,      gpu == nullptr ? std::nullopt : std::optional<std::string>(gpu)};
}

Status with_errors_reported(Console& console, const std::function<Status()>& work) {
  try {
    return work();
  } catch (const UsageError& error) {
    console.error(error.what());
    console.print_aside(error.details());
    return Status::refused;
  } catch (const reporting::FileError& error) {
    console.error(error.what());
    return Status::refused;
  } catch (const std::bad_alloc&) {
    console.error(out_of_memory);
    return Status::refused;
  } catch (const host::LimitReached& error) {
    console.error(error.what());
    return Status::refused;
  } catch (const std::exception& error) {
    console.error(error.what());
    return Status::fault;
  }
}

Status run(const Program& program, const std::vector<std::string>& arguments) {
  return with_errors_reported(*program.console, [&] { return dispatch(program, arguments); });
}

}  // namespace gpubench::app
