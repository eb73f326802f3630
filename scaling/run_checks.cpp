// How the runs went, and the state of the machines that they ran on.

#include <algorithm>

#include "scaling/caveat_rules.hpp"

namespace gpubench::scaling {
namespace {

void check_failures(const Results& results, std::vector<ScopedCaveat>& caveats) {
  std::map<Study, caveat::FailedCases> failures;
  for (const Skip& skip : results.skips) {
    if (skip.failed()) {
      const RunRecord* run = results.find_run(skip.run_id);
      const Dataset dataset = run == nullptr ? Dataset() : run->dataset();
      ++failures
            .try_emplace(dataset.study,
                         caveat::FailedCases{skip, dataset.study, 0, can_resume(dataset)})
            .first->second.count;
    }
  }
  for (const auto& [study, failed] : failures) {
    caveats.push_back({failed, {study}});
  }
}

std::set<std::string> throttle_reasons(const Results& results, Study study) {
  std::set<std::string> reasons;
  for (const RunRecord& run : results.runs) {
    for (const CaseNote& note : run.case_notes) {
      for (const ClockRecord& clock : note.clocks) {
        if (run.study == study) {
          reasons.insert(clock.throttle_reasons.begin(), clock.throttle_reasons.end());
        }
      }
    }
  }
  return reasons;
}

void check_suspects(const Results& results, const Analysis& analysis,
                    std::vector<ScopedCaveat>& caveats) {
  std::map<std::pair<Trouble, Study>, caveat::SuspectCases> groups;
  for (const SuspectCase& one : suspect_cases(analysis)) {
    ++groups.try_emplace({one.trouble, one.dataset.study}, caveat::SuspectCases{one})
          .first->second.count;
  }
  for (auto& [key, cases] : groups) {
    if (key.first == Trouble::Throttled) {
      cases.throttle_reasons = throttle_reasons(results, key.second);
    }
    caveats.push_back({std::move(cases), {key.second}});
  }
}

/// The runs that were made under some condition.
struct AffectedRuns {
  std::vector<std::string> machines;
  std::set<Study> studies;
  const RunRecord* latest = nullptr;  ///< Null if there are none.

  AffectedRuns(const Results& results, bool (*holds)(const RunRecord&)) {
    std::set<std::string> names;
    for (const RunRecord& run : results.runs) {
      if (holds(run)) {
        names.insert(run.machine.name);
        studies.insert(run.study);
        latest = &run;
      }
    }
    machines.assign(names.begin(), names.end());
  }
};

bool is_debug_build(const RunRecord& run) { return run.build.is_debug(); }

/// The load average also counts gpubench's own build or previous run, so it serves only for runs
/// that were stored without `busy_cpus`. One busy process reads as 0.8 to 1 of those.
bool is_busy(const RunRecord& run) {
  const MachineRecord& machine = run.machine;
  return machine.busy_cpus ? machine.busy_cpus >= std::max(0.5, machine.cpu.usable_cpus / 4.0)
                           : machine.load_average >= std::max(1.0, machine.cpu.logical_cpus / 4.0);
}

bool has_slow_governor(const RunRecord& run) {
  return run.machine.governor == "powersave" || run.machine.governor == "conservative";
}

bool trusts_wsl_cores(const RunRecord& run) { return run.machine.wsl && !run.physical_cores; }

void check_machines(const Results& results, std::vector<ScopedCaveat>& caveats) {
  if (const AffectedRuns runs(results, is_debug_build); runs.latest != nullptr) {
    caveats.push_back({caveat::DebugBuild{runs.machines}, runs.studies});
  }
  if (const AffectedRuns runs(results, is_busy); runs.latest != nullptr) {
    caveats.push_back({caveat::BusyMachine{runs.machines, runs.latest->machine}, runs.studies});
  }
  if (const AffectedRuns runs(results, has_slow_governor); runs.latest != nullptr) {
    caveats.push_back(
        {caveat::SlowGovernor{runs.machines, runs.latest->machine.governor}, runs.studies});
  }
  if (const AffectedRuns runs(results, trusts_wsl_cores); runs.latest != nullptr) {
    caveats.push_back({caveat::Wsl{runs.machines}, runs.studies});
  }
}

void check_assumptions(const Analysis& analysis, std::vector<ScopedCaveat>& caveats) {
  std::set<std::string> fitted;
  for (const AmdahlRow& row : analysis.amdahl) {
    if (analysis.assumed_cores.contains(row.machine)) {
      fitted.insert(row.machine);
    }
  }
  if (!fitted.empty()) {
    caveats.push_back({caveat::AssumedCores{{fitted.begin(), fitted.end()},
                                            analysis.physical_cores.at(*fitted.begin())},
                       {Study::Strong}});
  }
  if (analysis.cases_without_granularity > 0) {
    caveats.push_back({caveat::NoGranularity{analysis.cases_without_granularity},
                       {Study::Granularity, Study::WeakGranularity}});
  }
}

void check_batches(const std::vector<BatchRow>& batches, std::vector<ScopedCaveat>& caveats) {
  if (const auto wrong = std::ranges::find(batches, false, &BatchRow::valid);
      wrong != batches.end()) {
    caveats.push_back({caveat::InvalidBatch{wrong->variant}, {Study::Batch}});
  }
  // The answer is the latest run's.
  std::vector<const BatchRow*> on_devices;
  for (const BatchRow& batch : batches) {
    if (batch.run_id == batches.back().run_id && batch.valid && !batch.devices.empty() &&
        batch.devices.back().index) {
      on_devices.push_back(&batch);
    }
  }
  if (on_devices.empty()) {
    return;
  }
  const auto is_textbook_batch = [](const BatchRow* batch) {
    return std::ranges::count(textbook_gpu_families, batch->variant) > 0;
  };
  if (std::ranges::all_of(on_devices, is_textbook_batch)) {
    caveats.push_back({caveat::TextbookBatch{}, {Study::Batch}});
  } else if (std::ranges::max(on_devices, {}, &BatchRow::jobs_per_second)->variant ==
             clblast_family) {
    caveats.push_back({caveat::PortableGpuLibrary{}, {Study::Batch}});
  }
}

}  // namespace

void check_runs(const Results& results, const Analysis& analysis,
                std::vector<ScopedCaveat>& caveats) {
  check_failures(results, caveats);
  check_batches(analysis.batches, caveats);
  check_suspects(results, analysis, caveats);
  if (const std::vector<Straggler> slow = compare_peers(results).stragglers; !slow.empty()) {
    caveats.push_back({caveat::SlowNodes{slow.front(), slow.size()}, {Study::Strong}});
  }
  check_machines(results, caveats);
  check_assumptions(analysis, caveats);
}

}  // namespace gpubench::scaling
