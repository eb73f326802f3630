// Whether each card of --what-if would pay, at the largest size.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>
#include <utility>

#include "reporting/content/draft.hpp"
#include "reporting/content/hardware.hpp"
#include "scaling/payoff.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Answer;
using scaling::Card;
using scaling::CardAnswer;
using scaling::DataPlace;
using scaling::EstimateRow;
using AskedTask = TaskRows<EstimateRow>;
using Texts = std::vector<std::string>;

/// With more, a cell has room only for the answer.
constexpr std::size_t most_cards_with_ranges = 3;

struct Pair {
  const AskedTask* task = nullptr;
  const Card* card = nullptr;
  std::optional<double> needed;  ///< At a person's prices.
  CardAnswer found;
  std::optional<CardAnswer> resident;  ///< Only where it is a better answer.
};

Pair pair_of(const AskedTask& task, const Card& card, const scaling::WhatIf& what_if) {
  const Rows<EstimateRow> sizes = on_card(task.rows, card.id);
  const std::optional<double> needed = break_even_speedup(what_if.prices, card.id);
  Pair pair{&task, &card, needed, answer_of(sizes, needed.value_or(1))};
  const CardAnswer resident = answer_of(sizes, needed.value_or(1), DataPlace::Card);
  if (resident.answer < pair.found.answer && !resident.is_no() &&
      (resident.speedup || pair.found.bound == scaling::Bound::Link)) {
    pair.resident = resident;
  }
  return pair;
}

/// "30× (10–90)" for an estimate, or else "at most 412×".
std::string gain_text(const CardAnswer& found) {
  if (const auto& range = found.speedup) {
    return fmt::format("{}× ({}–{})", rough_text(range->likely), rough_text(range->low),
                       rough_text(range->high));
  }
  return found.max_speedup ? "at most " + ratio_text(*found.max_speedup) : "";
}

Cell answer_cell(const CardAnswer& found, std::string text) {
  return text_cell(std::move(text), found.is_no() ? Emphasis::bad : Emphasis::none);
}

Cell from_cell(const CardAnswer& found) {
  if (!found.pays_from) {
    return {};
  }
  const double size = *found.pays_from;
  const std::string text = size < 1e6   ? fmt::format("{:.0f}", size)
                           : size < 1e9 ? rough_text(size / 1e6) + " M"
                                        : rough_text(size / 1e9) + " G";
  return text_cell(found.pays_at_every_size ? "all" : text);
}

std::string_view meaning_of(scaling::Bound bound) {
  switch (bound) {
    case scaling::Bound::Launch:
      return "starting each operation on the card";
    case scaling::Bound::Link:
      return "copying the data";
    case scaling::Bound::Memory:
      return "the card's memory bandwidth";
    case scaling::Bound::Arithmetic:
      return "the card's peak rate";
    case scaling::Bound::Cpu:
      return "the part that is not modelled, left on the CPU; porting it may gain far more";
  }
  return {};
}

/// A row for each card.
TableBlock one_tasks_table(std::span<const Pair> pairs) {
  std::vector<Cells> rows;
  std::set<scaling::Bound> bounds;
  for (const Pair& pair : pairs) {
    const auto add = [&](const CardAnswer& found, std::string_view place) {
      const std::string gain = gain_text(found);
      const bool has_bound = found.speedup || found.is_no();
      if (has_bound) {
        bounds.insert(found.bound);
      }
      rows.push_back({text_cell(name_text(pair.card->id).append(place)), size_cell(found.row->size),
                      answer_cell(found, std::string(name_of(found.answer))),
                      gain.empty() ? Cell() : text_cell(gain), number_cell(pair.needed, ratio_text),
                      from_cell(found), has_bound ? to_cell(name_of(found.bound)) : Cell()});
    };
    add(pair.found, "");
    if (pair.resident) {
      add(*pair.resident, ", resident");
    }
  }
  const auto any = [&pairs](auto CardAnswer::* part) {
    return std::ranges::any_of(pairs, [part](const Pair& pair) {
      return pair.found.*part || (pair.resident && *pair.resident.*part);
    });
  };
  Texts notes{any(&CardAnswer::speedup)
                  ? "Estimates, not measurements: the likely speedup over the CPU, and its range."
                  : "Ceilings from the cards' figures, not measurements: real runs gain less."};
  if (std::ranges::any_of(pairs, [](const Pair& pair) { return pair.needed.has_value(); })) {
    notes.emplace_back("Needs: the speedup that repays the card's price.");
  }
  if (any(&CardAnswer::pays_from)) {
    notes.emplace_back("From: roughly the size at which it starts to pay.");
  }
  Texts limits;
  for (const scaling::Bound bound : bounds) {
    limits.push_back(fmt::format("{} means {}", name_of(bound), meaning_of(bound)));
  }
  if (!limits.empty()) {
    notes.push_back(fmt::format("Limit: {}.", fmt::join(limits, "; ")));
  }
  return table_of(fmt::format("Would a card pay for {}?", pairs.front().task->title),
                  {"Card", "Size", "Answer", "Speedup", "Needs", "From", "Limit"}, std::move(rows),
                  std::move(notes));
}

/// "likely pays: 7.1–64×".
std::string short_answer(const Pair& pair, bool with_range) {
  const CardAnswer& found = pair.found;
  std::string text(name_of(found.answer));
  if (with_range && found.speedup) {
    text +=
        fmt::format(": {}–{}×", rough_text(found.speedup->low), rough_text(found.speedup->high));
  } else if (with_range && found.max_speedup) {
    text += ": " + gain_text(found);
  }
  return pair.resident ? fmt::format("{}; resident: {}", text, name_of(pair.resident->answer))
                       : text;
}

/// A row for each task, and a column for each card.
TableBlock all_tasks_table(const std::vector<Pair>& pairs, const Draft& draft) {
  const std::vector<Card>& cards = draft.analysis.what_if.cards;
  Texts headings{draft.rows_heading(), "Size"};
  for (const Card& card : cards) {
    headings.push_back(name_text(card.id));
  }
  std::vector<Cells> rows;
  for (const Pair& pair : pairs) {
    if (pair.card == cards.data()) {
      rows.push_back({text_cell(draft.row_title(pair.found.row->task, pair.task->name)),
                      size_cell(pair.found.row->size)});
    }
    rows.back().push_back(
        answer_cell(pair.found, short_answer(pair, cards.size() <= most_cards_with_ranges)));
  }
  return table_of("Would a card pay?", headings, std::move(rows),
                  {"Estimates and ceilings of the speedup over the CPU, not measurements."});
}

/// What each of the pairs that are `wanted` gives, once.
template <typename Wanted, typename Name>
Texts names_where(const std::vector<Pair>& pairs, Wanted wanted, Name name) {
  Texts names;
  for (const Pair& pair : pairs) {
    if (wanted(pair) && std::ranges::count(names, name(pair)) == 0) {
      names.push_back(name(pair));
    }
  }
  return names;
}

Texts assumptions(const std::vector<Pair>& pairs, const Draft& draft) {
  const auto task_name = [](const Pair& pair) { return pair.task->name; };
  const auto any = [&pairs](auto wanted) { return std::ranges::any_of(pairs, wanted); };
  const auto estimated_on = [](scaling::Basis basis) {
    return [basis](const Pair& pair) {
      return pair.found.speedup && pair.found.row->problem.counts.value().basis == basis;
    };
  };
  Texts lines;
  const Texts ported = names_where(
      pairs, estimated_on(scaling::Basis::Traced),
      [](const Pair& pair) { return name_text(pair.found.row->problem.counts.value().variant); });
  if (!ported.empty()) {
    lines.push_back(
        fmt::format("This is for a line-by-line port of {} to CuPy. Fused kernels may gain more.",
                    listed(ported)));
  }
  const Texts faster = names_where(
      pairs,
      [](const Pair& pair) { return pair.found.speedup && pair.found.row->ports_slower_code(); },
      [](const Pair& pair) { return name_text(pair.found.row->cpu_family); });
  if (!faster.empty()) {
    lines.push_back(
        fmt::format("The speedup is over {}, your fastest CPU code. A port of that may gain more, "
                    "so a low estimate reads \"measure it\".",
                    listed(faster)));
  }
  if (const Texts names = names_where(pairs, estimated_on(scaling::Basis::Declared), task_name);
      !names.empty()) {
    lines.push_back(fmt::format("For {}, this rests on the declared counts.", listed(names)));
  }
  if (any([](const Pair& pair) { return pair.resident.has_value(); })) {
    const bool is_own = any([&draft](const Pair& pair) {
      return pair.resident && std::ranges::any_of(draft.results.runs, [&](const auto& run) {
               return run.is_own(pair.found.row->task);
             });
    });
    lines.push_back(
        fmt::format("Resident: with the data left on the card.{}",
                    is_own ? " If an array is the same in every call, such as an index, have setup "
                             "return it as gpubench.resident(value)."
                           : ""));
  }
  if (any([](const Pair& pair) {
        const EstimateRow& row = *pair.found.row;
        return pair.found.answer == Answer::CannotPay && row.least.counts_arithmetic &&
               ceiling_precision(row.problem) == scaling::Precision::Fp64;
      })) {
    lines.emplace_back(
        "In float64, \"cannot pay\" assumes native arithmetic. Emulating it on tensor cores can be "
        "faster.");
  }
  const auto ends_early = [](const Pair& pair) {
    return pair.found.row->size < pair.task->rows.back()->size;
  };
  if (const Texts names = names_where(pairs, ends_early, task_name); !names.empty()) {
    lines.push_back(
        fmt::format("Larger sizes of {} were measured, but not counted: the NumPy code had too "
                    "many operations, or was far behind.",
                    listed(names)));
  }
  const auto may_change = [&](const Pair& pair) {
    return pair.found.is_no() && pair.found.may_rise && !ends_early(pair);
  };
  if (const Texts names = names_where(pairs, may_change, task_name); !names.empty()) {
    lines.push_back(fmt::format("A larger size may get a better answer for {}.", listed(names)));
  }
  return lines;
}

}  // namespace

void add_card_answers(Draft& draft) {
  const std::vector<AskedTask> tasks = draft.by_task(all_of(draft.analysis.estimates));
  std::vector<Pair> pairs;
  for (const AskedTask& task : tasks) {
    for (const Card& card : draft.analysis.what_if.cards) {
      pairs.push_back(pair_of(task, card, draft.analysis.what_if));
    }
  }
  if (pairs.empty()) {
    return;
  }
  if (tasks.size() > 1) {
    draft.begin_section("Each task's answer");
    const std::size_t cards = pairs.size() / tasks.size();
    for (std::size_t first = 0; first < pairs.size(); first += cards) {
      draft.add(one_tasks_table(std::span(pairs).subspan(first, cards)));
    }
  }
  TableBlock answer = tasks.size() > 1 ? all_tasks_table(pairs, draft) : one_tasks_table(pairs);
  answer.subtitle = draft.document.answer.empty() ? draft.rows_subject() + sides_text(draft) : "";
  draft.answer(std::move(answer));
  draft.answer(assumptions(pairs, draft));
}

}  // namespace gpubench::reporting
