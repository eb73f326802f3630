#include "scaling/stragglers.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "scaling/statistics.hpp"

namespace gpubench::scaling {
namespace {

struct Timing {
  double median_ms;
  const CaseSamples* measured;
};

/// The median of `sorted` without its element `left_out`.
double median_of_others(const std::vector<Timing>& sorted, std::size_t left_out) {
  const auto other = [&](std::size_t i) { return sorted[i < left_out ? i : i + 1].median_ms; };
  const std::size_t count = sorted.size() - 1;
  return (other((count - 1) / 2) + other(count / 2)) / 2;
}

}  // namespace

PeerComparison compare_peers(const Results& results) {
  std::set<std::string> in_fleet;
  std::map<std::string, const CpuRecord*> cpus;
  for (const RunRecord& run : results.runs) {
    const CpuRecord& cpu = run.machine.cpu;
    const bool fleet = std::ranges::count(run.command_line, "--fleet") > 0;
    if (fleet) {
      in_fleet.insert(run.machine.name);
    }
    if (fleet || (!cpu.model.empty() && cpu.model != unknown_cpu)) {
      cpus[run.machine.name] = &cpu;
    }
  }
  PeerComparison comparison{.has_fleet = !in_fleet.empty()};
  if (cpus.size() < 2) {
    return comparison;
  }

  using Hardware = std::tuple<std::string, int, std::string>;
  std::map<std::pair<CaseKey, Hardware>, std::vector<Timing>> peers;
  for (const CaseSamples& measured : results.cases_of(Study::Strong)) {
    const auto cpu = cpus.find(measured.machine);
    if (measured.valid && cpu != cpus.end()) {
      const Hardware hardware =
          in_fleet.contains(measured.machine)
              ? Hardware()
              : Hardware(cpu->second->model, cpu->second->usable_cpus, measured.device);
      peers[{{measured.task, measured.variant, measured.size}, hardware}].push_back(
          {median(measured.times_ms), &measured});
    }
  }

  std::map<std::array<std::string, 3>, std::vector<double>> ratios;
  for (auto& [key, timings] : peers) {
    std::ranges::sort(timings, {}, &Timing::median_ms);
    for (std::size_t i = 0; timings.size() > 1 && i < timings.size(); ++i) {
      const CaseSamples& own = *timings[i].measured;
      ratios[{own.machine, own.device, own.task}].push_back(timings[i].median_ms /
                                                            median_of_others(timings, i));
    }
  }

  comparison.has_peers = !ratios.empty();
  for (const auto& [names, own] : ratios) {
    if (const double percent = 100 * (median(own) - 1); percent > straggler_percent) {
      comparison.stragglers.push_back({names[0], names[1], names[2], percent});
    }
  }
  std::ranges::stable_sort(comparison.stragglers, std::greater{}, &Straggler::percent);
  return comparison;
}

}  // namespace gpubench::scaling
