#include "scaling/groups.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace gpubench::scaling {
namespace {

bool same_task(const SummaryRow& a, const SummaryRow& b) {
  return a.base_size == b.base_size && a.task == b.task && a.machine == b.machine &&
         a.imported == b.imported;
}

bool same_size(const SummaryRow& a, const SummaryRow& b) {
  return a.size == b.size && same_task(a, b);
}

std::vector<Rows> split(Rows rows, bool (*together)(const SummaryRow&, const SummaryRow&)) {
  std::vector<Rows> groups;
  while (!rows.empty()) {
    std::size_t count = 1;
    while (count < rows.size() && together(rows.front(), rows[count])) {
      ++count;
    }
    groups.push_back(rows.first(count));
    rows = rows.subspan(count);
  }
  return groups;
}

}  // namespace

std::vector<Rows> by_task(Rows rows) { return split(rows, same_task); }

std::vector<Rows> by_size(Rows rows) { return split(rows, same_size); }

const SummaryRow* find_variant(Rows rows, std::string_view variant) {
  const auto found = std::find_if(rows.begin(), rows.end(), [variant](const SummaryRow& row) {
    return row.variant == variant;
  });
  return found == rows.end() ? nullptr : &*found;
}

std::optional<double> valid_median(const SummaryRow* row) {
  return row != nullptr && row->valid ? std::optional(row->time.median) : std::nullopt;
}

std::optional<double> speedup_over(std::optional<double> baseline_ms, const SummaryRow& row) {
  return baseline_ms && row.valid ? std::optional(*baseline_ms / row.time.median) : std::nullopt;
}

bool on_repeated_device(const SummaryRow& row) { return is_repeated_device(row.device); }

bool spans_ranks(const SummaryRow& row) { return row.facts.ranks.has_value(); }

std::optional<std::int64_t> worker_count(const SummaryRow& row) {
  const bool counted = row.facts.family != row.variant && !row.facts.elements_per_thread;
  return counted ? row.facts.workers() : std::nullopt;
}

std::vector<CountedRow> counted_rows(Rows rows) {
  std::vector<CountedRow> counted;
  std::map<std::string_view, const SummaryRow*> one_worker;
  for (const SummaryRow& row : rows) {
    if (const auto workers = worker_count(row); workers && !on_repeated_device(row)) {
      counted.push_back({&row, nullptr, row.facts.family, *workers});
      if (workers == 1) {
        one_worker.emplace(row.facts.family, &row);
      }
    }
  }
  std::erase_if(counted, [&](const CountedRow& row) { return !one_worker.contains(row.family); });
  for (CountedRow& row : counted) {
    row.one_worker = one_worker[row.family];
  }
  std::stable_sort(counted.begin(), counted.end(), [](const CountedRow& a, const CountedRow& b) {
    return std::tie(a.one_worker->device_type, a.family, a.workers) <
           std::tie(b.one_worker->device_type, b.family, b.workers);
  });
  return counted;
}

std::optional<std::int64_t> parallel_threads(const SummaryRow& row) {
  const auto threads = worker_count(row);
  return row.facts.family == parallel_family && threads > 1 ? threads : std::nullopt;
}

}  // namespace gpubench::scaling
