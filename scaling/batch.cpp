#include "scaling/batch.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace gpubench::scaling {
namespace {

using Batch = std::vector<const BatchJob*>;

bool completed(const BatchJob& job) { return job.status == job_done && job.valid && job.time_ms; }

std::vector<BatchDeviceShare> device_shares(const Batch& batch, std::int64_t completed_jobs) {
  std::map<std::optional<std::int64_t>, BatchDeviceShare> by_index;
  for (const BatchJob* job : batch) {
    if (job->device_index || completed(*job)) {
      BatchDeviceShare& share = by_index[job->device_index];
      share.index = job->device_index;
      share.device = share.device.empty() ? job->device : share.device;
      share.jobs += completed(*job) ? 1 : 0;
      share.peak_reserved_bytes = std::max(share.peak_reserved_bytes, job->reserved_bytes);
    }
  }
  std::vector<BatchDeviceShare> shares;
  for (auto& [index, share] : by_index) {
    share.percent = 100 * static_cast<double>(share.jobs) /
                    static_cast<double>(std::max<std::int64_t>(completed_jobs, 1));
    shares.push_back(std::move(share));
  }
  return shares;
}

BatchRow summarise_batch(const Batch& batch) {
  const BatchJob& first = *batch.front();
  BatchRow row{.machine = first.machine,
               .run_id = first.run_id,
               .variant = first.variant,
               .policy = first.policy,
               .jobs_per_gpu = first.jobs_per_gpu,
               .jobs = std::ssize(batch)};
  std::vector<double> latencies;
  for (const BatchJob* job : batch) {
    row.valid = row.valid && (job->valid || job->status != job_done);
    if (job->start_ms) {
      row.elapsed_ms =
          std::max(row.elapsed_ms.value_or(0), *job->start_ms + job->time_ms.value_or(0));
    }
    if (completed(*job)) {
      latencies.push_back(job->wait_ms.value_or(0) + *job->time_ms);
    }
  }
  row.completed = std::ssize(latencies);
  if (row.elapsed_ms > 0) {
    row.jobs_per_second = 1000 * static_cast<double>(row.completed) / *row.elapsed_ms;
  }
  if (!latencies.empty()) {
    row.median_latency_ms = median(latencies);
    row.p99_latency_ms = percentile(latencies, 99);
  }
  row.devices = device_shares(batch, row.completed);
  return row;
}

}  // namespace

std::vector<BatchRow> summarise_batches(const std::vector<BatchJob>& jobs) {
  using Text = std::string_view;
  std::map<std::tuple<Text, Text, Text, Text, std::int64_t>, std::size_t> places;
  std::vector<Batch> batches;
  for (const BatchJob& job : jobs) {
    const auto [place, added] = places.try_emplace(
        {job.machine, job.run_id, job.variant, job.policy, job.jobs_per_gpu}, batches.size());
    if (added) {
      batches.emplace_back();
    }
    batches[place->second].push_back(&job);
  }
  std::vector<BatchRow> rows(batches.size());
  std::transform(batches.begin(), batches.end(), rows.begin(), summarise_batch);
  return rows;
}

}  // namespace gpubench::scaling
