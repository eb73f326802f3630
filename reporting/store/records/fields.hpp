#pragma once

// The columns of the files that are the record, each declared once for reading and for writing.
// `visit(name, member)` is called for each column in the file's order; a third argument says more
// about the column than its type does.

#include <cstddef>

#include "scaling/records.hpp"

namespace gpubench::reporting {

struct AsTask {};
struct AsVariant {};
struct AsMachine {};
struct AsPositive {};
struct AsChecksum {};
struct AsAmount {};  ///< A number of 0 or more, written with all its digits.
struct AsTrueIfAbsent {};
/// Anything else is no value, since a person's file may use the column's name in another sense.
struct AsNumberIfAny {};

void visit_variant_facts(auto& facts, auto&& visit) {
  visit("Family", facts.family);
  visit("Effort", facts.effort);
  visit("Threads", facts.threads);
  visit("Devices", facts.devices);
  visit("Ranks", facts.ranks);
}

struct SampleFields {
  using Record = scaling::Sample;
  static constexpr std::size_t required = 6;
  bool weak = false;

  void operator()(auto& sample, auto&& visit) const {
    visit("TaskName", sample.task, AsTask{});
    visit("Variant", sample.variant, AsVariant{});
    visit("InputSize", sample.size, AsPositive{});
    visit("RunNumber", sample.run_number);
    visit("TimeMs", sample.time_ms, AsPositive{});
    visit("IsValid", sample.valid);
    visit("Iterations", sample.iterations);
    visit("AllocMs", sample.phases.alloc_ms);
    visit("UploadMs", sample.phases.upload_ms);
    visit("ComputeMs", sample.phases.compute_ms);
    visit("DownloadMs", sample.phases.download_ms);
    visit("MaxError", sample.max_error);
    visit("Checksum", sample.checksum, AsChecksum{});
    visit("DeviceType", sample.device_type);
    visit("Device", sample.device);
    visit("RunId", sample.run_id);
    if (weak) {
      visit("BaseSize", sample.base_size);
      visit("Workers", sample.workers);
    }
    visit("Machine", sample.machine, AsMachine{});
    visit("CaseRuns", sample.case_runs);
    visit("CommMs", sample.phases.comm_ms);
    visit_variant_facts(sample.facts, visit);
    visit("Precision", sample.problem.precision);
    visit("Flops", sample.problem.flops, AsAmount{});
    visit("BytesIn", sample.problem.bytes_in, AsAmount{});
    visit("BytesOut", sample.problem.bytes_out, AsAmount{});
    visit("Validated", sample.validated, AsTrueIfAbsent{});
    visit("Work", sample.problem.work, AsAmount{});
    visit("Elements", sample.problem.elements);
    visit("ElementsPerThread", sample.facts.elements_per_thread);
    visit("Foreign", sample.foreign);
    visit("SourceFile", sample.source_file);
    visit("Round", sample.round, AsNumberIfAny{});
    visit("PrepareMs", sample.phases.prepare_ms);
    visit("ResidentBytes", sample.problem.resident_bytes, AsAmount{});
    visit("ItemsPerCall", sample.problem.items, AsAmount{});
  }

  /// Files from before 2.0 do not say who timed a row. gpubench gave each of its own a run and a
  /// count of repetitions, and an error or a checksum unless a workload had its own check.
  static void complete(Record& row) {
    const bool is_workload = (row.validated || !row.device.empty()) && row.case_runs &&
                             row.facts.effort && row.problem.bytes_in;
    row.foreign = row.foreign.value_or(row.run_id.empty() || !row.iterations ||
                                       !(row.max_error || row.checksum || is_workload));
  }
};

struct SkipFields {
  using Record = scaling::Skip;
  static constexpr std::size_t required = 4;

  void operator()(auto& skip, auto&& visit) const {
    visit("TaskName", skip.task);
    visit("Variant", skip.variant);
    visit("InputSize", skip.size);
    visit("Reason", skip.reason);
    visit("RunId", skip.run_id);
    visit("Machine", skip.machine, AsMachine{});
    visit("Kind", skip.kind);
    visit("DeviceType", skip.device_type);
    visit_variant_facts(skip.facts, visit);
  }
};

struct LimitFields {
  using Record = scaling::Limit;
  static constexpr std::size_t required = 6;

  void operator()(auto& limit, auto&& visit) const {
    visit("DeviceType", limit.device_type);
    visit("Device", limit.device);
    visit("Quantity", limit.quantity);
    visit("Detail", limit.detail);
    visit("Value", limit.value);
    visit("Unit", limit.unit);
    visit("RunId", limit.run_id);
    visit("Machine", limit.machine, AsMachine{});
  }
};

struct JobFields {
  using Record = scaling::BatchJob;
  static constexpr std::size_t required = 10;

  void operator()(auto& job, auto&& visit) const {
    visit("TaskName", job.task, AsTask{});
    visit("Variant", job.variant, AsVariant{});
    visit("InputSize", job.size, AsPositive{});
    visit("Job", job.job);
    visit("Policy", job.policy);
    visit("JobsPerGpu", job.jobs_per_gpu);
    visit("DeviceIndex", job.device_index);
    visit("WaitMs", job.wait_ms);
    visit("TimeMs", job.time_ms);
    visit("IsValid", job.valid);
    visit("RunId", job.run_id);
    visit("Machine", job.machine, AsMachine{});
    visit("BatchJobs", job.batch_jobs);
    visit("Status", job.status);
    visit("Device", job.device);
    visit("ReservedBytes", job.reserved_bytes);
    visit("StartMs", job.start_ms);
  }
};

}  // namespace gpubench::reporting
