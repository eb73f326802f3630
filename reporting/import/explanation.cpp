#include "reporting/import/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;

constexpr std::string_view unclear = "?";
constexpr std::string_view as_nothing = "nothing: it is left out";

/// Keeps the order in which they first come.
class Items {
 public:
  void add(std::string item) {
    if (seen_.insert(item).second) {
      items.push_back(std::move(item));
    }
  }
  /// An item of a list can hold no comma, and is matched without.
  [[nodiscard]] std::string as_list() const {
    std::vector<std::string> plain = items;
    std::ranges::for_each(plain, [](std::string& item) { std::erase(item, ','); });
    return fmt::to_string(fmt::join(plain, ","));
  }

  std::vector<std::string> items;

 private:
  std::set<std::string> seen_;
};

std::string taken_for(const TimingSeries& one) {
  if (!one.competes()) {
    return std::string(as_nothing);
  }
  if (!one.side) {
    return fmt::format("{} a time of either side", unclear);
  }
  return fmt::format("{}a time of the {}", one.is_unclear ? "? " : "",
                     one.side == DeviceType::Cpu ? "CPU" : "GPU");
}

std::string taken_for(const TimingFile& file, std::size_t place) {
  constexpr auto meanings = std::to_array<std::string_view>(
      {"the size", "the variant", "the time", "the task", "a count of rows or runs",
       "whether the row is valid", as_nothing, "the unit", as_nothing});
  const RoleColumn& column = file.roles.columns[place];
  if (column.is_unclear) {
    return std::string(unclear);
  }
  for (const TimingSeries& one : file.series) {
    if (file.is_wide() && std::ranges::count(file.roles.times[one.time].places, place) > 0) {
      return taken_for(one);
    }
  }
  return std::string(meanings.at(static_cast<std::size_t>(column.role)));
}

Question::File described(const TimingFile& file) {
  Question::File lines{file.table.file, file.roles.open_points};
  for (std::size_t place = 0; place < file.roles.columns.size(); ++place) {
    if (const RoleColumn& column = file.roles.columns[place]; !column.contents.is_empty()) {
      lines.columns.push_back({column.heading, column.contents.first, taken_for(file, place)});
    }
  }
  std::set<std::string> seen;
  for (const TimingSeries& one : file.series) {
    if ((!file.is_wide() || one.name != one.label) && seen.insert(one.name).second) {
      lines.variants.push_back({one.name, one.first_time, taken_for(one)});
    }
  }
  return lines;
}

std::string item_for(const TimingFile& file, const TimingSeries& one) {
  if (one.has_side_of_file) {
    return file.table.file.string();
  }
  return file.is_wide() && file.roles.times.size() > 1 && one.name_cells.empty()
             ? file.heading_of(one)
             : one.name;
}

/// Whatever is in doubt may be a part of a GPU's time, so none of that list is filled in then.
std::string list_for(std::span<const TimingFile> files, DeviceType side) {
  Items list;
  bool is_open = false;
  bool has_unknown = false;
  for (const TimingFile& file : files) {
    is_open = is_open || file.roles.times.empty() ||
              (side == DeviceType::Gpu &&
               std::ranges::count(file.roles.open_points, "", &OpenPoint::flag) > 0);
    for (const TimingSeries& one : file.series) {
      has_unknown = has_unknown || (one.competes() && !one.side);
      if (!one.is_left_out && one.side == side) {
        is_open = is_open || one.is_unclear;
        list.add(item_for(file, one));
      }
    }
  }
  if (has_unknown) {
    list.add(std::string(placeholder));
  }
  return is_open ? std::string(placeholder) : list.as_list();
}

}  // namespace

Question question_about(std::span<const TimingFile> files, const ImportRequest& request) {
  Question question;
  Items columns;
  std::map<std::string, std::string> others;
  for (const TimingFile& file : files) {
    if (!file.roles.open_points.empty()) {
      question.files.push_back(described(file));
    }
    for (const OpenPoint& point : file.roles.open_points) {
      if (point.flag == "--columns") {
        columns.add(point.value);
      } else if (!point.flag.empty()) {
        others[point.flag] = point.value;
      }
    }
  }
  for (const StatedColumn& stated : request.columns) {
    const std::string item = fmt::format("{}={}", name_of(stated.role), stated.heading);
    if (std::ranges::count(columns.items, fmt::format("{}:{}", item, placeholder)) == 0) {
      columns.add(item);
    }
  }
  std::vector<std::pair<std::string, std::string>> flags(others.begin(), others.end());
  flags.emplace_back("--columns", columns.as_list());
  // What is left of a command as its variant's name depends on the roles of its parameters.
  const bool may_rename = std::ranges::any_of(files, [](const TimingFile& file) {
    return file.table.names_have_arguments &&
           std::ranges::count(file.roles.open_points, "--columns", &OpenPoint::flag) > 0;
  });
  for (const DeviceType side : {DeviceType::Cpu, DeviceType::Gpu}) {
    flags.emplace_back(flag_of(side), may_rename
                                          ? fmt::to_string(fmt::join(request.sides.of(side), ","))
                                          : list_for(files, side));
  }
  for (const auto& [flag, value] : flags) {
    if (!value.empty()) {
      question.flags.insert(question.flags.end(), {flag, value});
    }
  }
  return question;
}

void note_reading(TimingFile& file, const ImportRequest& request) {
  std::map<std::string, std::array<Items, 2>> tasks;
  Items unused;
  for (const RoleColumn& column : file.roles.columns) {
    if ((column.role == Role::Ignored || column.role == Role::Unknown) && !column.is_stated &&
        !column.contents.is_empty()) {
      unused.add(name_text(column.heading));
    }
  }
  bool was_decided = false;
  for (const TimingSeries& one : file.series) {
    if (one.is_left_out) {
      unused.add(name_text(item_for(file, one)));
    } else if (one.competes()) {
      tasks[one.task][one.side == DeviceType::Gpu ? 1 : 0].add(
          name_text(one.name + one.name_suffix));
      was_decided = was_decided || !one.stated_side || one.stated_task.empty();
    }
  }
  std::vector<std::string> texts;
  for (const auto& [task, sides] : tasks) {
    const auto names = [](const Items& side) {
      return side.items.empty() ? "none" : listed(side.items, 12);
    };
    texts.push_back(fmt::format("task {} (CPU: {}; GPU: {})", name_text(task), names(sides[0]),
                                names(sides[1])));
  }
  TimingTable& table = file.table;
  if (was_decided) {
    table.note("read as " + listed(texts, 12));
  }
  if (!unused.items.empty()) {
    table.note("left out " + listed(unused.items, 12));
  }
  for (const std::string& text : *table.notes_of_reading) {
    table.note(text);
  }
  const auto any_has = [&file](std::string TimingSeries::* member, const std::string& value) {
    return std::ranges::any_of(file.series, [&](const TimingSeries& one) {
      return lower_case(one.*member).starts_with(lower_case(value));
    });
  };
  if (request.task && !any_has(&TimingSeries::task, *request.task)) {
    table.note("--task is not used, since the file names its tasks");
  }
  if (request.machine && !any_has(&TimingSeries::machine, *request.machine)) {
    table.note("--machine is not used, since every row names its machine");
  }
}

}  // namespace gpubench::reporting
