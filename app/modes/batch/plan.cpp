#include "app/modes/batch/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/cli/flags.hpp"
#include "app/modes/batch/request.hpp"
#include "app/plan/device_choice.hpp"
#include "app/plan/jobs.hpp"
#include "app/workloads/random.hpp"

namespace gpubench::app {
namespace {

/// So many rows keep the raw file under the 1 GiB that can be read back.
constexpr std::size_t most_rows = 4'000'000;

/// Round after round of every kind, each in a new order: in a fixed one, round-robin could give a
/// device the same kinds for ever.
std::vector<std::uint32_t> draw(std::size_t jobs, std::size_t kinds, std::uint64_t seed) {
  const RandomSequence random(seed);
  std::vector<std::uint32_t> round(kinds);
  std::iota(round.begin(), round.end(), 0U);
  std::vector<std::uint32_t> order;
  for (std::size_t job = 0; job < jobs; ++job) {
    const std::size_t next = job % kinds;
    std::swap(round[next], round[next + (random.bits(job) % (kinds - next))]);
    order.push_back(round[next]);
  }
  return order;
}

/// The tasks and sizes that can run, but no more of them than there are jobs. The others leave the
/// request.
std::vector<Case> choose_kinds(Request& request, const Hardware& hardware, std::size_t jobs,
                               std::uint64_t seed) {
  const std::vector<Case> possible = kinds_of_job(make_plan(request, hardware).cases);
  const std::vector<std::uint32_t> drawn =
      draw(std::min(jobs, possible.size()), possible.size(), seed);
  std::vector<Case> kinds;
  for (std::uint32_t number = 0; number < possible.size(); ++number) {
    const Case& kind = possible[number];
    if (std::ranges::count(drawn, number) > 0) {
      kinds.push_back(kind);
    } else {
      std::erase_if(
          std::ranges::find(request.tasks, kind.workload, &TaskRequest::workload)->sizes,
          [&](std::size_t size) { return kind.workload->sizes.allowed(size) == kind.size; });
      std::erase(request.given_sizes, kind.workload);
    }
  }
  return kinds;
}

std::string describe(const std::vector<Case>& kinds) {
  std::string text = "the jobs are equal shares of";
  const Workload* task = nullptr;
  for (const Case& kind : kinds) {
    text += kind.workload == task
                ? ","
                : fmt::format("{} {} ", task == nullptr ? "" : ";", kind.workload->name());
    text += std::to_string(kind.size);
    task = kind.workload;
  }
  return text;
}

/// The CPU's first, so that an interrupted run has its baseline.
std::vector<std::string> variants_in(const Plan& plan) {
  std::vector<std::string> names;
  for (const bool on_device : {false, true}) {
    for (const Case& planned : plan.cases) {
      if (planned.variant.family->runtime.has_value() == on_device &&
          std::ranges::count(names, planned.variant.name()) == 0) {
        names.push_back(planned.variant.name());
      }
    }
  }
  return names;
}

/// The variant's case for each kind; none if it lacks one.
std::vector<Case> kinds_for(const std::string& variant, const std::vector<Case>& kinds,
                            const Plan& plan) {
  std::vector<Case> own;
  for (const Case& kind : kinds) {
    const auto found = std::ranges::find_if(plan.cases, [&](const Case& planned) {
      return planned.same_problem(kind) && planned.variant.name() == variant;
    });
    if (found == plan.cases.end() || !found->is_submitted()) {
      return {};
    }
    own.push_back(*found);
  }
  return own;
}

void add_batches(BatchPlan& whole, const std::vector<Case>& kinds, const WantedDevices& wanted,
                 const Invocation& invocation) {
  const Hardware& hardware = invocation.hardware;
  const Variant& variant = kinds.front().variant;
  if (!variant.family->runtime) {
    whole.batches.push_back({.kinds = kinds, .slots = hardware.cpu.usable_cpus});
    return;
  }
  for (const pool::Policy policy : wanted.policies) {
    const DeviceList devices = policy == pool::Policy::specific
                                   ? DeviceChoice(wanted, hardware).single(*variant.family->runtime)
                                   : DeviceList{variant.devices};
    if (devices.indexes.empty()) {
      whole.notes.push_back(fmt::format("skipping {} under --gpu-policy specific: {}",
                                        variant.name(), devices.why_empty));
      continue;
    }
    for (const int slots : invocation.options.batch.jobs_per_gpu) {
      whole.batches.push_back({kinds, devices.indexes, policy, slots});
    }
  }
}

/// The CPU's batch is always planned, and must not hide that the wanted ones are missing.
void require_wanted_batches(const BatchPlan& whole, const Invocation& invocation) {
  const std::vector<VariantRequest>& asked = invocation.options.variants.requests;
  const auto is_wanted = [&](const Variant& variant) {
    return asked.empty() || std::ranges::any_of(asked, [&](const VariantRequest& one) {
             return *one.family == *variant.family;
           });
  };
  const auto require = [&](std::string_view heading, const auto& counts) {
    if (std::ranges::any_of(whole.batches, counts, &Batch::variant)) {
      return;
    }
    const auto held_back = std::ranges::find_if(whole.plan.cases, [&](const Case& planned) {
      return counts(planned.variant) && !planned.can_run();
    });
    throw UsageError(fmt::format(
        "{}: {}", heading,
        held_back == whole.plan.cases.end()
            ? "the chosen tasks have none of the chosen variants"
            : fmt::format("{}: {}", held_back->variant.name(), held_back->skip_reason)));
  };
  require("nothing can run", is_wanted);
  if (invocation.options.devices.required) {
    require("--require-gpu",
            [&](const Variant& variant) { return is_on_gpu(variant, invocation.hardware); });
  }
}

}  // namespace

std::size_t Batch::all_slots() const { return std::max<std::size_t>(devices.size(), 1) * slots; }

std::string Batch::label() const {
  return fmt::format("{} ({}, {} at once)", variant().name(), policy_name(policy), slots);
}

std::string Batch::key() const {
  return fmt::format("batch/{}/{}/{}", variant().name(), policy_name(policy), slots);
}

BatchPlan plan_batches(const Invocation& invocation) {
  const Options& options = invocation.options;
  const auto jobs = static_cast<std::size_t>(options.batch.jobs);
  const std::uint64_t seed = seed_parameter().number_in(options.problems.parameters);
  Request request = batch_request(invocation);
  const std::vector<Case> kinds = choose_kinds(request, invocation.hardware, jobs, seed);
  request.filters.insert(request.filters.begin(),
                         [](Plan& plan, const Hardware&) { skip_incomplete_variants(plan.cases); });
  request.notes.push_back(describe(kinds));
  request.resume_conditions["the mix of jobs that fits in memory"] = describe(kinds);

  BatchPlan whole{make_plan(request, invocation.hardware), draw(jobs, kinds.size(), seed)};
  for (const std::string& variant : variants_in(whole.plan)) {
    if (const std::vector<Case> own = kinds_for(variant, kinds, whole.plan); !own.empty()) {
      add_batches(whole, own, request.devices, invocation);
    }
  }
  require_wanted_batches(whole, invocation);
  if (jobs * whole.batches.size() > most_rows) {
    throw UsageError(fmt::format("--batch: {} batches of {} jobs are over the limit of {} in all",
                                 whole.batches.size(), jobs, most_rows));
  }
  return whole;
}

}  // namespace gpubench::app
