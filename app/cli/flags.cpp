#include "app/cli/flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <set>

#include "app/cli/import_flags.hpp"
#include "app/cli/own_workload_flags.hpp"
#include "app/cli/variant_tokens.hpp"
#include "app/cli/what_if_flags.hpp"
#include "app/cli/workload_flags.hpp"
#include "app/model/variant.hpp"
#include "app/process/status.hpp"

namespace gpubench::app {
namespace {

using enum Mode;
using reporting::ExportFormat;
using reporting::Scope;
using Text = const std::string&;

constexpr ModeSet weak_modes{weak, weak_granularity};
constexpr ModeSet granularity_modes{granularity, weak_granularity};
constexpr ModeSet sweeps =
    ModeSet{strong, gpu_results, what_if, crossover, baseline} | weak_modes | granularity_modes;
constexpr ModeSet with_tasks = sweeps | ModeSet{batch};
constexpr ModeSet with_sizes{strong, what_if, baseline, granularity, batch};
constexpr ModeSet with_gpu_cases =
    ModeSet{strong, crossover, baseline, batch} | weak_modes | granularity_modes;
constexpr ModeSet with_devices = with_gpu_cases | ModeSet{limits};
constexpr ModeSet measuring = with_tasks | ModeSet{limits};
constexpr ModeSet analysing =
    measuring | ModeSet{resume, recalc, merge, import_timings, verify, export_results};

constexpr int any_int = std::numeric_limits<int>::max();

const Choices<pool::Policy> policies{{"round-robin", pool::Policy::round_robin},
                                     {"most-free", pool::Policy::most_free},
                                     {"specific", pool::Policy::specific},
                                     {"least-loaded", pool::Policy::least_loaded}};
const Choices<Preset> presets{{"thesis", Preset::thesis}, {"node", Preset::node}};
const Choices<scaling::Precision> precisions{{"fp32", scaling::Precision::Fp32},
                                             {"fp64", scaling::Precision::Fp64},
                                             {"tf32", scaling::Precision::Tf32}};
const Choices<bool> on_or_off{{"on", true}, {"off", false}};
const Choices<bool> host_memories{{"pageable", false}, {"pinned", true}};
const Choices<ExportFormat> export_formats{{"text", ExportFormat::Text},
                                           {"markdown", ExportFormat::Markdown},
                                           {"json", ExportFormat::Json},
                                           {"json-medians", ExportFormat::JsonMedians},
                                           {"latex", ExportFormat::Latex}};
const Choices<HelpFormat> generated{{"man", HelpFormat::man}, {"bash", HelpFormat::bash}};

std::vector<int> parse_counts(const Values& items, int most) {
  return parse_each(items, [most](Text item) { return parse_count(item, 1, most); });
}

void choose_preset(Options& o, Preset preset) {
  if (std::exchange(o.problems.preset, preset) != Preset::none) {
    throw UsageError("--quick and --preset each choose a study; give one");
  }
}

void choose_tasks(Options& o, const Values& items, const std::vector<Workload>& workloads) {
  Choices<std::string> tasks;
  for (const Workload& workload : workloads) {
    for (const std::string& token : workload.tokens) {
      tasks.emplace_back(token, workload.name());
    }
    tasks.emplace_back(workload.name(), workload.name());
  }
  o.problems.tasks = parse_choices(items, tasks);
}

void choose_variants(Options& o, const Values& tokens, const std::vector<Workload>& workloads) {
  const Families families = families_of(workloads);
  for (Text token : tokens) {
    std::ranges::copy(parse_variant_token(token, families),
                      std::back_inserter(o.variants.requests));
  }
}

FlagGroup problem_flags(const std::vector<Workload>& workloads) {
  std::vector<std::string_view> tasks;
  for (const Workload& workload : workloads) {
    if (workload.same_work_as.empty()) {
      tasks.emplace_back(workload.tokens.empty() ? workload.name() : workload.tokens.front());
    }
  }
  std::vector<Flag> flags{
      switch_flag("--quick", "Small sizes and few runs: a first look in seconds", with_tasks,
                  [](Options& o) { choose_preset(o, Preset::quick); }),
      value_flag("--preset", "NAME",
                 "thesis: the thesis suite's whole study (hours); node: for a large server",
                 {strong, weak},
                 [](Options& o, Text v) { choose_preset(o, parse_choice(v, presets)); })
          .offering(names_of(presets)),
      workload_list_flag("--tasks",
                         fmt::format("{} (default: those whose sizes are given, else all)",
                                     fmt::join(tasks, ", ")),
                         with_tasks, choose_tasks)
          .offering(tasks),
      list_flag(
          "--precision", "fp32, fp64, tf32: matmul's, each a task of its own (default fp32)",
          with_tasks,
          [](Options& o, const Values& v) { o.problems.precisions = parse_choices(v, precisions); })
          .offering(names_of(precisions))};

  std::ranges::move(workload_flags(workloads, with_sizes, with_tasks), std::back_inserter(flags));
  return {"What to measure", flags};
}

FlagGroup variant_flags(const Families& families) {
  Choices<cpu::Isa> isas;
  for (const InstructionSet& set : instruction_sets) {
    isas.emplace_back(set.token, set.isa);
  }
  return {
      "Variants",
      {workload_list_flag("--variants",
                          fmt::format("{}; a count may follow, as in simd_4",
                                      fmt::join(variant_choices(families), ", ")),
                          with_tasks, choose_variants)
           .offering(variant_choices(families)),
       list_flag(
           "--threads", "Thread counts (default 1,2,4,6,8,12,16,32,... and all cores)",
           ModeSet{strong, gpu_results, what_if, crossover, baseline} | weak_modes,
           [](Options& o, const Values& v) { o.variants.threads = parse_counts(v, most_threads); }),
       list_flag("--simd", "portable, avx2, avx512 (default: the best that this CPU has)",
                 {strong, gpu_results, what_if, weak, crossover, batch},
                 [isas](Options& o, const Values& v) { o.variants.isas = parse_choices(v, isas); })
           .offering(names_of(isas)),
       list_flag("--p2p", "on, off: direct copies between devices (default on)",
                 {strong, weak, crossover},
                 [](Options& o, const Values& v) {
                   o.variants.peer_access = parse_choices(v, on_or_off);
                 })
           .offering(names_of(on_or_off)),
       list_flag(
           "--host-memory", "pageable, pinned: where CUDA's data starts (default pageable)",
           ModeSet{strong, crossover} | weak_modes | granularity_modes,
           [](Options& o, const Values& v) { o.variants.pinned = parse_choices(v, host_memories); })
           .offering(names_of(host_memories))}};
}

FlagGroup device_flags() {
  return {
      "Devices",
      {switch_flag("--list-devices", "Show the CPU and each device, with its index", {})
           .selecting(list_devices),
       value_flag("--gpu", "N", "The device of the single-device variants (default GPUBENCH_GPU)",
                  with_devices,
                  [](Options& o, Text v) { o.devices.gpu = parse_count(v, 0, any_int); }),
       list_flag("--gpus", "The devices of the multi-device variants (default: every GPU)",
                 {strong, weak, crossover, batch, limits},
                 [](Options& o, const Values& v) {
                   for (Text item : v) {
                     o.devices.gpus.push_back(parse_count(item, 0, any_int));
                   }
                 }),
       list_flag(
           "--gpu-policy",
           fmt::format("{}: how a device is picked", fmt::join(names_of(policies), ", ")),
           with_gpu_cases,
           [](Options& o, const Values& v) { o.devices.policies = parse_choices(v, policies); })
           .offering(names_of(policies)),
       list_flag("--vram-budget", "Device memory to stay within: 8GiB, 80%, or 0=8GiB,1=50%",
                 with_devices,
                 [](Options& o, const Values& v) { o.devices.budget = MemoryBudget(v); }),
       switch_flag("--require-gpu", "Fail, rather than skip, when there is no GPU", with_devices,
                   [](Options& o) { o.devices.required = true; })}};
}

FlagGroup protocol_flags() {
  return {
      "Timing",
      {value_flag("--warmup", "N",
                  "Unrecorded runs of each case (default 3; 1 with --quick or in a search)", sweeps,
                  [](Options& o, Text v) { o.protocol.warm_ups = parse_count(v, 0, most_runs); }),
       value_flag("--runs", "N",
                  "Measured runs, one in each round (default 10; fewer when slow, with --quick or "
                  "in a search; 30 with --baseline)",
                  sweeps,
                  [](Options& o, Text v) { o.protocol.runs = parse_count(v, 1, most_runs); }),
       value_flag("--target-error", "PCT",
                  "Add runs, for up to 30 s a case, until the median is known to +-PCT", sweeps,
                  [](Options& o, Text v) { o.protocol.target_error_percent = parse_percent(v); }),
       value_flag("--max-run-time", "SECONDS",
                  "Skip a case predicted to take longer a run; 0 for no limit (default 5 for "
                  "the built-in sizes)",
                  sweeps, [](Options& o, Text v) { o.protocol.max_run_seconds = parse_amount(v); }),
       switch_flag("--cold-cache", "Evict the input from the caches before each run, off the clock",
                   sweeps, [](Options& o) { o.variants.cold_cache = true; })}};
}

FlagGroup study_flags() {
  const auto set_ept = [](Options& o, const Values& v) {
    o.study.elements_per_thread = parse_counts(v, 1 << 20);
  };
  return {
      "Other studies (the default is strong scaling)",
      {switch_flag("--crossover", "Search for the size from which the GPU wins", {})
           .selecting(crossover),
       value_flag("--budget", "SECONDS",
                  "Time for that search, for --what-if, or for a --workload with no sizes (default "
                  "60; 10 with --quick)",
                  {crossover, strong, what_if, baseline},
                  [](Options& o, Text v) { o.study.budget_seconds = parse_positive(v); }),
       switch_flag("--weak-scale", "Grow the problem with the workers", weak_modes).selecting(weak),
       value_flag("--weak-base", "N", "Its size for one worker (default 256)", weak_modes,
                  [](Options& o, Text v) { o.study.typed_weak_base = parse_size(v); }),
       switch_flag("--weak-gustafson-strict", "Also time Sequential at each scaled size", {weak},
                   [](Options& o) { o.study.strict_gustafson = true; }),
       switch_flag("--granularity", "Vary the elements that each GPU thread computes",
                   granularity_modes)
           .selecting(granularity),
       list_flag("--ept", "Those elements per thread (default 64,32,16,8,4,2,1)", granularity_modes,
                 set_ept),
       switch_flag("--ilgpu-scaling", "--granularity, with files named ilgpu_*", granularity_modes,
                   [](Options& o) { o.study.ilgpu_file_names = true; })
           .selecting(granularity),
       list_flag("--ilgpu-ept", "The same as --ept", granularity_modes, set_ept),
       value_flag("--batch", "JOBS", "Throughput of many independent jobs", {},
                  [](Options& o, Text v) { o.batch.jobs = parse_count(v, 1, most_runs); })
           .selecting(batch),
       list_flag("--jobs-per-gpu", "Jobs at once on a device (default 1)", {batch},
                 [](Options& o, const Values& v) { o.batch.jobs_per_gpu = parse_counts(v, 256); }),
       value_flag("--job-timeout", "SECONDS", "Limit on a job's waiting and running", {batch},
                  [](Options& o, Text v) { o.batch.timeout_seconds = parse_positive(v); }),
       switch_flag("--fleet", "Under gpubench-mpi: run on every node, and list the slow ones",
                   {strong},
                   [](Options& o) {
                     if (!o.problems.workload_files.empty()) {
                       throw UsageError("it runs the built-in tasks alone, and no --workload");
                     }
                     o.study.fleet = true;
                   }),
       switch_flag("--limits", "Peak arithmetic, memory and transfer rates", {})
           .selecting(limits)}};
}

FlagGroup output_flags() {
  return {
      "Output",
      {value_flag("--results-dir", "PATH", "The results folder (default results)", analysing,
                  [](Options& o, Text v) { o.destination.folder = not_empty(v); }),
       value_flag("--machine", "NAME",
                  "This machine's name in the files (default: host name); with --import or "
                  "--merge, that of rows that name none",
                  measuring | ModeSet{merge, import_timings},
                  [](Options& o, Text v) { o.destination.machine = not_empty(v); }),
       value_flag(
           "--physical-cores", "N", "The core count for Amdahl's fit (default: as recorded)",
           {strong, gpu_results, what_if, recalc, merge, import_timings, verify, export_results},
           [](Options& o, Text v) {
             o.destination.physical_cores = parse_count(v, 1, most_threads);
           }),
       switch_flag("--append", "Add to the raw file, rather than move it to history/",
                   with_tasks | ModeSet{import_timings},
                   [](Options& o) { o.destination.append = true; }),
       switch_flag("--dry-run", "Show the plan, and measure nothing", measuring | ModeSet{resume},
                   [](Options& o) { o.dry_run = true; }),
       switch_flag("--resume", "Finish the interrupted run in the folder", {}).selecting(resume)}};
}

FlagGroup saved_flags() {
  const auto recalc_only = [](Scope scope) {
    return
        [scope](Options& o) { o.saved.recalc = o.saved.recalc == Scope::All ? scope : Scope::All; };
  };
  const auto set_inputs = [](Options& o, const Values& v) {
    o.saved.inputs.assign(v.begin(), v.end());
  };
  const auto set_export = [](Options& o, const Values& v) {
    o.saved.export_format = parse_choice(v.front(), export_formats);
    o.saved.export_path = not_empty(v.back());
  };
  return {
      "Saved results",
      {switch_flag("--recalc", "Rebuild the tables and the report from the raw files", {})
           .selecting(recalc),
       switch_flag("--recalc-strong", "Only those of strong scaling", {},
                   recalc_only(Scope::Strong))
           .selecting(recalc),
       switch_flag("--recalc-weak", "Only those of weak scaling", {}, recalc_only(Scope::Weak))
           .selecting(recalc),
       paths_flag("--merge", "IN...", "Pool folders or raw files into the results folder", {},
                  [](Options& o, Paths v) { o.saved.inputs = std::move(v); })
           .selecting(merge),
       switch_flag("--verify", "Check the folder's files against each other", {}).selecting(verify),
       Flag{"--compare",
            "OLD NEW",
            "Find regressions; status 1 if there are any",
            {},
            set_inputs,
            Arity::two}
           .selecting(compare),
       value_flag("--threshold", "PCT", "The smallest change that counts (default 5)",
                  {compare, baseline},
                  [](Options& o, Text v) { o.saved.threshold_percent = parse_percent(v); }),
       switch_flag("--strict", "Status 1 also where a slowdown cannot be ruled out",
                   {compare, baseline}, [](Options& o) { o.saved.strict = true; }),
       Flag{"--export",
            "FORMAT PATH",
            "text, markdown, json, json-medians or latex; the path - is stdout",
            {compare, baseline},
            set_export,
            Arity::two}
           .selecting(export_results)
           .offering(names_of(export_formats))}};
}

FlagGroup general_flags() {
  return {
      "General",
      {value_flag("--config", "FILE", "Read flags from a TOML file; typed ones win", {}, nullptr),
       switch_flag("--help", "Show every flag; -h shows one screen", {}).selecting(help),
       switch_flag("--version", "Show the version, commit and back ends", {}).selecting(version),
       value_flag("--generate", "WHAT", "Print the manual page (man) or completion (bash)", {},
                  [](Options& o, Text v) { o.help = parse_choice(v, generated); })
           .selecting(help)
           .offering(names_of(generated))}};
}

}  // namespace

std::vector<FlagGroup> flag_table(const std::vector<Workload>& workloads) {
  // Apart, since it may throw, and GCC 11 leaks the earlier items of a braced list.
  const FlagGroup problems = problem_flags(workloads);
  std::vector<FlagGroup> table{own_workload_flags({strong, gpu_results, crossover, baseline}),
                               problems,
                               variant_flags(families_of(workloads)),
                               device_flags(),
                               protocol_flags(),
                               study_flags(),
                               what_if_flags(),
                               import_flags(),
                               output_flags(),
                               saved_flags(),
                               general_flags()};
  std::set<std::string> names;
  for (const FlagGroup& group : table) {
    for (const Flag& flag : group.flags) {
      if (!names.insert(flag.name).second) {
        throw UsageError(
            fmt::format("a workload claims {}, which gpubench has already", flag.name));
      }
    }
  }
  return table;
}

std::string_view policy_name(pool::Policy policy) {
  return std::ranges::find(policies, policy, &Choices<pool::Policy>::value_type::second)->first;
}

}  // namespace gpubench::app
