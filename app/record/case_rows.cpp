#include "app/record/case_rows.hpp"

#include <cmath>

namespace gpubench::app {
namespace {

using scaling::DeviceType;

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

DeviceType side_of(bool on_gpu) { return on_gpu ? DeviceType::Gpu : DeviceType::Cpu; }

scaling::ProblemFacts problem_of(const Case& measured, const Findings& found, DeviceType side) {
  scaling::ProblemFacts problem{.flops = found.flops,
                                .bytes_in = found.bytes_in,
                                .bytes_out = found.bytes_out,
                                .precision = found.precision,
                                .resident_bytes = found.resident_bytes,
                                .items = found.items};
  problem.complete_from(
      measured.workload->model.problem(measured.key().size, measured.settings, side));
  return problem;
}

}  // namespace

bool ran_on_gpu(const Case& measured, const Findings& found, const Hardware& hardware) {
  return found.on_gpu.value_or(is_on_gpu(measured.variant, hardware));
}

std::vector<scaling::Sample> samples_of(const Case& measured, const Measurement& measurement,
                                        const Hardware& hardware) {
  const Findings& found = measurement.findings;
  const scaling::CaseKey key = measured.key();
  const DeviceType side = side_of(ran_on_gpu(measured, found, hardware));
  scaling::Sample common{.task = key.task,
                         .variant = key.variant,
                         .size = key.size,
                         .valid = measurement.check.valid,
                         .max_error = if_finite(measurement.check.max_error),
                         .checksum = if_finite(measurement.check.checksum),
                         .device_type = side,
                         .device = found.device.value_or(device_name(measured.variant, hardware)),
                         .base_size = measured.weak_base,
                         .workers = measured.scaled_for,
                         .facts = measured.variant.facts(),
                         .problem = problem_of(measured, found, side),
                         .validated = !found.reference_fault};
  if (found.threads) {
    common.facts.threads = found.threads;
  }
  std::vector<scaling::Sample> samples;
  for (const TimedRun& run : measurement.runs) {
    scaling::Sample& sample = samples.emplace_back(common);
    sample.time_ms = run.ms;
    sample.iterations = run.iterations;
    sample.round = run.round;
    if (const std::optional<gpu::Phases>& phases = run.breakdown.phases) {
      sample.phases = {phases->alloc_ms, phases->upload_ms, phases->compute_ms,
                       phases->download_ms};
    }
    sample.phases.comm_ms = run.breakdown.communication_ms;
    sample.phases.prepare_ms = found.prepare_ms;
  }
  return samples;
}

scaling::CaseNote note_on(const Case& measured, const Measurement& measurement) {
  const scaling::CaseKey key = measured.key();
  scaling::CaseNote note{.task = key.task,
                         .variant = key.variant,
                         .size = key.size,
                         .cold_ms = measurement.cold_ms,
                         .is_gpu_unseen = measurement.findings.is_gpu_unseen,
                         .reference_fault = measurement.findings.reference_fault,
                         .near_miss = measurement.findings.near_miss,
                         .compiles_each_call = measurement.findings.compiles_each_call,
                         .control_ms = measurement.control_ms,
                         .input_precision = measurement.findings.input_precision,
                         .counts = measurement.findings.counts};
  if (const std::optional<gpu::Runtime> runtime = measured.variant.family->runtime) {
    note.runtime = gpu::name_of(*runtime);
  }
  for (const gpu::ClockReport& card : measurement.clocks) {
    note.clocks.push_back({card.uuid, card.lowest_sm_mhz, card.highest_sm_mhz,
                           card.lowest_memory_mhz, card.highest_celsius,
                           card.throttle_reasons.value_or(std::vector<std::string>{})});
  }
  return note;
}

scaling::Skip skip_of(const Case& skipped, scaling::SkipKind kind, const std::string& reason,
                      const Hardware& hardware) {
  const scaling::CaseKey key = skipped.key();
  return {.task = key.task,
          .variant = key.variant,
          .size = key.size,
          .reason = reason,
          .kind = kind,
          .device_type = side_of(is_on_gpu(skipped.variant, hardware)),
          .facts = skipped.variant.facts()};
}

}  // namespace gpubench::app
