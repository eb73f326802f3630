#include "reporting/import/equal_work.hpp"

#include <algorithm>

#include "reporting/import/headings.hpp"
#include "reporting/store/records/name_words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;
using Places = std::vector<std::size_t>;

constexpr std::string_view may_be_other_work =
    "it differs between the sides. If it counts work, divide the times by it in the file";

Places unexplained_counts(const ColumnRoles& roles) {
  Places places = roles.places_of(Role::Unknown);
  std::erase_if(places, [&roles](std::size_t place) {
    const RoleColumn& column = roles.columns[place];
    return column.is_in_doubt || !column.contents.is_numeric() || column.contents.has_fraction ||
           is_resource_heading(column.heading);
  });
  return places;
}

/// As "cpu_iters" and "gpu_iters".
void check_twin_columns(ColumnRoles& roles, const Places& counts) {
  const auto stem = [](const RoleColumn& column) {
    return words_but(column.heading,
                     [](std::string_view word) { return is_cpu_word(word) || is_gpu_word(word); });
  };
  std::map<WordSet, std::size_t> first_places;
  for (const std::size_t place : counts) {
    const RoleColumn& column = roles.columns[place];
    const std::size_t twin = first_places.try_emplace(stem(column), place).first->second;
    if (roles.columns[twin].contents.values != column.contents.values) {
      roles.ask_role(twin, may_be_other_work);
      roles.ask_role(place, may_be_other_work);
    }
  }
}

void check_rows_of_one_size(TimingFile& file, Places counts) {
  std::erase_if(counts, [&file](std::size_t place) {
    return file.roles.columns[place].contents.values.size() < 2;
  });
  if (counts.empty() || file.series.empty()) {
    return;
  }
  const Places sizes = file.roles.places_of(Role::Size);
  using Key = std::tuple<std::size_t, std::string_view, std::string>;  // Column, task and size.
  std::map<Key, std::map<DeviceType, std::set<std::string, std::less<>>>> values;
  file.table.for_each([&](const TimingRow& row) {
    const TimingSeries& one = file.series[file.first_series_of(row)];
    for (const std::size_t place : counts) {
      if (one.side && one.competes() && !row.cells[place].empty()) {
        const std::string size(sizes.empty() ? "" : row.cells[sizes[0]]);
        values[{place, one.task, size}][*one.side].emplace(row.cells[place]);
      }
    }
  });
  for (const auto& [key, sides] : values) {
    if (sides.begin()->second != sides.rbegin()->second) {
      file.roles.ask_role(std::get<0>(key), may_be_other_work);
    }
  }
}

/// As "cpu_ms_per_step" beside "gpu_ms".
void check_times_per_step(TimingFile& file) {
  std::vector<TimingSeries*> times;
  std::set<bool> are_per_step;
  for (TimingSeries& one : file.series) {
    if (one.competes()) {
      times.push_back(&one);
      are_per_step.insert(has_word_among(file.heading_of(one), "per"));
    }
  }
  if (are_per_step.size() > 1) {
    file.ask_about(times, "whether ", " are times of the same amount of work");
  }
}

}  // namespace

void check_equal_work(TimingFile& file) {
  if (file.table.kind != TimingTable::Kind::Plain) {
    return;
  }
  if (file.is_wide()) {
    check_twin_columns(file.roles, unexplained_counts(file.roles));
    check_times_per_step(file);
  } else {
    check_rows_of_one_size(file, unexplained_counts(file.roles));
  }
}

}  // namespace gpubench::reporting
