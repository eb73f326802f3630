#include "reporting/import/series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "reporting/import/headings.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/hash.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

constexpr std::size_t most_series = 100'000;

void append_part(std::string& text, std::string_view separator, std::string_view part) {
  text.append(text.empty() || part.empty() ? "" : separator).append(part);
}

std::string machine_of(const TimingRow& row, const TimingTable& table,
                       const ImportRequest& request) {
  const std::string& stated = row.facts.machine;
  if (!stated.empty() && stated != scaling::unknown_machine) {
    return stated;
  }
  return as_utf8(request.machine.value_or(
      table.host_name.empty() ? std::string(scaling::unknown_machine) : table.host_name));
}

/// "cpu" for "cpu_ms", and "gpu+h2d" for two such columns.
std::string variant_of(const TimeColumns& time, const ColumnRoles& roles) {
  std::string name;
  for (const std::size_t place : time.places) {
    append_part(name, "+", variant_in(roles.columns[place].heading));
  }
  return name;
}

/// "fp16" or "float64"; a bare "single" or "64" may be of anything.
std::optional<scaling::Precision> precision_in(std::string_view name) {
  const std::vector<std::string_view> words = words_of(name);
  for (std::size_t place = 1; place < words.size(); ++place) {
    if (const auto precision =
            precision_named(std::string(words[place - 1]).append(words[place]))) {
      return precision;
    }
  }
  return std::nullopt;
}

/// A value that says little by itself comes with its heading.
void append_arguments(TimingSeries& one, const ColumnRoles& roles) {
  for (const auto& [place, value] : one.arguments) {
    const std::string& heading = roles.columns[place].heading;
    const bool needs_heading = !is_unnamed_argument(heading) &&
                               (quantity_in(value) || says_passed(value) || says_failed(value));
    append_part(one.name, "/", needs_heading ? fmt::format("{}:{}", heading, value) : value);
  }
}

/// No flag could name one of the two.
void require_distinct_times(const std::filesystem::path& file, const ColumnRoles& roles) {
  std::set<std::string> headings;
  for (const std::size_t place : roles.places_of(Role::Time)) {
    const std::string& heading = roles.columns[place].heading;
    if (!headings.insert(lower_case(heading)).second) {
      throw FileError(file, fmt::format("two times have the heading {}; the header must be one "
                                        "row, with a name for each",
                                        name_text(heading)));
    }
  }
}

/// Finds the columns that are not understood and whose cells differ within a case.
class PoolingCheck {
 public:
  explicit PoolingCheck(ColumnRoles& roles)
      : roles_(&roles),
        unknown_(roles.places_of(Role::Unknown)),
        sizes_(roles.places_of(Role::Size)) {
    std::erase_if(unknown_, [&](std::size_t place) {
      return !roles.columns[place].contents.varies() || (sizes_.empty() && !roles.one_size);
    });
  }

  void add(const TimingRow& row, std::size_t series) {
    for (const std::size_t place : unknown_) {
      const std::uint64_t key = hash_of(
          fmt::format("{} {} {}", series, place, sizes_.empty() ? "" : row.cells[sizes_[0]]));
      const std::uint64_t cell = hash_of(row.cells[place]);
      if (first_cells_.try_emplace(key, cell).first->second != cell) {
        roles_->ask_role(place, "it differs between rows that would be runs of one case");
      }
    }
  }

 private:
  ColumnRoles* roles_;
  std::vector<std::size_t> unknown_;
  std::vector<std::size_t> sizes_;
  std::unordered_map<std::uint64_t, std::uint64_t> first_cells_;
};

}  // namespace

TimingFile::TimingFile(const std::filesystem::path& file, const ImportRequest& request)
    : table(open_table(file, request)), roles(decide_roles(table, request)) {
  require_distinct_times(file, roles);
  for (const Role role : {Role::Variant, Role::Task}) {
    std::ranges::copy(roles.places_of(role), std::back_inserter(key_columns_));
  }
  collect_series(request);
  name_series();
}

bool TimingFile::is_wide() const {
  return roles.times.size() > 1 ||
         std::ranges::none_of(roles.columns, [](const RoleColumn& column) {
           return column.role == Role::Variant && column.contents.has_text;
         });
}

std::string TimingFile::key_of(const TimingRow& row) const {
  std::string key;
  for (const std::size_t place : key_columns_) {
    key.append(row.cells[place]) += '\0';
  }
  const scaling::Sample& facts = row.facts;
  key.append(facts.machine).append(1, '\0').append(facts.device) += '\0';
  key += facts.device_type ? name_of(*facts.device_type) : "";
  if (table.kind == TimingTable::Kind::Benchmarks) {
    key += std::to_string(facts.facts.threads.value_or(0));
  }
  return key;
}

std::size_t TimingFile::first_series_of(const TimingRow& row) const {
  const auto found = places_.find(key_of(row));
  if (found == places_.end()) {
    throw FileError(table.file, "it changed while gpubench was reading it");
  }
  return found->second;
}

void TimingFile::add_series_of(const TimingRow& row, const ImportRequest& request) {
  TimingSeries one{.machine = machine_of(row, table, request),
                   .device = row.facts.device,
                   .stated_side = row.facts.device_type};
  if (table.kind == TimingTable::Kind::Benchmarks) {
    one.threads = row.facts.facts.threads;
  }
  for (const std::size_t place : key_columns_) {
    const RoleColumn& column = roles.columns[place];
    const std::string cell(row.cells[place]);
    if (!is_utf8(cell)) {
      row.fail(place, "which is not UTF-8; save the file as \"CSV UTF-8\"");
    }
    if (cell.empty()) {
      continue;
    }
    if (column.role == Role::Task && is_task_heading(column.heading)) {
      append_part(one.stated_task, " ", cell);
    } else if (column.role == Role::Task) {
      append_part(one.task_settings, ",", fmt::format("{}={}", column.heading, cell));
    } else if (column.is_argument || (column.is_stated && column.contents.is_numeric())) {
      one.arguments[place] = cell;
    } else {
      one.name_cells.push_back(cell);
    }
  }
  if (one.name_cells.empty() && !is_wide()) {
    row.fail(key_columns_.front(), "but every row needs one");
  }
  for (one.time = 0; one.time < roles.times.size(); ++one.time) {
    series.push_back(one);
  }
  if (series.size() > most_series) {
    throw FileError(table.file, row.line, "it is over the limit of 100,000 variants; split it");
  }
}

void TimingFile::collect_series(const ImportRequest& request) {
  PoolingCheck pooling(roles);
  table.for_each([&](const TimingRow& row) {
    const auto [place, is_new] = places_.try_emplace(
        key_of(row), series.size() + (roles.times.empty() ? places_.size() : 0));
    if (is_new) {
      add_series_of(row, request);
    }
    pooling.add(row, place->second);
    for (std::size_t time = 0; time < roles.times.size(); ++time) {
      if (std::string& first = series[place->second + time].first_time; first.empty()) {
        first = row.cells[roles.times[time].places.front()];
      }
    }
  });
}

void TimingFile::name_series() {
  std::vector<std::string> stems;
  stems.reserve(roles.times.size());
  for (const TimeColumns& time : roles.times) {
    stems.push_back(is_wide() ? variant_of(time, roles) : "");
  }
  const bool are_distinct = std::set(stems.begin(), stems.end()).size() == stems.size();
  std::map<std::string, std::set<std::optional<int>>> threads;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> devices;
  for (TimingSeries& one : series) {
    one.label = are_distinct ? stems[one.time] : heading_of(one);
    append_part(one.label, "/", fmt::to_string(fmt::join(one.name_cells, "/")));
    if (one.label.empty()) {
      one.label = roles.times.size() > 1 ? heading_of(one) : as_utf8(table.file.stem().string());
    }
    if (table.kind == TimingTable::Kind::Plain) {
      respell_variant(one.label);
    }
    one.name = one.label;
    if (!table.names_have_arguments) {
      append_arguments(one, roles);
    }
    if (table.kind != TimingTable::Kind::Raw) {
      one.precision = precision_in(one.name);
    }
    threads[one.name].insert(one.threads);
    if (!one.device.empty()) {
      devices[{one.machine, one.name}].insert(one.device);
    }
  }
  for (TimingSeries& one : series) {
    if (!one.device.empty() && devices[{one.machine, one.name}].size() > 1) {
      one.name_suffix = fmt::format(" ({})", one.device);
    }
    if (one.threads) {
      one.family = one.name;
      one.name += threads[one.name].size() > 1 ? fmt::format("_{}", *one.threads) : "";
    }
  }
}

void TimingFile::ask_about(const std::vector<TimingSeries*>& doubted, std::string_view before,
                           std::string_view after) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (TimingSeries* one : doubted) {
    one->is_unclear = true;
    const std::string name = is_wide() && roles.times.size() > 1 ? heading_of(*one) : one->name;
    if (seen.insert(name).second) {
      names.push_back(name_text(name));
    }
  }
  if (!names.empty()) {
    roles.open_points.push_back({fmt::format("{}{}{}", before, listed(names, 8), after)});
  }
}

}  // namespace gpubench::reporting
