#include "app/modes/crossover/after_sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <map>

#include "app/modes/crossover/crossover.hpp"
#include "app/record/describe_run.hpp"
#include "reporting/store/load.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::app {
namespace {

/// What one size of a search makes at least, with its warm-ups.
constexpr double fewest_calls_a_side = 22;

struct Fastest {
  std::string variant;
  double ms = std::numeric_limits<double>::infinity();
};

struct Sides {
  Fastest cpu;
  Fastest gpu;
};

struct Search {
  const Workload* workload = nullptr;
  Bracket bracket;
  Sides low;
  Sides high;
};

std::map<std::size_t, Sides> sides_by_size(const scaling::Results& stored, const std::string& task,
                                           const std::string& machine) {
  std::map<std::size_t, Sides> sizes;
  for (const scaling::Study study : {scaling::Study::Strong}) {
    for (const scaling::CaseSamples& row : stored.of(study).cases) {
      if (row.task == task && row.machine == machine && row.valid) {
        Sides& sides = sizes[static_cast<std::size_t>(row.size)];
        Fastest& fastest = row.device_type == scaling::DeviceType::Gpu ? sides.gpu : sides.cpu;
        if (const double ms = scaling::median(row.times_ms); ms < fastest.ms) {
          fastest = {row.variant, ms};
        }
      }
    }
  }
  std::erase_if(sizes, [](const auto& entry) {
    return entry.second.cpu.variant.empty() || entry.second.gpu.variant.empty();
  });
  return sizes;
}

std::vector<Search> searches_for(const Invocation& invocation, const Plan& sweep) {
  const Destination& destination = invocation.destination;
  if (!reporting::has_results(destination.folder)) {
    return {};
  }
  const scaling::Results stored = reporting::load(destination.folder);
  const std::string machine = describe_machine(invocation.hardware, destination.machine).name;
  std::vector<Search> searches;
  for (const Workload& workload : invocation.program.workloads) {
    if (sweep.cases_of(workload).empty()) {
      continue;
    }
    const std::map<std::size_t, Sides> sizes = sides_by_size(stored, workload.name(), machine);
    const auto low = std::find_if(sizes.rbegin(), sizes.rend(), [](const auto& entry) {
      return entry.second.cpu.ms <= entry.second.gpu.ms;
    });
    if (low != sizes.rend() && low != sizes.rbegin()) {
      const auto high = std::prev(low);
      searches.push_back({&workload, {low->first, high->first}, low->second, high->second});
    }
  }
  return searches;
}

/// The variants that lead a side at either end of the bracket. Each gets a copy of its family that
/// is on the side where it really ran, as when JAX fell back to the CPU.
std::vector<Case> leaders_of(const Search& search, const Plan& sweep, std::list<Family>& families) {
  std::vector<Case> leaders;
  for (const Case& planned : sweep.cases_of(*search.workload)) {
    const auto leads = [&, name = planned.variant.name()](Fastest Sides::* side) {
      return (search.low.*side).variant == name || (search.high.*side).variant == name;
    };
    if (leads(&Sides::cpu) || leads(&Sides::gpu)) {
      Family& family = families.emplace_back(*planned.variant.family);
      family.finds_own_gpu = leads(&Sides::gpu);
      leaders.emplace_back(planned.at(*search.bracket.cpu_wins)).variant.family = &family;
    }
  }
  return leaders;
}

}  // namespace

bool has_crossover_to_narrow(const Invocation& invocation, const Plan& sweep) {
  return std::ranges::any_of(searches_for(invocation, sweep),
                             [](const Search& search) { return !search.bracket.is_tight(); });
}

Status narrow_crossovers(const Invocation& invocation, const Plan& sweep, double deadline_ms) {
  const std::vector<Search> searches = searches_for(invocation, sweep);
  std::list<Family> families;
  Plan plan{.resume_conditions = sweep.resume_conditions, .origin = scaling::Origin::Search};
  plan.resume_conditions[std::string(follows_sweep_key)] = "yes";
  for (const Search& search : searches) {
    std::ranges::copy(leaders_of(search, sweep, families), std::back_inserter(plan.cases));
  }
  RunContext context = invocation.context();
  if (context.resumed && context.resumed->origin != plan.origin) {
    context.resumed.reset();
  }
  Recording recording(context, plan);
  auto searches_left = static_cast<double>(searches.size());
  for (const Search& search : searches) {
    const double now_ms = context.clock();
    const double share_ms = (deadline_ms - now_ms) / searches_left--;
    const std::vector<Case> leaders = plan.cases_of(*search.workload);
    if (leaders.empty() ||
        fewest_calls_a_side * (search.high.cpu.ms + search.high.gpu.ms) > share_ms) {
      recording.note(fmt::format("{}: --budget leaves no time to search between {} and {}",
                                 search.workload->name(), *search.bracket.cpu_wins,
                                 *search.bracket.gpu_wins));
      continue;
    }
    search_for_crossover(leaders, invocation.options.devices.budget, now_ms + share_ms, recording,
                         search.bracket);
  }
  return recording.finish();
}

}  // namespace gpubench::app
