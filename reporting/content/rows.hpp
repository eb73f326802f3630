#pragma once

// Picking and grouping the rows of an analysis. Everything here points into the analysis.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>
#include <type_traits>
#include <vector>

#include "reporting/document/thinning.hpp"
#include "scaling/analysis_rows.hpp"

namespace gpubench::reporting {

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

[[nodiscard]] inline std::string_view family_of(const scaling::SummaryRow& row) {
  return row.facts.family;
}

[[nodiscard]] inline bool on_gpu(const scaling::SummaryRow& row) {
  return row.device_type == scaling::DeviceType::Gpu;
}

/// What the workers of a row of either scaling analysis are.
template <typename Row>
[[nodiscard]] std::string_view worker_noun(const Row& row) {
  if (row.worker_kind == scaling::WorkerKind::Rank) {
    return "rank";
  }
  return row.worker_kind == scaling::WorkerKind::Device ? "device" : "thread";
}

template <typename Row>
[[nodiscard]] Rows<Row> on_card(const Rows<Row>& rows, std::string_view card) {
  return where(rows, [card](const Row& row) { return row.card == card; });
}

}  // namespace gpubench::reporting
