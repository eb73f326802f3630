#include <algorithm>
#include <limits>

#include "scaling/caveat_rules.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::scaling {
namespace {

/// Cards for games and inference have 1/32 or 1/64, and those for science 1/2.
constexpr double slow_fp64_ratio = 1.0 / 8;

std::vector<std::int64_t> sizes_of(const CasesBySize& cases) {
  std::vector<std::int64_t> sizes;
  sizes.reserve(cases.size());
  for (const auto& [size, rows] : cases) {
    sizes.push_back(size);
  }
  return sizes;
}

/// gpubench's own cases are compared by their intervals, so that noise is not taken for a fall.
bool falls_by_half(const SummaryRow& smaller, const SummaryRow& larger) {
  return smaller.foreign || larger.foreign ? 2 * larger.time.median < smaller.time.median
                                           : 2 * larger.time.median_high < smaller.time.median_low;
}

void check_growth(const CasesBySize& cases, DeviceType side, std::vector<Caveat>& caveats) {
  const SummaryRow* slowest = nullptr;  // Of the best cases at up to half the size.
  auto smaller = cases.begin();
  for (const auto& [size, rows] : cases) {
    for (; smaller->first <= size / 2; ++smaller) {
      const SummaryRow* best = smaller->second.front();
      slowest = slowest == nullptr || best->time.median > slowest->time.median ? best : slowest;
    }
    if (slowest != nullptr && falls_by_half(*slowest, *rows.front())) {
      caveats.emplace_back(caveat::FallingTime{side, slowest->size, slowest->time.median, size,
                                               rows.front()->time.median});
      return;
    }
  }
}

/// One way, in GB/s. For an unknown card it is that of 16 lanes of PCIe 5.
double fastest_link(const SummaryRow& row) {
  const Card* card = card_mentioned_in(row.device);
  card = card == nullptr ? card_mentioned_in(row.variant) : card;
  return card == nullptr ? 64 : card->link_gbps.value_or(std::numeric_limits<double>::infinity());
}

void check_transfers(const CasesBySize& gpu, std::vector<Caveat>& caveats) {
  std::optional<caveat::NoTransfers> fastest;
  for (const auto& [size, rows] : gpu) {
    for (const SummaryRow* row : rows) {
      const double bytes = std::max(row->problem.bytes_in, row->problem.bytes_out).value_or(0);
      const double rate = bytes / row->facts.devices.value_or(1) / row->time.median / 1e6;
      if (row->foreign && rate > (fastest ? fastest->gigabytes_per_second : 0) &&
          rate > fastest_link(*row)) {
        fastest = {row->variant, size, rate, fastest_link(*row)};
      }
    }
  }
  if (fastest) {
    caveats.emplace_back(std::move(*fastest));
  }
}

/// A difference in precision explains one in bytes, and has a caveat of its own.
void check_inputs(const Evidence& evidence, std::int64_t size, std::vector<Caveat>& caveats) {
  const ProblemFacts& cpu = evidence.cpu.at(size).front()->problem;
  const ProblemFacts& gpu = evidence.gpu.at(size).front()->problem;
  const bool unlike_precision = cpu.precision && gpu.precision && cpu.precision != gpu.precision;
  if (cpu.bytes_in && gpu.bytes_in && !unlike_precision &&
      std::max(*cpu.bytes_in, *gpu.bytes_in) > 1.1 * std::min(*cpu.bytes_in, *gpu.bytes_in)) {
    caveats.emplace_back(caveat::UnlikeInput{size, *cpu.bytes_in, *gpu.bytes_in});
  }
}

bool was_skipped_as_slower(const Evidence& evidence, const std::string& variant,
                           std::int64_t size) {
  return std::ranges::any_of(evidence.cpu_skips, [&](const Skip* skip) {
    return skip->size == size && skip->variant == variant &&
           (skip->kind == SkipKind::Behind || skip->kind == SkipKind::TooSlow);
  });
}

bool is_named_as_left_out(const std::string& family, const std::vector<Caveat>& caveats) {
  return std::ranges::any_of(caveats, [&](const Caveat& caveat) {
    const auto* left_out = std::get_if<caveat::LeftOut>(&caveat);
    return left_out != nullptr &&
           std::ranges::count(left_out->variants, family, &caveat::LeftOut::Variant::family) > 0;
  });
}

/// Whether the other side wins at a size where `best`, the best of its own elsewhere, has no
/// result.
bool is_missed_at(std::int64_t size, const SummaryRow& best, const Evidence& evidence) {
  const bool on_gpu = best.device_type == DeviceType::Gpu;
  const std::vector<const SummaryRow*>& rows = evidence.side(best.device_type).at(size);
  return evidence.cpu.contains(size) && evidence.gpu.contains(size) &&
         lead_of(*evidence.cpu.at(size).front(), *evidence.gpu.at(size).front()).winner ==
             (on_gpu ? Winner::Cpu : Winner::Gpu) &&
         std::ranges::find(rows, best.variant, &SummaryRow::variant) == rows.end() &&
         !was_skipped_as_slower(evidence, best.variant, size);
}

/// gpubench gives its own reasons where a GPU variant stops, or a variant starts late. The searches
/// of releases 1 and 2 kept only each size's best variant, so only swept sizes count.
void check_best_ran(const Evidence& evidence, DeviceType side, std::vector<Caveat>& caveats) {
  const SummaryRow* smaller = nullptr;
  for (const auto& [size, rows] : evidence.side(side)) {
    if (!evidence.swept_sizes.contains(size)) {
      continue;
    }
    const SummaryRow* larger = rows.front();
    for (const auto& [best, other] : {std::pair(smaller, larger), std::pair(larger, smaller)}) {
      if (smaller != nullptr && (best->foreign || (side == DeviceType::Cpu && best == smaller)) &&
          is_missed_at(other->size, *best, evidence) &&
          !is_named_as_left_out(best->facts.family, caveats)) {
        caveats.emplace_back(caveat::MissingVariant{side, best->variant, best->size, other->size});
        return;
      }
    }
    smaller = larger;
  }
}

/// A program that does not wait for the device times only the launch, which never grows.
void check_gpu_time_grows(const Evidence& evidence, std::vector<Caveat>& caveats) {
  constexpr double cpu_growth = 100;
  constexpr double flat_growth = 2;
  const std::int64_t peak = *evidence.peak_size;
  const SummaryRow& gpu = *evidence.gpu.at(peak).front();
  const double cpu_ms = evidence.cpu.at(peak).front()->time.median;
  if (!gpu.foreign || gpu.time.median >= cpu_ms) {
    return;
  }
  for (const auto& [size, rows] : evidence.gpu) {
    const auto same = std::ranges::find(rows, gpu.variant, &SummaryRow::variant);
    const auto cpu = evidence.cpu.find(size);
    if (same == rows.end() || cpu == evidence.cpu.end()) {
      continue;
    }
    const double growth = cpu_ms / cpu->second.front()->time.median;
    if (size < peak && growth >= cpu_growth &&
        gpu.time.median < flat_growth * (*same)->time.median) {
      caveats.emplace_back(caveat::FlatGpuTime{gpu.variant, size, peak, growth});
      return;
    }
  }
}

/// At the size of the top speedup, or else at the first where they differ.
void check_precisions(const Evidence& evidence, std::vector<Caveat>& caveats) {
  std::vector<std::int64_t> sizes = sizes_of(evidence.gpu);
  sizes.insert(sizes.begin(), *evidence.peak_size);
  for (const std::int64_t size : sizes) {
    if (!evidence.cpu.contains(size)) {
      continue;
    }
    const SummaryRow& cpu = *evidence.cpu.at(size).front();
    const SummaryRow& gpu = *evidence.gpu.at(size).front();
    if (cpu.problem.precision && gpu.problem.precision &&
        cpu.problem.precision != gpu.problem.precision) {
      caveat::UnlikePrecision unlike{*cpu.problem.precision, *gpu.problem.precision};
      if (cpu.max_error && gpu.max_error) {
        unlike = {unlike.cpu, unlike.gpu, size, cpu.max_error, gpu.max_error};
      }
      caveats.emplace_back(unlike);
      return;
    }
  }
}

/// From the run's record of the card, or else from its measured limits.
std::optional<double> fp64_ratio_of(const SummaryRow& gpu, const Evidence& evidence) {
  if (const RunRecord* run = evidence.run_of(gpu)) {
    for (const DeviceRecord& device : run->machine.devices) {
      if (device.name == gpu.device && device.fp64_ratio) {
        return device.fp64_ratio;
      }
    }
  }
  const auto peak = [&](std::string_view quantity) {
    double highest = 0;
    for (const Limit& limit : evidence.results->limits) {
      if (limit.quantity == quantity && limit.device == gpu.device &&
          limit.machine == gpu.machine) {
        highest = std::max(highest, limit.value);
      }
    }
    return highest;
  };
  const double fp64 = peak(fp64_limit);
  const double fp32 = peak(fp32_limit);
  return fp64 > 0 && fp32 > 0 ? std::optional(fp64 / fp32) : std::nullopt;
}

void check_fp64_speed(const SummaryRow& gpu, const Evidence& evidence,
                      std::vector<Caveat>& caveats) {
  if (gpu.problem.precision != Precision::Fp64) {
    return;
  }
  if (const auto ratio = fp64_ratio_of(gpu, evidence); ratio > 0 && ratio <= slow_fp64_ratio) {
    caveats.emplace_back(caveat::SlowFp64{gpu.device, *ratio});
  }
}

void check_validation(const Evidence& evidence, std::vector<Caveat>& caveats) {
  std::set<std::string> variants;
  bool is_any_validated = false;
  for (const CasesBySize* side : {&evidence.cpu, &evidence.gpu}) {
    for (const auto& [size, rows] : *side) {
      for (const SummaryRow* row : rows) {
        // A workload's faulty reference has a caveat of its own.
        if (!row->validated && evidence.note_on(*row) == nullptr) {
          variants.insert(row->variant);
        } else {
          is_any_validated = true;
        }
      }
    }
  }
  if (!variants.empty() && !is_any_validated) {
    caveats.emplace_back(caveat::NotValidated{});
  } else if (!variants.empty()) {
    caveats.emplace_back(caveat::NotValidated{{variants.begin(), variants.end()}});
  }
}

}  // namespace

void check_timings(const Evidence& evidence, std::vector<Caveat>& caveats) {
  check_transfers(evidence.gpu, caveats);
  check_growth(evidence.cpu, DeviceType::Cpu, caveats);
  check_growth(evidence.gpu, DeviceType::Gpu, caveats);
  if (evidence.peak_size) {
    check_gpu_time_grows(evidence, caveats);
    check_best_ran(evidence, DeviceType::Cpu, caveats);
    check_best_ran(evidence, DeviceType::Gpu, caveats);
    check_precisions(evidence, caveats);
    check_inputs(evidence, *evidence.peak_size, caveats);
    check_fp64_speed(*evidence.gpu.at(*evidence.peak_size).front(), evidence, caveats);
  } else if (!evidence.cpu.empty() && !evidence.gpu.empty() &&
             std::ranges::none_of(evidence.gpu, [&](const auto& entry) {
               return evidence.cpu.contains(entry.first);
             })) {
    caveats.emplace_back(caveat::NoCommonSize{sizes_of(evidence.cpu), sizes_of(evidence.gpu)});
  }
  check_validation(evidence, caveats);
}

}  // namespace gpubench::scaling
