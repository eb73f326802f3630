#include "scaling/caveats.hpp"

#include <algorithm>

#include "scaling/caveat_rules.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::scaling {
namespace {

CasesBySize cases_of(const Analysis& analysis, std::string_view task, std::string_view machine,
                     DeviceType side) {
  CasesBySize cases;
  for (const SummaryRow& row : analysis.cases) {
    if (row.valid && row.task == task && row.machine == machine && competes(row, side)) {
      cases[row.size].push_back(&row);
    }
  }
  for (auto& [size, rows] : cases) {
    std::ranges::stable_sort(rows, {}, [](const SummaryRow* row) { return row->time.median; });
  }
  return cases;
}

void add_cases_with_no_valid_time(Evidence& evidence, const Analysis& analysis,
                                  std::string_view task, std::string_view machine,
                                  std::string_view gpu_machine) {
  const Results& results = *evidence.results;
  const auto is_of_verdict = [&](const auto& row, DeviceType side) {
    const bool is_elsewhere = side == DeviceType::Gpu && !gpu_machine.empty();
    return row.task == task && row.machine == (is_elsewhere ? gpu_machine : machine) &&
           !row.facts.ranks;
  };
  for (const Skip& skip : results.skips) {
    const DeviceType side = skip.device_type.value_or(DeviceType::Cpu);
    const RunRecord* run = is_of_verdict(skip, side) ? results.find_run(skip.run_id) : nullptr;
    if (run != nullptr && run->study == Study::Strong) {
      (side == DeviceType::Cpu ? evidence.cpu_skips : evidence.gpu_skips).push_back(&skip);
    }
  }
  for (const SummaryRow& row : analysis.cases) {
    if (!row.valid && is_of_verdict(row, row.device_type)) {
      evidence.invalid.push_back(&row);
    }
  }
}

}  // namespace

std::vector<Caveat> find_caveats(const Results& results, const Analysis& analysis,
                                 std::string_view task, std::string_view machine,
                                 std::string_view gpu_machine) {
  Evidence evidence{.results = &results,
                    .cpu = cases_of(analysis, task, machine, DeviceType::Cpu),
                    .gpu = cases_of(analysis, task, gpu_machine.empty() ? machine : gpu_machine,
                                    DeviceType::Gpu)};
  add_cases_with_no_valid_time(evidence, analysis, task, machine, gpu_machine);
  for (const SummaryRow& row : analysis.summary) {
    if (row.valid && row.task == task && row.machine == machine && competes(row, DeviceType::Cpu)) {
      evidence.swept_sizes.insert(row.size);
    }
  }
  double peak = 0;
  for (const VerdictRow& row : analysis.verdict.sizes) {
    if (row.speedup && (!evidence.peak_size || *row.speedup > peak) && row.task == task &&
        row.machine == machine && row.gpu_machine == gpu_machine &&
        evidence.cpu.contains(row.size) && evidence.gpu.contains(row.size)) {
      peak = *row.speedup;
      evidence.peak_size = row.size;
    }
  }
  std::vector<Caveat> caveats;
  check_own_code(evidence, caveats);
  check_timings(evidence, caveats);
  check_fairness(evidence, caveats);
  return caveats;
}

}  // namespace gpubench::scaling
