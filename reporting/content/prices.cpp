// The answer in money, at the prices that a person gave.

#include "reporting/content/prices.hpp"

#include <fmt/format.h>

#include "reporting/content/charts.hpp"

namespace gpubench::reporting {
namespace {

using scaling::GpuCost;
using Names = std::vector<std::string>;

struct TaskCost {
  const JudgedTask* task;
  GpuCost cost;
};

/// "2.50", and all the digits of a price such as 0.0464.
std::string price_text(double price) {
  const std::string cents = fmt::format("{:.2f}", price);
  const std::string shortest = fmt::format("{}", price);
  return shortest.size() > cents.size() ? shortest : cents;
}

/// "from 1024", "only at 512". Empty if the GPU is cheaper at no size.
std::string cheaper_sizes(const GpuCost& cost) {
  if (cost.cheaper_from) {
    return "from " + size_text(*cost.cheaper_from);
  }
  Names sizes;
  for (const std::int64_t size : cost.cheaper_sizes) {
    sizes.push_back(size_text(size));
  }
  return sizes.empty() ? "" : "only at " + listed(sizes);
}

std::string gpu_finding(const std::vector<TaskCost>& costs) {
  if (costs.empty()) {
    return "No GPU was measured, so the price of gpu applies to nothing.";
  }
  Names cheaper;
  Names level;
  Names others;
  for (const auto& [task, cost] : costs) {
    if (const std::string sizes = cheaper_sizes(cost); !sizes.empty()) {
      cheaper.push_back(fmt::format("{} {}", task->name, sizes));
    } else {
      (cost.level ? level : others).push_back(task->name);
    }
  }
  constexpr std::size_t most_named = 6;
  const std::string tie =
      level.empty() ? ""
                    : fmt::format(" The costs are about level for {}.", listed(level, most_named));
  if (cheaper.empty()) {
    return "The GPU is cheaper at no size measured." + tie;
  }
  return fmt::format("The GPU is cheaper for {}{}.{}", listed(cheaper, most_named),
                     others.empty() ? "" : "; at no size for " + listed(others, most_named), tie);
}

Names break_even_findings(const scaling::Analysis& analysis) {
  const std::vector<scaling::Price>& prices = analysis.what_if.prices;
  Names needs;
  const auto add = [&](std::string_view id, const std::string& name) {
    if (const std::optional<double> needed = scaling::break_even_speedup(prices, id)) {
      needs.push_back(fmt::format("{} at {} needs {}", name,
                                  price_text(*scaling::price_of(prices, id)), ratio_text(*needed)));
    }
  };
  add(scaling::priced_gpu, "the GPU");
  for (const scaling::Card& card : analysis.what_if.cards) {
    add(card.id, name_text(card.id));
  }
  if (needs.empty()) {
    return {};
  }
  return {fmt::format("To break even with the CPU at {} an hour, {}.",
                      price_text(*scaling::price_of(prices, scaling::priced_cpu)),
                      listed(needs, needs.size()))};
}

TableBlock costs_table(const std::vector<TaskCost>& costs, double needed) {
  std::vector<Cells> rows;
  rows.reserve(costs.size());
  for (const auto& [task, cost] : costs) {
    rows.push_back({text_cell(task->title), cheaper_cell(cost), size_cell(cost.largest->size),
                    number_cell(cost.largest->speedup, ratio_text),
                    number_cell(needed / *cost.largest->speedup, ratio_text)});
  }
  return table_of("The cost of a job on the GPU",
                  {"Task", "GPU is cheaper", "Largest size", "Speedup", "Cost"}, std::move(rows),
                  {fmt::format("Cost is the GPU's cost divided by the CPU's, at the "
                               "largest size. The GPU breaks even at a speedup of {}.",
                               ratio_text(needed))});
}

}  // namespace

Cell cheaper_cell(const GpuCost& cost) {
  const std::string sizes = cheaper_sizes(cost);
  const std::string never = cost.level ? "about level" : "at no size";
  return text_cell(sizes.empty() ? never : sizes);
}

void add_break_even_lines(Figure& figure, const scaling::WhatIf& what_if, std::int64_t from,
                          std::int64_t to) {
  std::size_t index = 0;
  for (const scaling::Card& card : what_if.cards) {
    const Style style{numbered_style(index++).colour, Marker::none, Dash::dash_dot};
    if (const auto needed = scaling::break_even_speedup(what_if.prices, card.id)) {
      figure.series.push_back(
          level_line(name_text(card.id) + " costs the same", style, *needed, from, to));
    }
  }
  figure.series.push_back(level_line("As fast as the CPU", guide_style(Dash::solid), 1, from, to));
}

void add_prices(Draft& draft) {
  if (draft.tasks.empty()) {
    return;
  }
  Names findings = break_even_findings(draft.analysis);
  if (const auto needed = break_even_speedup(draft.analysis.what_if.prices, scaling::priced_gpu)) {
    std::vector<TaskCost> costs;
    for (const JudgedTask& task : draft.tasks) {
      if (std::optional<GpuCost> cost = scaling::gpu_cost_of(task.sizes, *needed)) {
        costs.push_back({&task, std::move(*cost)});
      }
    }
    // With several tasks that have items, their table says it.
    if (costs.size() < 2 || std::ranges::any_of(costs, [](const TaskCost& one) {
          return !(one.cost.largest->items > 0);
        })) {
      findings.push_back(gpu_finding(costs));
    }
    draft.begin_section("Prices");
    draft.add(costs_table(costs, *needed));
  }
  draft.answer(std::move(findings));
}

}  // namespace gpubench::reporting
