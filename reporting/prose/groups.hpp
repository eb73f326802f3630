#pragma once

// Picking and grouping the rows of an analysis. Everything here points into the analysis.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "reporting/text/words.hpp"
#include "scaling/analysis.hpp"

namespace gpubench::reporting {

/// Past this many pairs of machine and task, the rest are left to the CSV files.
inline constexpr std::size_t most_tasks_shown = 24;

template <typename Row>
using Rows = std::vector<const Row*>;

template <typename Row>
[[nodiscard]] Rows<Row> all_of(const std::vector<Row>& rows) {
  Rows<Row> pointers;
  pointers.reserve(rows.size());
  for (const Row& row : rows) {
    pointers.push_back(&row);
  }
  return pointers;
}

/// `keep` and the keys below are pointers to members, or callables that take a row.
template <typename Row, typename Keep>
[[nodiscard]] Rows<Row> where(Rows<Row> rows, Keep keep) {
  std::erase_if(rows, [&](const Row* row) { return !std::invoke(keep, *row); });
  return rows;
}

/// The last row that passes, or null. Rows come by rising size, so it is the largest.
template <typename Row, typename Keep>
[[nodiscard]] const Row* last_where(const Rows<Row>& rows, Keep keep) {
  const auto found = std::find_if(rows.rbegin(), rows.rend(), [&](const Row* row) {
    return static_cast<bool>(std::invoke(keep, *row));
  });
  return found == rows.rend() ? nullptr : *found;
}

/// The first row with the highest key, of at least one.
template <typename Row, typename Key>
[[nodiscard]] const Row& highest(const Rows<Row>& rows, Key key) {
  return **std::max_element(rows.begin(), rows.end(), [&](const Row* a, const Row* b) {
    return std::invoke(key, *a) < std::invoke(key, *b);
  });
}

/// In the order in which the keys first appear. No group is empty.
template <typename Row, typename Key>
[[nodiscard]] std::vector<Rows<Row>> group_by(const Rows<Row>& rows, Key key) {
  std::map<std::remove_cvref_t<std::invoke_result_t<Key, const Row&>>, std::size_t> places;
  std::vector<Rows<Row>> groups;
  for (const Row* row : rows) {
    const auto [place, is_new] = places.try_emplace(std::invoke(key, *row), groups.size());
    if (is_new) {
      groups.emplace_back();
    }
    groups[place->second].push_back(row);
  }
  return groups;
}

/// The distinct values of an integer key, rising.
template <typename Row, typename Key>
[[nodiscard]] std::vector<std::int64_t> values_of(const Rows<Row>& rows, Key key) {
  std::vector<std::int64_t> values;
  values.reserve(rows.size());
  for (const Row* row : rows) {
    values.push_back(std::invoke(key, *row));
  }
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// At most `most` items, evenly spaced, with the last among them and the first if there is room.
template <typename Item>
[[nodiscard]] std::vector<Item> thinned(std::vector<Item> items, std::size_t most) {
  if (items.size() <= most) {
    return items;
  }
  std::vector<Item> kept;
  for (std::size_t i = 0; i + 1 < most; ++i) {
    kept.push_back(std::move(items[(i * (items.size() - 1) + (most - 1) / 2) / (most - 1)]));
  }
  kept.push_back(std::move(items.back()));
  return kept;
}

/// With its precision, where that is known and the name does not end with it: "MatrixMultiply
/// (fp32)".
[[nodiscard]] std::string task_title(const scaling::Analysis& analysis, std::string_view task);
/// For an axis: "Size (side)", or "Size" where the unit is not known.
[[nodiscard]] std::string size_label(const scaling::Analysis& analysis, std::string_view task);

/// A title with that precision taken out again, for the name of a file.
[[nodiscard]] std::string without_precision(std::string title);

template <typename Row>
struct TaskRows {
  std::string title;  ///< It names the machine where there are several.
  Rows<Row> rows;
};

/// Not counting those whose GPU rows were imported.
[[nodiscard]] bool has_several_machines(const scaling::Analysis& analysis);

/// A group for each machine, task and base size, up to `most_tasks_shown`.
template <typename Row>
[[nodiscard]] std::vector<TaskRows<Row>> by_task(const scaling::Analysis& analysis,
                                                 const Rows<Row>& rows) {
  const auto base_size = [](const Row& row) -> std::optional<std::int64_t> {
    if constexpr (requires { row.base_size; }) {
      return row.base_size;
    }
    return std::nullopt;
  };
  std::vector<Rows<Row>> groups = group_by(rows, [&](const Row& row) {
    return std::tuple(std::string_view(row.machine), std::string_view(row.task), base_size(row));
  });
  const bool several = has_several_machines(analysis);
  groups.resize(std::min(groups.size(), most_tasks_shown));
  std::vector<TaskRows<Row>> tasks;
  for (Rows<Row>& group : groups) {
    const Row& first = *group.front();
    std::string title =
        task_title(analysis, first.task) + (several ? " on " + name_text(first.machine) : "");
    if (const auto base = base_size(first)) {
      title += " from base " + std::to_string(*base);
    }
    tasks.push_back({std::move(title), std::move(group)});
  }
  return tasks;
}

/// One task on one machine's CPU, against its own GPUs or against another machine's.
struct Matchup {
  std::string title;  ///< It names both machines where they differ.
  std::string machine;
  std::string gpu_machine;  ///< Empty for its own.
  std::string task;
  Rows<scaling::SummaryRow> cases;   ///< Of strong scaling, imported ones too.
  Rows<scaling::SummaryRow> probes;  ///< Of a crossover search.
  Rows<scaling::VerdictRow> sizes;

  /// The rows of a verdict that are about this matchup.
  template <typename Row>
  [[nodiscard]] Rows<Row> own(const std::vector<Row>& rows) const {
    return where(all_of(rows), [this](const Row& row) {
      return row.task == task && row.machine == machine && row.gpu_machine == gpu_machine;
    });
  }
  /// The cases and the probes together, by rising size.
  [[nodiscard]] Rows<scaling::SummaryRow> measured() const;
};

/// Of up to `most_tasks_shown` pairs of machine and task.
[[nodiscard]] std::vector<Matchup> matchups(const scaling::Analysis& analysis);

/// Says so, if any study has more pairs of machine and task than are shown.
[[nodiscard]] std::optional<std::string> left_out_note(const scaling::Analysis& analysis);

struct VariantRows {
  Rows<scaling::SummaryRow> rows;
  bool best_of_family = false;  ///< The fastest at the largest size at which its family is valid.

  [[nodiscard]] const std::string& name() const { return rows.front()->variant; }
};

/// The CPU's families, then the GPU's.
[[nodiscard]] std::vector<VariantRows> by_variant(const Rows<scaling::SummaryRow>& cases);

[[nodiscard]] std::string_view family_of(const scaling::SummaryRow& row);
[[nodiscard]] bool on_gpu(const scaling::SummaryRow& row);

/// What the workers of a row of either scaling analysis are.
template <typename Row>
[[nodiscard]] std::string_view worker_noun(const Row& row) {
  if (row.worker_kind == scaling::WorkerKind::Rank) {
    return "rank";
  }
  return row.worker_kind == scaling::WorkerKind::Device ? "device" : "thread";
}

}  // namespace gpubench::reporting
