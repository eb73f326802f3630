#include "scaling/granularity.hpp"

#include <cmath>
#include <map>

#include "scaling/variant_name.hpp"

namespace gpubench::scaling {
namespace {

void infer_weak_origin(GranularityRow& row, std::int64_t smallest_size, const TaskModel* model) {
  row.base_size = smallest_size;
  if (model != nullptr) {
    const double workers = model->work(row.size, {}) / model->work(smallest_size, {});
    if (workers < 1e18) {
      row.workers = std::llround(workers);
    }
  }
}

void add_size(std::vector<GranularityRow>& rows, Rows size, const TaskModel* model) {
  std::map<std::string_view, const SummaryRow*> baselines;
  for (const SummaryRow& row : size) {  // By falling ept, so a family's first is its largest.
    if (const VariantName name = parse_variant(row.variant); name.ept && row.valid) {
      baselines.emplace(name.family, &row);
    }
  }
  for (const SummaryRow& row : size) {
    const VariantName name = parse_variant(row.variant);
    if (!name.ept) {
      continue;
    }
    GranularityRow result{.machine = row.machine,
                          .task = row.task,
                          .size = row.size,
                          .base_size = row.base_size,
                          .workers = row.workers,
                          .family = std::string(name.family),
                          .ept = *name.ept,
                          .time = row.time,
                          .valid = row.valid};
    if (model != nullptr) {
      const std::int64_t elements = model->elements(row.size);
      result.logical_threads = elements / result.ept + (elements % result.ept == 0 ? 0 : 1);
    }
    if (const SummaryRow* baseline = baselines[name.family]) {
      result.baseline_ept = parse_variant(baseline->variant).ept;
      result.baseline_ms = baseline->time.median;
      result.speedup = speedup_over(result.baseline_ms, row);
    }
    rows.push_back(std::move(result));
  }
}

}  // namespace

std::vector<GranularityRow> sweep_granularity(Rows summary, TaskModels models, bool weak) {
  std::vector<GranularityRow> rows;
  for (const Rows task : by_task(summary)) {
    const TaskModel* model = find_model(models, task.front().task);
    const std::size_t first = rows.size();
    for (const Rows size : by_size(task)) {
      add_size(rows, size, model);
    }
    if (weak && !task.front().base_size) {
      for (GranularityRow& row : std::span(rows).subspan(first)) {
        infer_weak_origin(row, task.front().size, model);
      }
    }
  }
  return rows;
}

}  // namespace gpubench::scaling
