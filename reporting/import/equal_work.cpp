#include "reporting/import/equal_work.hpp"

#include <algorithm>

#include "reporting/import/headings.hpp"
#include "reporting/store/records/name_words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;
using Places = std::vector<std::size_t>;
using ValuesBySide = std::map<DeviceType, std::set<std::string>>;

constexpr std::string_view may_be_other_work =
    "it differs between the sides. If it counts work, divide the times by it in the file";

bool sides_differ(const ValuesBySide& values) {
  return values.begin()->second != values.rbegin()->second;
}

Places unexplained_counts(const ColumnRoles& roles) {
  Places places = roles.places_of(Role::Unknown);
  std::erase_if(places, [&roles](std::size_t place) {
    const RoleColumn& column = roles.columns[place];
    return column.is_unclear || !column.contents.is_numeric() || column.contents.has_fraction ||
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
  std::map<Key, ValuesBySide> values;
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
    if (sides_differ(sides)) {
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

/// As "--iters 100" on one side and "--iters 10" on the other.
void check_options(TimingFile& file) {
  std::map<std::string, ValuesBySide> options;
  std::vector<TimingSeries*> commands;
  for (TimingSeries& one : file.series) {
    if (const auto counts = file.table.option_counts.find(one.name);
        counts != file.table.option_counts.end() && one.side && one.competes()) {
      commands.push_back(&one);
      for (const auto& [option, count] : counts->second) {
        options[option][*one.side].insert(count);
      }
    }
  }
  for (const auto& [option, values] : options) {
    if (sides_differ(values) && !is_resource_heading(option) && !side_in(option)) {
      file.ask_about(commands, "whether ", " do the same work, since they differ in " + option);
    }
  }
}

}  // namespace

void check_equal_work(TimingFile& file, const SideLists& lists) {
  // The lists may answer an earlier question, and so say nothing about a column of counts.
  if (file.table.kind == TimingTable::Kind::Plain && file.is_wide()) {
    check_twin_columns(file.roles, unexplained_counts(file.roles));
  } else if (file.table.kind == TimingTable::Kind::Plain) {
    check_rows_of_one_size(file, unexplained_counts(file.roles));
  }
  if (!lists.has_both()) {
    check_times_per_step(file);
    check_options(file);
  }
}

}  // namespace gpubench::reporting
