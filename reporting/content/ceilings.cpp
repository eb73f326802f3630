// The most that a card could gain. Each figure reads "at most", so none passes for a measurement.

#include <fmt/format.h>

#include "reporting/content/charts.hpp"
#include "reporting/content/content.hpp"
#include "reporting/content/hardware.hpp"
#include "scaling/payoff.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Analysis;
using scaling::Card;
using scaling::CardOutlook;
using scaling::CeilingRow;
using scaling::Outlook;
using Task = TaskRows<CeilingRow>;
using Names = std::vector<std::string>;

/// With more, a cell has no room for what bounds it.
constexpr std::size_t most_cards_in_full = 3;

constexpr std::string_view ceiling_assumptions =
    "A ceiling is the best CPU time over the least time that a card could take: 3 µs to "
    "launch, and then the longer of crossing the bus at its rate in theory (link) and "
    "computing at 1.2 times the maker's peak (arithmetic). It assumes that all of the input "
    "travels, and the usual operation count in native arithmetic.";

Rows<CeilingRow> rows_of(const Task& task, const Card& card) {
  return where(task.rows, [&card](const CeilingRow& row) { return row.card == card.id; });
}

CardOutlook outlook_of(const Task& task, const Card& card, const Analysis& analysis) {
  const std::optional<double> needed = break_even_speedup(analysis.what_if.prices, card.id);
  return scaling::outlook_of(rows_of(task, card), needed.value_or(1));
}

std::string outlook_text(const CardOutlook& found, bool in_full) {
  const auto bound = [in_full](const CeilingRow& row) {
    return in_full ? fmt::format(" ({})", name_of(row.least.bound)) : "";
  };
  const std::string most = "at most " + ratio_text(found.highest->max_speedup());
  const std::string reason = in_full ? ": " + most + bound(*found.highest) : "";
  switch (found.outlook) {
    case Outlook::CouldPay:
      return most + bound(*found.highest);
    case Outlook::OnlySmall:
      return fmt::format("cannot pay from {}{}{}", size_text(found.cannot_pay_from),
                         bound(*found.largest), in_full ? "; " + most + " below" : "");
    case Outlook::NotYet:
      return fmt::format("cannot pay up to {}{}", size_text(found.largest->size), reason);
    case Outlook::CannotPay:
      return "cannot pay" + reason;
    case Outlook::NothingKnown:
      break;
  }
  return "not known";
}

/// "could pay for every task but VectorReduction".
std::string scope_text(const Card& card, const std::vector<Task>& tasks, const Analysis& analysis) {
  Names could;
  Names others;
  bool all_known = true;
  for (const Task& task : tasks) {
    const Outlook outlook = outlook_of(task, card, analysis).outlook;
    if (outlook == Outlook::NothingKnown) {
      all_known = false;
    } else {
      (outlook == Outlook::CouldPay ? could : others).push_back(task.name);
    }
  }
  if (could.empty()) {
    return others.empty() ? "" : "cannot pay for " + listed(others);
  }
  if (!all_known || could.size() <= others.size() + 1) {
    return "could pay for " + listed(could, could.size());
  }
  return others.empty() ? "could pay for every task"
                        : "could pay for every task but " + listed(others, others.size());
}

/// Where the link alone says no, data that never crosses it changes the answer.
Names resident_findings(const std::vector<Task>& tasks, const Analysis& analysis) {
  Names gains;
  for (const Task& task : tasks) {
    const CeilingRow* best = nullptr;
    for (const Card& card : analysis.what_if.cards) {
      const CardOutlook found = outlook_of(task, card, analysis);
      const std::optional<double> resident = found.largest->resident_max_speedup();
      if (found.outlook != Outlook::CouldPay &&
          found.largest->least.bound == scaling::Bound::Link &&
          resident > break_even_speedup(analysis.what_if.prices, card.id).value_or(1) &&
          (best == nullptr || resident > best->resident_max_speedup())) {
        best = found.largest;
      }
    }
    if (best != nullptr) {
      gains.push_back(fmt::format("{} gains at most {} ({})", task.name,
                                  ratio_text(*best->resident_max_speedup()),
                                  name_text(best->card)));
    }
  }
  return gains.empty() ? gains : Names{"With its data left on the card, " + listed(gains) + "."};
}

Names ceiling_findings(const std::vector<Task>& tasks, const Analysis& analysis) {
  const auto scope = [&](const Card& card) { return scope_text(card, tasks, analysis); };
  Names lines;
  for (const Rows<Card>& alike : group_by(all_of(analysis.what_if.cards), scope)) {
    Names ids;
    for (const Card* card : alike) {
      ids.push_back(name_text(card->id));
    }
    if (const std::string text = scope(*alike.front()); !text.empty()) {
      lines.push_back(fmt::format("At the largest size, {} {}.", listed(ids, ids.size()), text));
    }
  }
  std::ranges::move(resident_findings(tasks, analysis), std::back_inserter(lines));
  return lines;
}

/// Task by card: the most that it could gain, what bounds that, and whether it cannot pay.
TableBlock ceilings_answer(const std::vector<Task>& tasks, const Draft& draft) {
  const Analysis& analysis = draft.analysis;
  const std::vector<Card>& cards = analysis.what_if.cards;
  Columns<Task> columns{{draft.rows_heading(), [&](const Task& task) {
                           return text_cell(draft.row_title(task.rows.front()->task, task.title));
                         }}};
  for (const Card& card : cards) {
    const std::optional<double> needed = break_even_speedup(analysis.what_if.prices, card.id);
    columns.emplace_back(name_text(card.id) + (needed ? ", needs " + ratio_text(*needed) : ""),
                         [&](const Task& task) {
                           const CardOutlook found = outlook_of(task, card, analysis);
                           const bool refused = found.outlook != Outlook::CouldPay &&
                                                found.outlook != Outlook::NothingKnown;
                           return text_cell(outlook_text(found, cards.size() <= most_cards_in_full),
                                            refused ? Emphasis::bad : Emphasis::none);
                         });
  }
  return tabulate("The most that a card could gain over the CPU, at any size measured",
                  all_of(tasks), columns,
                  {"Ceilings from makers' figures, not measurements: real runs gain less."});
}

TableBlock ceilings_table(const Task& task, const std::vector<Card>& cards) {
  Pivot pivot(values_of(task.rows, &CeilingRow::size), "size");
  pivot.add("Best CPU time", task.rows, &CeilingRow::size, as(time_text, &CeilingRow::cpu_ms));
  for (const Card& card : cards) {
    const Rows<CeilingRow> rows = rows_of(task, card);
    pivot.add(card.id, rows, &CeilingRow::size, as(ratio_text, &CeilingRow::max_speedup));
    pivot.add(card.id + ", resident", rows, &CeilingRow::size,
              as(ratio_text, &CeilingRow::resident_max_speedup));
  }
  TableBlock block = std::move(pivot).finish(task.title + ": a card's speedup is at most", "Size");
  if (last_where(task.rows, &CeilingRow::resident_max_speedup) != nullptr) {
    block.notes = {"Resident: with the data left on the card."};
  }
  return block;
}

/// A line for each card: dotted and hollow, unlike any measurement.
Figure ceiling_figure(const Draft& draft, const Task& task) {
  Figure figure = against_size(task.title + ": ceilings", draft.size_label(task.rows.front()->task),
                               "Speedup over the CPU, at most", Quantity::ratio);
  figure.note = "Bounds from makers' figures, not measurements. Real runs lie below them.";
  const auto add_level = [&](std::string name, Style style, double speedup) {
    figure.series.push_back(level_line(std::move(name), style, speedup, task.rows.front()->size,
                                       task.rows.back()->size));
  };
  std::size_t index = 0;
  for (const Rows<CeilingRow>& sizes : group_by(task.rows, &CeilingRow::card)) {
    const std::string& card = sizes.front()->card;
    const Style style = numbered_style(index++);
    figure.series.push_back({name_text(card) + ", at most",
                             {style.colour, style.marker, Dash::dotted, false},
                             points_of(sizes, &CeilingRow::size, &CeilingRow::max_speedup)});
    if (const auto needed = scaling::break_even_speedup(draft.analysis.what_if.prices, card)) {
      add_level(name_text(card) + " costs the same", {style.colour, Marker::none, Dash::dashed},
                *needed);
    }
  }
  add_level("As fast as the CPU", guide_style(Dash::solid), 1);
  return figure;
}

std::string figure_text(double value) { return fmt::format("{:g}", value); }

}  // namespace

TableBlock cards_table(std::string title, const std::vector<Card>& cards) {
  return tabulate(std::move(title), all_of(cards),
                  {{"Card", &Card::id},
                   {"Name", &Card::name},
                   {"fp32", as(figure_text, &Card::fp32_tflops)},
                   {"fp64", as(figure_text, &Card::fp64_tflops)},
                   {"tf32", as(figure_text, &Card::tf32_tflops)},
                   {"GB/s", as(figure_text, &Card::memory_gbps)},
                   {"GB", as(figure_text, &Card::memory_gb)},
                   {"Cache", as(figure_text, &Card::cache_mb)},
                   {"Link", as(figure_text, &Card::link_gbps)}},
                  {"Dense peaks in TFLOP/s; the memory's rate and size; the cache in MB; the "
                   "link to the host in GB/s each way."});
}

void add_ceilings(Draft& draft) {
  const Analysis& analysis = draft.analysis;
  const std::vector<Task> tasks = draft.by_task(all_of(analysis.ceilings));
  if (tasks.empty()) {
    return;
  }
  TableBlock answer = ceilings_answer(tasks, draft);
  answer.subtitle = draft.document.answer.empty() ? draft.rows_subject() + sides_text(draft) : "";
  draft.answer(std::move(answer));
  draft.answer(ceiling_findings(tasks, analysis));
  draft.begin_section("Ceilings", std::string(ceiling_assumptions));
  for (const Task& task : tasks) {
    draft.add(ceiling_figure(draft, task));
  }
  for (const Task& task : tasks) {
    draft.add(ceilings_table(task, analysis.what_if.cards));
  }
  draft.add(cards_table("The cards' figures", analysis.what_if.cards), Detail::full);
}

}  // namespace gpubench::reporting
