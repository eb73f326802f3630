#include "scaling/limit_share.hpp"

#include <algorithm>

#include "scaling/variant_name.hpp"

namespace gpubench::scaling {
namespace {

std::optional<double> peak_for(const SummaryRow& row, const TaskModel& model,
                               const std::vector<Limit>& limits) {
  const bool gpu = row.device_type == DeviceType::Gpu;
  double peak = 0;
  for (const Limit& limit : limits) {
    if (limit.quantity == model.limit && limit.device_type == row.device_type &&
        limit.machine == row.machine && (!gpu || limit.device == row.device)) {
      peak = std::max(peak, limit.value);
    }
  }
  const std::int64_t devices = gpu ? parse_variant(row.variant).workers.value_or(1) : 1;
  return peak > 0 ? std::optional(peak * static_cast<double>(devices)) : std::nullopt;
}

}  // namespace

std::vector<LimitShareRow> share_limits(Rows summary, const std::vector<Limit>& limits,
                                        TaskModels models) {
  std::vector<LimitShareRow> rows;
  for (const SummaryRow& row : summary) {
    if (!row.throughput || on_repeated_device(row) || spans_ranks(row)) {
      continue;
    }
    const TaskModel& model = *find_model(models, row.task);
    if (const auto peak = peak_for(row, model, limits)) {
      rows.push_back({.machine = row.machine,
                      .task = row.task,
                      .variant = row.variant,
                      .size = row.size,
                      .throughput = *row.throughput,
                      .unit = row.throughput_unit,
                      .quantity = model.limit,
                      .limit = *peak,
                      .percent = 100 * *row.throughput / *peak});
    }
  }
  return rows;
}

}  // namespace gpubench::scaling
