#include "reporting/prose/run_conditions.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::VerdictRow;

const scaling::CaseSamples* best_cpu_case(const VerdictRow& row, const scaling::Results& results) {
  for (const scaling::CaseSamples& measured : results.of(scaling::Study::Strong).cases) {
    if (measured.size == row.size && measured.variant == row.cpu_variant &&
        measured.task == row.task && measured.machine == row.machine) {
      return &measured;
    }
  }
  return nullptr;
}

// The CPU as the run that measured the row's best CPU variant saw it. Runs on one machine can be
// given different shares of it.
const scaling::CpuRecord* cpu_of(const VerdictRow& row, const scaling::Results& results) {
  const scaling::CaseSamples* measured = best_cpu_case(row, results);
  const scaling::RunRecord* run = measured ? results.find_run(measured->run_id) : nullptr;
  return run ? &run->machine.cpu : nullptr;
}

}  // namespace

std::string limits_text(const VerdictRow& row, const scaling::Analysis& analysis) {
  std::vector<std::string> parts;
  for (const scaling::LimitShareRow& share : analysis.limit_shares) {
    if (share.size != row.size || share.task != row.task || share.machine != row.machine) {
      continue;
    }
    const bool gpu = share.variant == row.gpu_variant && row.gpu_machine.empty();
    if (gpu || share.variant == row.cpu_variant) {
      const bool cached = share.quantity == scaling::memory_limit && share.percent > 100;
      parts.push_back(fmt::format("{} reaches {} of the {}'s measured {} {}{}",
                                  name_text(share.variant), percent_text(share.percent),
                                  gpu ? "GPU" : "CPU", number_text(share.limit), share.unit,
                                  cached ? " (data that fits in a cache can pass it)" : ""));
    }
  }
  return parts.empty() ? "" : fmt::format("At size {}, {}.", size_text(row.size), listed(parts));
}

std::string cores_text(const VerdictRow& row, const scaling::Results& results) {
  const scaling::CaseSamples* measured = best_cpu_case(row, results);
  const std::optional<int> threads = measured ? measured->facts.threads : std::nullopt;
  const scaling::CpuRecord* cpu = cpu_of(row, results);
  if (cpu == nullptr) {
    return threads ? "These results do not record the CPU's cores." : "";
  }
  if (threads && *threads < cpu->physical_cores) {
    return fmt::format("{} runs on {}; the CPU has {}.", name_text(row.cpu_variant),
                       counted(*threads, "thread"), core_count_text(*cpu));
  }
  return fmt::format("The CPU has {}.", core_count_text(*cpu));
}

std::string timing_text(const scaling::Analysis& analysis) {
  bool foreign = false;
  std::int64_t fewest_runs = std::numeric_limits<std::int64_t>::max();
  std::int64_t most_runs = 0;
  for (const auto* rows : {&analysis.summary, &analysis.crossover_summary}) {
    for (const scaling::SummaryRow& row : *rows) {
      foreign = foreign || row.foreign;
      fewest_runs = std::min(fewest_runs, row.time.runs);
      most_runs = std::max(most_runs, row.time.runs);
    }
  }
  const std::string_view span =
      foreign ? "Some or all of these times come from other programs, so gpubench cannot tell what "
                "they cover."
              : "Times are from input in host memory to result in host memory.";
  constexpr std::int64_t runs_for_interval = 6;
  if (most_runs <= 1) {
    return fmt::format("{} Each is a single measurement.", span);
  }
  if (most_runs < runs_for_interval) {
    return fmt::format("{} Each is a median, with the range of its runs.", span);
  }
  return fmt::format("{} Each is a median, with its 95% interval{}.", span,
                     fewest_runs < runs_for_interval ? ", or under six runs with their range" : "");
}

std::string origin_text(const scaling::Results& results) {
  std::size_t cases = 0;
  std::set<std::string_view> names;
  for (const auto& [study, file] : results.studies) {
    cases += file.cases.size();
    for (const scaling::CaseSamples& measured : file.cases) {
      names.insert(measured.machine);
    }
  }
  for (const scaling::RunRecord& run : results.runs) {
    names.insert(run.machine.name);
  }
  std::vector<std::string> machines;
  for (const std::string_view name : names) {
    const scaling::RunRecord* run = machines.size() < 3 ? results.latest_run_on(name) : nullptr;
    machines.push_back(name == scaling::unknown_machine ? "an unknown machine" : name_text(name));
    if (run && !run->machine.cpu.model.empty()) {
      machines.back() += fmt::format(" ({})", name_text(run->machine.cpu.model));
    }
  }
  const std::string date = results.runs.empty() ? "" : results.runs.back().time.substr(0, 10);
  return fmt::format("{} from {}{}{}.", cases == 0 ? "Results" : counted(cases, "case"),
                     listed(machines), date.empty() ? "" : ", last run on ", date);
}

std::string core_count_text(const scaling::CpuRecord& cpu) {
  return counted(cpu.physical_cores, "core") +
         (cpu.logical_cpus == cpu.physical_cores
              ? ""
              : fmt::format(" ({})", counted(cpu.logical_cpus, "CPU")));
}

}  // namespace gpubench::reporting
