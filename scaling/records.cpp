#include "scaling/records.hpp"

#include <algorithm>

namespace gpubench::scaling {
namespace {

void keep(std::vector<double>& values, const std::optional<double>& value) {
  if (value) {
    values.push_back(*value);
  }
}

template <typename Value>
void keep(std::vector<Value>& values, const std::vector<Value>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

std::optional<DeviceType> stated_side(const Sample& sample) { return sample.device_type; }

std::optional<DeviceType> stated_side(const CaseSamples& rows) {
  return rows.side_stated ? std::optional(rows.device_type) : std::nullopt;
}

void complete_from(VariantFacts& facts, const VariantFacts& other) {
  const auto take = [](auto& value, const auto& fallback) { value = value ? value : fallback; };
  if (facts.family.empty()) {
    facts.family = other.family;
  }
  take(facts.effort, other.effort);
  take(facts.threads, other.threads);
  take(facts.devices, other.devices);
  take(facts.ranks, other.ranks);
  take(facts.elements_per_thread, other.elements_per_thread);
}

/// `rows` is a Sample or a CaseSamples. Of gpubench's own rows, the name settles all but the side.
template <typename Rows>
std::string_view conflict(const CaseSamples& known, const Rows& rows, bool foreign) {
  const auto differ = [](const auto& a, const auto& b) { return a && b && a != b; };
  if (differ(stated_side(known), stated_side(rows))) {
    return "DeviceType";
  }
  if (!foreign && !known.foreign) {
    return {};
  }
  if (differ(known.facts.threads, rows.facts.threads)) {
    return "Threads";
  }
  if (differ(known.facts.devices, rows.facts.devices)) {
    return "Devices";
  }
  if (differ(known.facts.ranks, rows.facts.ranks)) {
    return "Ranks";
  }
  return differ(known.problem.precision, rows.problem.precision) ? "Precision" : "";
}

template <typename Rows>
void pool(CaseSamples& into, const Rows& rows) {
  if (into.device.empty()) {
    into.device = rows.device;
  }
  // A tiny base size rounds to the same size for several worker counts.
  into.workers = std::min(into.workers, rows.workers);
  into.run_id = rows.run_id;
  into.valid = into.valid && rows.valid;
  into.validated = into.validated && rows.validated;
  into.max_error = std::max(into.max_error, rows.max_error);
  if (const auto side = stated_side(rows)) {
    into.device_type = *side;
    into.side_stated = true;
  }
  complete_from(into.facts, rows.facts);
  into.problem.complete_from(rows.problem);
  keep(into.phases.alloc_ms, rows.phases.alloc_ms);
  keep(into.phases.upload_ms, rows.phases.upload_ms);
  keep(into.phases.compute_ms, rows.phases.compute_ms);
  keep(into.phases.download_ms, rows.phases.download_ms);
  keep(into.phases.comm_ms, rows.phases.comm_ms);
  keep(into.phases.prepare_ms, rows.phases.prepare_ms);
}

}  // namespace

std::size_t run_key(std::string_view run_id) { return std::hash<std::string_view>()(run_id); }

CaseSamples CaseSamples::named_after(const Sample& sample) {
  return {.machine = sample.machine,
          .task = sample.task,
          .variant = sample.variant,
          .size = sample.size,
          .base_size = sample.base_size,
          .workers = sample.workers,
          .side_stated = false};
}

void CaseSamples::add(const Sample& sample) {
  pool(*this, sample);
  last_run_number = std::max(last_run_number, sample.run_number);
  foreign = foreign || sample.foreign.value_or(false);
  has_source_file = has_source_file || !sample.source_file.empty();
  times_ms.push_back(sample.time_ms);
  if (sample.foreign == false) {
    rounds.push_back({run_key(sample.run_id), sample.round.value_or(0), sample.time_ms});
  }
}

void CaseSamples::add(const CaseSamples& more) {
  pool(*this, more);
  last_run_number = std::max(last_run_number, more.last_run_number);
  foreign = foreign || more.foreign;
  has_source_file = has_source_file || more.has_source_file;
  keep(times_ms, more.times_ms);
  keep(rounds, more.rounds);
}

std::string_view CaseSamples::conflict_with(const Sample& sample) const {
  return conflict(*this, sample, sample.foreign.value_or(false));
}

std::string_view CaseSamples::conflict_with(const CaseSamples& more) const {
  return conflict(*this, more, more.foreign);
}

std::string_view name_of(SkipKind kind) {
  switch (kind) {
    case SkipKind::Failed:
      return "failed";
    case SkipKind::Behind:
      return "behind";
    case SkipKind::TooSlow:
      return "too_slow";
    case SkipKind::Memory:
      return "memory";
    case SkipKind::ThreadLimit:
      return "thread_limit";
    case SkipKind::Unavailable:
      return "unavailable";
    case SkipKind::NoTime:
      return "no_time";
  }
  return {};
}

}  // namespace gpubench::scaling
