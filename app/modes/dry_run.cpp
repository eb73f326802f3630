#include "app/modes/dry_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gpubench::app {
namespace {

/// The variants that share a task, their sizes and what happens to them.
struct Row {
  std::string task;
  std::string outcome;
  std::vector<std::size_t> sizes;
  std::vector<std::string> variants;
};

std::vector<Row> rows_of(const Plan& plan) {
  std::vector<Row> by_variant;
  for (const Case& planned : plan.cases) {
    const Row alone{planned.workload->name(),
                    planned.can_run() ? "run" : "skip: " + planned.skip_reason,
                    {},
                    {planned.variant.name()}};
    const auto found = std::ranges::find_if(by_variant, [&](const Row& row) {
      return row.task == alone.task && row.outcome == alone.outcome &&
             row.variants == alone.variants;
    });
    (found == by_variant.end() ? by_variant.emplace_back(alone) : *found)
        .sizes.push_back(planned.size);
  }
  std::vector<Row> rows;
  for (const Row& alone : by_variant) {
    const auto found = std::ranges::find_if(rows, [&](const Row& row) {
      return row.task == alone.task && row.outcome == alone.outcome && row.sizes == alone.sizes;
    });
    if (found == rows.end()) {
      rows.push_back(alone);
    } else {
      found->variants.push_back(alone.variants.front());
    }
  }
  return rows;
}

std::string what_follows(const Plan& plan) {
  if (plan.study == scaling::Study::Batch) {
    return "They are the jobs of these batches:";
  }
  std::vector<std::string> searched;
  std::ranges::transform(plan.searched, std::back_inserter(searched), &Workload::name);
  return searched.empty()
             ? "Skips for time are decided as it runs."
             : fmt::format("Within --budget, a search goes on from the size shown for {}.",
                           fmt::join(searched, ", "));
}

}  // namespace

Status show_plan(const Invocation& invocation, const Plan& plan) {
  const reporting::Table table(
      "Plan", rows_of(plan),
      {{"Task", &Row::task},
       {"Sizes", [](const Row& row) { return fmt::to_string(fmt::join(row.sizes, " ")); }},
       {"Variants", [](const Row& row) { return fmt::to_string(fmt::join(row.variants, " ")); }},
       {"What happens", &Row::outcome}});
  Console& console = invocation.console();
  console.notes(plan.notes);
  if (invocation.resumed) {
    console.note("this is the whole plan; its finished cases will not run again");
  }
  console.print(reporting::table_text(table, console.out().style));
  const auto runnable = std::ranges::count_if(plan.cases, &Case::can_run);
  console.print(fmt::format("\n{} to run, {} to skip. {}\n", runnable,
                            std::ssize(plan.cases) - runnable, what_follows(plan)));
  return Status::done;
}

}  // namespace gpubench::app
