#include "reporting/prose/groups.hpp"

#include <fmt/format.h>

#include <set>

#include "reporting/text/text.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Study;
using scaling::SummaryRow;
using scaling::VerdictRow;

template <typename Row>
Rows<Row> joined(Rows<Row> first, const Rows<Row>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Rows<SummaryRow> measured_here(const scaling::Analysis& analysis) {
  return where(all_of(analysis.cases), std::not_fn(&SummaryRow::imported));
}

Matchup matchup_of(const scaling::Analysis& analysis, const TaskRows<SummaryRow>& task,
                   const std::string& gpu_machine) {
  const SummaryRow& first = *task.rows.front();
  Matchup matchup{task.title, first.machine, gpu_machine, first.task};
  if (!gpu_machine.empty()) {
    matchup.title = fmt::format("{}, CPU of {} against GPU of {}", task_title(analysis, first.task),
                                name_text(first.machine), name_text(gpu_machine));
  }
  const auto belongs = [&](const SummaryRow& row) {
    return row.task == first.task &&
           (gpu_machine.empty() ? row.machine == first.machine && !row.imported
            : on_gpu(row)       ? row.machine == gpu_machine
                                : row.machine == first.machine && !row.imported);
  };
  matchup.cases = where(all_of(analysis.summary), belongs);
  matchup.probes = where(all_of(analysis.crossover_summary), belongs);
  matchup.sizes = matchup.own(analysis.verdict.sizes);
  return matchup;
}

template <typename Row>
std::size_t count_tasks(const Rows<Row>& rows) {
  return group_by(rows, [](const Row& row) { return std::tie(row.machine, row.task); }).size();
}

std::string precision_tag(scaling::Precision precision) {
  return fmt::format(" ({})", scaling::name_of(precision));
}

}  // namespace

std::string task_title(const scaling::Analysis& analysis, std::string_view task) {
  const auto precision = scaling::facts_of(analysis.tasks, task).precision;
  const bool needs_tag =
      precision && !lower_case(std::string(task)).ends_with(scaling::name_of(*precision));
  return name_text(task) + (needs_tag ? precision_tag(*precision) : "");
}

std::string size_label(const scaling::Analysis& analysis, std::string_view task) {
  const std::string& unit = scaling::facts_of(analysis.tasks, task).size_unit;
  return unit.empty() ? "Size" : fmt::format("Size ({})", name_text(unit));
}

std::string without_precision(std::string title) {
  using enum scaling::Precision;
  for (const scaling::Precision precision : {Fp64, Fp32, Tf32, Fp16, Bf16}) {
    const std::string tag = precision_tag(precision);
    if (const std::size_t place = title.find(tag); place != std::string::npos) {
      return title.erase(place, tag.size());
    }
  }
  return title;
}

bool has_several_machines(const scaling::Analysis& analysis) {
  std::set<std::string_view> machines;
  // Rows are in order of machine, so the two ends tell.
  const auto add_ends = [&](const auto& rows) {
    if (!rows.empty()) {
      machines.insert({rows.front()->machine, rows.back()->machine});
    }
  };
  add_ends(where(all_of(analysis.summary), std::not_fn(&SummaryRow::imported)));
  add_ends(all_of(analysis.crossover_summary));
  add_ends(all_of(analysis.weak_summary));
  for (const auto& [study, rows] : analysis.granularity) {
    add_ends(all_of(rows));
  }
  return machines.size() > 1;
}

Rows<SummaryRow> Matchup::measured() const {
  Rows<SummaryRow> rows = joined(cases, probes);
  std::stable_sort(rows.begin(), rows.end(),
                   [](const SummaryRow* a, const SummaryRow* b) { return a->size < b->size; });
  return rows;
}

std::vector<Matchup> matchups(const scaling::Analysis& analysis) {
  std::vector<Matchup> all;
  for (const TaskRows<SummaryRow>& task : by_task(analysis, measured_here(analysis))) {
    const SummaryRow& first = *task.rows.front();
    const Rows<VerdictRow> sizes = where(all_of(analysis.verdict.sizes), [&](const auto& row) {
      return row.task == first.task && row.machine == first.machine;
    });
    if (sizes.empty()) {
      all.push_back(matchup_of(analysis, task, ""));
    }
    for (const auto& against : thinned(group_by(sizes, &VerdictRow::gpu_machine), 8)) {
      all.push_back(matchup_of(analysis, task, against.front()->gpu_machine));
    }
  }
  return all;
}

std::optional<std::string> left_out_note(const scaling::Analysis& analysis) {
  std::size_t most =
      std::max(count_tasks(measured_here(analysis)), count_tasks(all_of(analysis.weak_summary)));
  for (const auto& [study, rows] : analysis.granularity) {
    most = std::max(most, count_tasks(all_of(rows)));
  }
  if (most <= most_tasks_shown) {
    return std::nullopt;
  }
  return fmt::format("The first {} of {} of machine and task are shown. The CSV files hold all.",
                     most_tasks_shown, counted(most, "pair"));
}

std::vector<VariantRows> by_variant(const Rows<SummaryRow>& cases) {
  std::vector<Rows<SummaryRow>> families = group_by(cases, family_of);
  std::stable_partition(families.begin(), families.end(),
                        [](const Rows<SummaryRow>& family) { return !on_gpu(*family.front()); });
  std::vector<VariantRows> variants;
  for (const Rows<SummaryRow>& family : families) {
    const SummaryRow& best = highest(family, [](const SummaryRow& row) {
      return std::tuple(row.valid, row.size, -row.time.median);
    });
    for (Rows<SummaryRow>& rows : group_by(family, &SummaryRow::variant)) {
      const bool is_best = rows.front()->variant == best.variant;
      variants.push_back({std::move(rows), is_best});
    }
  }
  return variants;
}

std::string_view family_of(const SummaryRow& row) { return row.facts.family; }

bool on_gpu(const SummaryRow& row) { return row.device_type == scaling::DeviceType::Gpu; }

}  // namespace gpubench::reporting
