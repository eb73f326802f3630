#include "app/plan/variant_selector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "app/plan/thread_counts.hpp"
#include "app/process/status.hpp"

namespace gpubench::app {
namespace {

std::vector<int> doubling_up_to(int most) {
  std::vector<int> counts = powers_below(2, most);
  counts.push_back(most);
  return counts;
}

std::vector<int> choose_threads(const Request& request) {
  std::vector<int> counts =
      request.variants.threads.empty() ? request.default_threads : request.variants.threads;
  std::ranges::sort(counts);
  return counts;
}

/// Replaces each variant with one for each value of a setting.
template <typename Setting, typename Values>
void vary(std::vector<Variant>& variants, Setting Variant::* setting, const Values& values) {
  std::vector<Variant> varied;
  for (const Variant& variant : variants) {
    for (const auto value : values) {
      varied.emplace_back(variant).*setting = value;
    }
  }
  variants = std::move(varied);
}

std::string tuning_of(const Workload& workload, const Family& family, const Settings& settings) {
  std::string tuning;
  for (const Parameter& parameter : workload.parameters) {
    if (parameter.tunes != nullptr && *parameter.tunes == family &&
        parameter.value_in(settings) != parameter.fallback) {
      tuning += parameter.name_tag + parameter.value_in(settings);
    }
  }
  return tuning;
}

std::string thread_limit_reason(const Variant& variant, const Hardware& hardware) {
  if (variant.threads() > hardware.cpu.thread_limit) {
    return fmt::format("OMP_THREAD_LIMIT is {}", hardware.cpu.thread_limit);
  }
  if (variant.family->uses_blas && hardware.blas &&
      variant.threads() > hardware.blas->max_threads) {
    return fmt::format("{} runs at most {} threads", hardware.blas->library,
                       hardware.blas->max_threads);
  }
  return "";
}

std::string cpu_skip_reason(const Variant& variant, const Hardware& hardware) {
  if (variant.forced_isa && std::ranges::count(hardware.isas, *variant.forced_isa) == 0) {
    return fmt::format("this CPU has no {}", instruction_set(*variant.forced_isa).token);
  }
  if (variant.family->uses_blas && !hardware.blas) {
    return "this build has no BLAS library";
  }
  if (variant.family->counted == Counted::ranks && variant.workers > hardware.ranks) {
    return fmt::format("only {} ranks were launched", hardware.ranks);
  }
  return "";
}

/// One thread, the fast cores, and the top of the range. That is every count on a desktop.
bool is_needed_for_scaling(int threads, const host::Topology& cpu) {
  return threads == 1 || threads == cpu.fast_cores || 8 * threads >= cpu.usable_cores;
}

void require_distinct_names(const std::vector<Case>& cases) {
  std::map<std::string, const Family*> owners;
  for (const Case& planned : cases) {
    const auto [owner, is_new] = owners.emplace(planned.variant.name(), planned.variant.family);
    if (!is_new) {
      throw UsageError(fmt::format(
          "{}: {} is the name of a variant, and of another on that many threads; rename {} or {}",
          planned.workload->name(), owner->first, owner->second->name,
          planned.variant.family->name));
    }
  }
}

}  // namespace

VariantSelector::VariantSelector(const Request& request, const Hardware& hardware)
    : request_(&request),
      hardware_(&hardware),
      devices_(request.devices, hardware),
      threads_(choose_threads(request)) {}

bool VariantSelector::has_typed_count(const Family& family) const {
  return !request_->variants.threads.empty() ||
         std::ranges::any_of(request_->variants.requests, [&](const VariantRequest& request) {
           return request.workers && *request.family == family;
         });
}

std::vector<int> VariantSelector::default_thread_counts(const Family& family) const {
  const host::Topology& cpu = hardware_->cpu;
  const bool typed = !request_->variants.threads.empty();
  const bool takes_ladder = family.effort == Effort::Library || family.all_cores_by_default;
  std::vector<int> counts = takes_ladder && !typed ? thread_ladder(cpu) : threads_;
  const int most = counts.back();
  int limit = typed ? most : cpu.thread_limit;
  if (family.uses_blas && hardware_->blas) {
    limit = std::min(limit, hardware_->blas->max_threads);
  }
  // A typed count stays, so that its skip says why it did not run.
  if (!typed) {
    std::erase_if(counts, [&](int count) { return count > limit; });
  }
  counts.push_back(std::min(most, limit));
  return counts;
}

std::vector<int> VariantSelector::default_worker_counts(const Family& family) const {
  if (family.counted == Counted::threads) {
    return default_thread_counts(family);
  }
  if (family.counted == Counted::devices) {
    std::vector<int> counts(
        std::max<std::size_t>(1, devices_.several(*family.runtime).indexes.size()));
    std::iota(counts.begin(), counts.end(), 1);
    return counts;
  }
  return doubling_up_to(family.counted == Counted::ranks ? hardware_->ranks : 1);
}

std::set<int> VariantSelector::worker_counts(const Family& family) const {
  std::set<int> counts;
  bool default_ones = request_->variants.requests.empty();
  for (const VariantRequest& request : request_->variants.requests) {
    if (*request.family == family && request.workers) {
      counts.insert(*request.workers);
    } else if (*request.family == family) {
      default_ones = true;
    }
  }
  if (default_ones) {
    std::ranges::copy(default_worker_counts(family), std::inserter(counts, counts.end()));
  }
  return counts;
}

std::vector<Variant> VariantSelector::with_settings(const Family& family) const {
  const WantedVariants& asked = request_->variants;
  std::vector<Variant> variants{{.family = &family,
                                 .cold_cache = asked.cold_cache,
                                 .shares_cores = request_->scheduling == Scheduling::pooled}};
  if (family.follows_isa && !asked.isas.empty()) {
    vary(variants, &Variant::forced_isa, asked.isas);
  }
  // OpenCL's halos always pass through the host.
  if (family.runtime == gpu::Runtime::cuda && family.counted == Counted::devices) {
    vary(variants, &Variant::peer_access, asked.peer_access);
  }
  if (family.runtime == gpu::Runtime::cuda && family.counted != Counted::ranks) {
    vary(variants, &Variant::pinned, asked.pinned);
  }
  if (!request_->elements_per_thread.empty()) {
    vary(variants, &Variant::elements_per_thread, request_->elements_per_thread);
  }
  vary(variants, &Variant::workers, worker_counts(family));
  if (family.all_cores_by_default && !has_typed_count(family) && !variants.empty()) {
    // From all cores down, so that the counts that are far behind show before one thread is tried.
    std::ranges::reverse(variants);
    variants.front().count_in_name = false;
  }
  return variants;
}

Rivals VariantSelector::rivals_of(const Variant& variant, const TaskRequest& task) const {
  const Family& family = *variant.family;
  if (family.counted == Counted::threads && has_typed_count(family)) {
    return Rivals::none;
  }
  if (task.is_searched || request_->rivals == Rivals::side) {
    return Rivals::side;
  }
  if (family.all_cores_by_default) {
    return variant.count_in_name ? Rivals::thread_counts : Rivals::none;
  }
  return is_needed_for_scaling(variant.threads(), hardware_->cpu) ? Rivals::none : request_->rivals;
}

std::string VariantSelector::assign_devices(Variant& variant) const {
  const Family& family = *variant.family;
  if (family.runtime && family.counted == Counted::ranks && !hardware_->rank_without_gpu.empty()) {
    return hardware_->rank_without_gpu;
  }
  // Ranks find their own devices, each on its node.
  if (!family.runtime || family.counted == Counted::ranks) {
    return cpu_skip_reason(variant, *hardware_);
  }
  // The jobs of a single-device variant are spread over all of the devices.
  const bool as_jobs = request_->scheduling == Scheduling::pooled;
  const DeviceList list = family.counted == Counted::devices || as_jobs
                              ? devices_.several(*family.runtime)
                              : devices_.single(*family.runtime);
  if (list.indexes.empty()) {
    return list.why_empty;
  }
  if (static_cast<std::size_t>(variant.workers) > list.indexes.size()) {
    return fmt::format("needs {} devices, and has {} (--gpus may repeat one)", variant.workers,
                       list.indexes.size());
  }
  variant.devices.assign(list.indexes.begin(),
                         as_jobs ? list.indexes.end() : list.indexes.begin() + variant.workers);
  return "";
}

std::vector<Case> VariantSelector::cases(const TaskRequest& task) const {
  std::vector<Case> all;
  for (const Implementation& implementation : task.workload->implementations) {
    if (!request_->admits(implementation.family)) {
      continue;
    }
    for (Variant& variant : with_settings(implementation.family)) {
      variant.tuning = tuning_of(*task.workload, implementation.family, task.settings);
      variant.of_old_version = implementation.of_old_version;
      const std::string over_limit = thread_limit_reason(variant, *hardware_);
      std::string skip_reason = over_limit.empty() ? assign_devices(variant) : over_limit;
      if (skip_reason.empty() && implementation.skip_reason) {
        skip_reason = implementation.skip_reason(variant, *hardware_);
      }
      all.push_back({.workload = task.workload,
                     .implementation = &implementation,
                     .settings = task.settings,
                     .variant = variant,
                     .skip_reason = skip_reason,
                     .skip_kind = over_limit.empty() ? scaling::SkipKind::Unavailable
                                                     : scaling::SkipKind::ThreadLimit,
                     .rivals = rivals_of(variant, task),
                     .run_limit_seconds = task.run_limit_seconds});
    }
  }
  require_distinct_names(all);
  return all;
}

}  // namespace gpubench::app
