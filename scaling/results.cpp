#include "scaling/results.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

namespace gpubench::scaling {
namespace {

auto variant_order(const CaseSamples& measured) {
  const VariantFacts& facts = measured.facts;
  return std::tuple(measured.variant != sequential_variant, measured.device_type,
                    std::string_view(facts.family), facts.family != measured.variant,
                    facts.workers(), -facts.elements_per_thread.value_or(0),
                    std::string_view(measured.variant));
}

bool comes_before(const CaseSamples& first, const CaseSamples& second) {
  const auto order =
      std::tie(first.origin, first.machine, first.task, first.base_size, first.size) <=>
      std::tie(second.origin, second.machine, second.task, second.base_size, second.size);
  return std::is_neq(order) ? std::is_lt(order) : variant_order(first) < variant_order(second);
}

}  // namespace

std::span<const CaseSamples> StudyResults::from(Origin origin) const {
  const auto is_before = [origin](const CaseSamples& measured) { return measured.origin < origin; };
  const auto is_of = [origin](const CaseSamples& measured) { return measured.origin == origin; };
  const auto first = std::partition_point(cases.begin(), cases.end(), is_before);
  return {first, std::partition_point(first, cases.end(), is_of)};
}

const StudyResults& Results::of(Study study) const {
  static const StudyResults absent;
  const auto found = studies.find(study);
  return found == studies.end() ? absent : found->second;
}

std::span<const CaseSamples> Results::cases_of(Dataset dataset) const {
  return of(dataset.study).from(dataset.origin);
}

const SettingsByTask& Results::settings_of(Dataset dataset) const {
  static const SettingsByTask absent;
  const auto& by_origin = of(dataset.study).settings;
  const auto found = by_origin.find(dataset.origin);
  return found == by_origin.end() ? absent : found->second;
}

std::set<Dataset> Results::datasets() const {
  std::set<Dataset> present;
  for (const auto& [study, results] : studies) {
    for (const CaseSamples& measured : results.cases) {
      present.insert({study, measured.origin});
    }
  }
  if (!batch_jobs.empty()) {
    present.insert(Study::Batch);
  }
  if (!limits.empty()) {
    present.insert(Study::Limits);
  }
  return present;
}

const RunRecord* Results::find_run(std::string_view id) const {
  const auto found =
      std::find_if(runs.begin(), runs.end(), [id](const RunRecord& run) { return run.id == id; });
  return found == runs.end() ? nullptr : &*found;
}

const RunRecord* Results::latest_run_on(std::string_view machine) const {
  const auto found = std::find_if(runs.rbegin(), runs.rend(), [machine](const RunRecord& run) {
    return run.machine.name == machine;
  });
  return found == runs.rend() ? nullptr : &*found;
}

bool Results::any_invalid() const {
  for (const auto& [study, results] : studies) {
    if (!std::all_of(results.cases.begin(), results.cases.end(),
                     std::mem_fn(&CaseSamples::valid))) {
      return true;
    }
  }
  return std::any_of(batch_jobs.begin(), batch_jobs.end(),
                     [](const BatchJob& job) { return job.status == job_done && !job.valid; });
}

void add_tasks(FactsByTask& all, const FactsByTask& more) {
  for (const auto& [task, facts] : more) {
    TaskFacts& known = all.try_emplace(task, facts).first->second;
    if (known.throughput_unit.empty()) {
      known.throughput_unit = facts.throughput_unit;
    }
    if (facts.precision && facts.precision != known.precision) {
      known.precision.reset();
    }
  }
}

void sort_cases(std::vector<CaseSamples>& cases) {
  // A case is large, so each is moved once, after its place is known.
  std::vector<CaseSamples*> order;
  order.reserve(cases.size());
  for (CaseSamples& measured : cases) {
    order.push_back(&measured);
  }
  std::stable_sort(order.begin(), order.end(),
                   [](const CaseSamples* a, const CaseSamples* b) { return comes_before(*a, *b); });
  std::vector<CaseSamples> sorted;
  sorted.reserve(cases.size());
  for (CaseSamples* measured : order) {
    sorted.push_back(std::move(*measured));
  }
  cases = std::move(sorted);
}

}  // namespace gpubench::scaling
