#include <algorithm>
#include <set>

#include "scaling/caveat_rules.hpp"

namespace gpubench::scaling {
namespace {

/// A variant this far behind its side's best is taken to stay behind.
constexpr double clearly_slower = 1.5;
/// Beyond what any core reads from its last cache, and any link to a GPU carries.
constexpr double impossible_bytes_per_thread_ms = 500e6;
constexpr double large_bytes = 1 << 22;

void check_case_notes(const Evidence& evidence, std::vector<Caveat>& caveats) {
  std::optional<caveat::FaultyReference> reference;
  std::set<std::string> unseen;
  std::set<std::string> compiling;
  for (const CasesBySize* side : {&evidence.cpu, &evidence.gpu}) {
    for (const auto& [size, rows] : *side) {
      for (const SummaryRow* row : rows) {
        const CaseNote* note = evidence.note_on(*row);
        if (note != nullptr && note->reference_fault && !reference) {
          reference = {*note->reference_fault, size};
        }
        if (note != nullptr && note->is_gpu_unseen) {
          unseen.insert(row->variant);
        }
        if (note != nullptr && note->compiles_each_call) {
          compiling.insert(row->facts.family);
        }
      }
    }
  }
  if (!unseen.empty()) {
    caveats.emplace_back(caveat::UnseenGpu{{unseen.begin(), unseen.end()}});
  }
  if (reference) {
    caveats.emplace_back(*reference);
  }
  if (!compiling.empty()) {
    caveats.emplace_back(caveat::CompilesEachCall{{compiling.begin(), compiling.end()}});
  }
}

/// The store keeps other code out of one machine's rows, but not out of another machine's.
void check_same_code(const Evidence& evidence, std::vector<Caveat>& caveats) {
  std::set<std::string_view> versions;
  for (const CasesBySize* side : {&evidence.cpu, &evidence.gpu}) {
    for (const auto& [size, rows] : *side) {
      if (const RunRecord* run = evidence.run_of(*rows.front());
          is_own_task(run, evidence.key.task)) {
        versions.insert(run->fingerprint_of(evidence.key.task));
      }
    }
  }
  if (versions.size() > 1 && !evidence.key.gpu_machine.empty()) {
    caveats.emplace_back(caveat::OtherGpuCode{});
  }
}

class LeftOutVariants {
 public:
  explicit LeftOutVariants(const Evidence& evidence) : evidence_(&evidence) {}

  void consider(const SummaryRow& invalid) {
    const CasesBySize& side = evidence_->side(invalid.device_type);
    const auto valid = side.find(invalid.size);
    const bool is_behind =
        valid != side.end() &&
        invalid.time.median > clearly_slower * valid->second.front()->time.median;
    if (!is_behind || !was_measured_at(invalid.variant, side, side.rbegin()->first)) {
      add({invalid.variant, invalid.facts.family, invalid.device_type, invalid.size, true,
           near_miss_of(invalid.variant)});
    }
  }

  void consider(const Skip& skip, DeviceType type) {
    const CasesBySize& side = evidence_->side(type);
    if (skip.kind == SkipKind::Behind || skip.kind == SkipKind::TooSlow ||
        side.lower_bound(skip.size) == side.end() ||
        was_measured_at(skip.variant, side, skip.size)) {
      return;
    }
    bool was_behind = false;  // At the last size at which it ran.
    for (const auto& [size, rows] : side) {
      const auto own = std::ranges::find(rows, skip.variant, &SummaryRow::variant);
      if (own != rows.end()) {
        was_behind = (*own)->time.median > clearly_slower * rows.front()->time.median;
      }
    }
    if (!was_behind) {
      add({skip.variant, skip.facts.family, type, skip.size});
    }
  }

  caveat::LeftOut found;

 private:
  [[nodiscard]] bool was_measured_at(const std::string& variant, const CasesBySize& side,
                                     std::int64_t size) const {
    const auto is_it = [&](const SummaryRow* row) {
      return row->variant == variant && row->size == size;
    };
    const auto valid = side.find(size);
    return std::ranges::any_of(evidence_->invalid, is_it) ||
           (valid != side.end() && std::ranges::any_of(valid->second, is_it));
  }

  /// Nothing unless it was close at every size at which it is invalid.
  [[nodiscard]] std::optional<NearMiss> near_miss_of(const std::string& variant) const {
    NearMiss widest;
    for (const SummaryRow* row : evidence_->invalid) {
      if (row->variant != variant) {
        continue;
      }
      const CaseNote* note = evidence_->note_on(*row);
      if (note == nullptr || !note->near_miss) {
        return std::nullopt;
      }
      widest = {std::max(widest.tolerance, note->near_miss->tolerance),
                std::max(widest.absolute_tolerance, note->near_miss->absolute_tolerance)};
    }
    return widest;
  }

  void add(caveat::LeftOut::Variant variant) {
    const auto same =
        std::ranges::find(found.variants, variant.family, &caveat::LeftOut::Variant::family);
    if (same == found.variants.end()) {
      found.variants.push_back(std::move(variant));
    } else if (same->name != variant.name) {
      same->name = variant.family;
    }
  }

  const Evidence* evidence_;
};

void check_left_out(const Evidence& evidence, std::vector<Caveat>& caveats) {
  LeftOutVariants left_out(evidence);
  for (const SummaryRow* row : evidence.invalid) {
    if (row->foreign || is_own_task(evidence.run_of(*row), row->task)) {
      left_out.consider(*row);
    }
  }
  for (const DeviceType side : {DeviceType::Cpu, DeviceType::Gpu}) {
    for (const Skip* skip : side == DeviceType::Cpu ? evidence.cpu_skips : evidence.gpu_skips) {
      if (skip->kind == SkipKind::NoTime ||
          is_own_task(evidence.results->find_run(skip->run_id), skip->task)) {
        left_out.consider(*skip, side);
      }
    }
  }
  if (!left_out.found.variants.empty()) {
    caveats.emplace_back(std::move(left_out.found));
  }
}

void check_speed_is_possible(const Evidence& evidence, std::vector<Caveat>& caveats) {
  for (const CasesBySize* side : {&evidence.gpu, &evidence.cpu}) {
    if (side->empty()) {
      continue;
    }
    const SummaryRow& best = *side->rbegin()->second.front();
    const double bytes = best.problem.bytes_in.value_or(0) + best.problem.bytes_out.value_or(0);
    const double most_bytes =
        best.time.median * best.facts.threads.value_or(1) * impossible_bytes_per_thread_ms;
    if (bytes >= large_bytes && bytes > most_bytes &&
        is_own_task(evidence.run_of(best), best.task)) {
      caveats.emplace_back(
          caveat::FasterThanMemory{best.variant, best.size, best.time.median, bytes});
      return;
    }
  }
}

void check_gpu_is_prepared(const Evidence& evidence, std::vector<Caveat>& caveats) {
  const SummaryRow* best = evidence.peak_size ? evidence.gpu.at(*evidence.peak_size)[0] : nullptr;
  if (best != nullptr && best->problem.resident_bytes > 0 && !best->phases.prepare_ms) {
    caveats.emplace_back(caveat::UnpreparedGpu{best->variant});
  }
}

}  // namespace

void check_own_code(const Evidence& evidence, std::vector<Caveat>& caveats) {
  check_same_code(evidence, caveats);
  check_case_notes(evidence, caveats);
  check_speed_is_possible(evidence, caveats);
  check_gpu_is_prepared(evidence, caveats);
  check_left_out(evidence, caveats);
}

}  // namespace gpubench::scaling
