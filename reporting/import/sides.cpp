#include "reporting/import/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "reporting/import/equal_work.hpp"
#include "reporting/import/error_columns.hpp"
#include "reporting/import/headings.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/known_names.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::DeviceType;
using Kind = TimingTable::Kind;

template <typename Visit>
void for_each_series(std::span<TimingFile> files, const Visit& visit) {
  for (TimingFile& file : files) {
    for (TimingSeries& one : file.series) {
      visit(file, one);
    }
  }
}

void take_sides_from_names(std::span<TimingFile> files) {
  struct Task {
    std::vector<NamedSide> sides;
    std::vector<TimingSeries*> series;
  };
  std::map<std::pair<bool, std::string>, Task> tasks;
  for (TimingFile& file : files) {
    const bool is_lone = std::ranges::all_of(file.series, [&file](const TimingSeries& one) {
      return one.label == file.series[0].label;
    });
    for (TimingSeries& one : file.series) {
      one.side = one.stated_side ? one.stated_side : side_in(one.name);
      one.side = one.side ? one.side : side_in(one.name + one.name_suffix);
      if (!one.side && is_lone && std::ranges::none_of(words_of(one.name), is_gpu_word)) {
        one.side = side_in(file.table.file.stem().string());
        one.has_side_of_file = one.side.has_value();
      }
      const auto command = file.table.commands.find(one.name);
      Task& task = tasks[{file.table.kind == Kind::Raw, one.stated_task}];
      task.sides.push_back(
          {command == file.table.commands.end() ? one.name : command->second, one.side});
      task.series.push_back(&one);
    }
  }
  for (auto& [key, task] : tasks) {
    complete_sides(task.sides, key.first);
    for (std::size_t place = 0; place < task.sides.size(); ++place) {
      task.series[place]->side = task.sides[place].side;
    }
  }
}

/// How closely an item of a list names a series. The closest decides its side.
enum class Match : std::uint8_t { None, File, Part, Whole };

Match match_of(const std::string& item, const TimingFile& file, const TimingSeries& one) {
  const auto names = [&item](std::string_view name) { return is_named_by(item, name); };
  if (names(one.name) || names(one.name + one.name_suffix)) {
    return Match::Whole;
  }
  if (names(one.label) || (!one.family.empty() && names(one.family)) ||
      std::ranges::any_of(one.name_cells, names) ||
      std::ranges::any_of(
          one.arguments,
          [&](const auto& entry) { return names(entry.second) && !is_number_word(item); }) ||
      (file.is_wide() && names(file.heading_of(one)))) {
    return Match::Part;
  }
  const std::filesystem::path& path = file.table.file;
  return names(path.string()) || names(path.filename().string()) ? Match::File : Match::None;
}

struct Listing {
  Match match = Match::None;
  DeviceType side = DeviceType::Cpu;
};
using Listings = std::map<const TimingSeries*, Listing>;

void add_listing(std::span<TimingFile> files, const std::string& item, DeviceType side,
                 Listings& listings) {
  std::vector<TimingSeries*> matched;
  std::set<std::string> names;
  std::set<std::string> all_names;
  for_each_series(files, [&](const TimingFile& file, TimingSeries& one) {
    all_names.insert(one.name);
    const Match match = match_of(item, file, one);
    if (match == Match::None) {
      return;
    }
    Listing& listing = listings[&one];
    if (match == listing.match && side != listing.side && !one.stated_side) {
      throw FileError(
          file.table.file,
          fmt::format("{} is in both lists; name the files in its place", name_text(one.name)));
    }
    listing = match > listing.match ? Listing{match, side} : listing;
    matched.push_back(&one);
    names.insert(one.label);
  });
  const bool may_appear = std::ranges::any_of(
      files, [](const TimingFile& file) { return !file.roles.open_points.empty(); });
  if (matched.empty() && !may_appear) {
    throw FileError(files.front().table.file,
                    fmt::format("{} names \"{}\", but the variants are {}{}", flag_of(side), item,
                                listed({all_names.begin(), all_names.end()}, 12),
                                item.find('+') == std::string::npos
                                    ? ""
                                    : "; a+b adds only columns, so add up rows in the file"));
  }
  for (TimingSeries* one : matched) {
    one->is_named = one->is_named || names.size() == 1 || is_named_by(item, one->name);
  }
}

void apply_lists(std::span<TimingFile> files, const SideLists& lists) {
  Listings listings;
  for (const DeviceType side : {DeviceType::Cpu, DeviceType::Gpu}) {
    for (const std::string& item : lists.of(side)) {
      add_listing(files, item, side, listings);
    }
  }
  for_each_series(files, [&](const TimingFile& file, TimingSeries& one) {
    const auto listing = listings.find(&one);
    if (listing != listings.end()) {
      one.side = one.stated_side.value_or(listing->second.side);
      one.has_side_of_file = listing->second.match == Match::File;
    } else if (lists.has_both()) {
      one.is_left_out = true;
    } else if (!lists.gpu.empty() && !one.stated_side &&
               (file.table.kind != Kind::Raw || !known_side(one.name))) {
      one.is_cpu_by_default = true;
      one.side = DeviceType::Cpu;
    }
  });
}

/// One name on both sides, as from two builds of a program, is two variants.
void separate_sides(std::span<TimingFile> files) {
  std::map<std::pair<std::string, std::string>, std::set<DeviceType>> sides;
  for_each_series(files, [&](const TimingFile&, const TimingSeries& one) {
    if (one.side && !one.is_left_out) {
      sides[{one.machine, one.name + one.name_suffix}].insert(*one.side);
    }
  });
  for_each_series(files, [&](const TimingFile&, TimingSeries& one) {
    if (one.side && sides[{one.machine, one.name + one.name_suffix}].size() > 1) {
      one.name_suffix += fmt::format(" ({})", name_of(*one.side));
    }
  });
}

/// One side's series of one task and machine.
using Rivals = std::vector<std::pair<TimingFile*, TimingSeries*>>;

void ask_about(const Rivals& rivals, std::string_view before, std::string_view after) {
  std::vector<TimingSeries*> series;
  for (const auto& rival : rivals) {
    series.push_back(rival.second);
  }
  if (!rivals.empty()) {
    rivals.front().first->ask_about(series, before, after);
  }
}

/// What is left of a name without all that may tell two whole times of its side apart.
WordSet unexplained_words(const TimingSeries& one) {
  WordSet words;
  if (one.side == DeviceType::Cpu) {
    for (const std::string_view word : subject_words(one.label)) {
      words.insert(lower_case(std::string(word)));
    }
  } else if (!is_among(one.label, "t4 l4")) {
    std::string_view before;
    for (const std::string_view word : words_of(one.label)) {
      const bool is_model = is_number_word(word) && is_among(before, "rtx gtx");
      if (!is_gpu_word(word) && !is_framework_word(word) && !is_model) {
        words.insert(lower_case(std::string(word)));
      }
      before = word;
    }
  }
  for (const auto& entry : one.arguments) {  // A command has them in its name.
    std::ranges::for_each(words_of(entry.second), [&](std::string_view word) {
      words.erase(lower_case(std::string(word)));
    });
  }
  return words;
}

void check_for_parts(const Rivals& rivals) {
  const TimingSeries& first = *rivals.front().second;
  bool needs_check = false;
  bool differ = false;
  Rivals parts;
  for (const auto& [file, one] : rivals) {
    const bool is_exempt = one->is_named || file->table.kind == Kind::Raw;
    needs_check = needs_check || (!is_exempt && !one->is_cpu_by_default);
    differ = differ || unexplained_words(*one) != unexplained_words(first);
    if (!is_exempt &&
        (names_part_of_time(one->name) ||
         (one->side == DeviceType::Gpu && names_part_of_time(file->heading_of(*one))))) {
      parts.emplace_back(file, one);
    }
  }
  if (needs_check && differ) {
    ask_about(rivals, "whether ",
              fmt::format(" are separate variants on the {}, or parts of one time",
                          first.side == DeviceType::Cpu ? "CPU" : "GPU"));
  } else {
    ask_about(parts, "whether the time of ", " is whole, with its transfers");
  }
}

/// --gpu-variants alone makes every other time the CPU's, but not one that may be no time of its.
void check_cpu_by_default(TimingFile& file) {
  std::vector<TimingSeries*> defaults;
  std::set<std::string> labels;
  WordSet gpu_words;
  for (TimingSeries& one : file.series) {
    if (one.is_cpu_by_default && one.competes()) {
      defaults.push_back(&one);
      labels.insert(one.label);
    } else if (one.side == DeviceType::Gpu) {
      gpu_words.merge(
          words_but(one.label, [](std::string_view word) { return !is_gpu_word(word); }));
    }
  }
  std::erase_if(defaults, [&](const TimingSeries* one) {
    const bool may_be_no_time = file.roles.times_have_no_sign && file.is_wide() &&
                                labels.size() > 1 && side_in(one->label) != DeviceType::Cpu;
    const bool is_like_gpu = file.table.kind != Kind::Raw &&
                             side_in(one->label) == DeviceType::Gpu &&
                             std::ranges::any_of(words_of(one->label), [&](std::string_view word) {
                               return gpu_words.contains(lower_case(std::string(word)));
                             });
    return !may_be_no_time && !is_like_gpu;
  });
  file.ask_about(defaults, "whether the CPU has a time in ", "");
}

/// An argument that both sides run with may set the problem, as a precision does.
void check_arguments(TimingFile& file) {
  using Values = std::array<std::set<std::string>, 2>;  // By side.
  std::map<std::pair<std::size_t, std::string>, Values> arguments;
  for (const TimingSeries& one : file.series) {
    for (const auto& [place, value] : one.arguments) {
      if (one.competes() && one.side && !file.roles.columns[place].is_stated) {
        arguments[{place, one.task}][one.side == DeviceType::Gpu ? 1 : 0].insert(value);
      }
    }
  }
  for (const auto& [key, values] : arguments) {
    const auto& [cpu, gpu] = values;
    const bool is_shared = std::ranges::any_of(
        cpu, [&gpu = gpu](const std::string& value) { return gpu.contains(value); });
    if (is_shared && cpu.size() + gpu.size() > 2) {
      file.roles.ask_role(key.first, "both sides have its values, so it may change the problem");
    }
  }
}

void check_units(TimingFile& file) {
  std::set<std::string> headings;
  for (const TimingSeries& one : file.series) {
    for (const std::size_t place : file.roles.times[one.time].places) {
      const RoleColumn& column = file.roles.columns[place];
      if (!one.is_left_out && !column.unit_ms && column.contents.lacks_unit &&
          !column.contents.has_unit) {
        headings.insert(name_text(column.heading));
      }
    }
  }
  if (!headings.empty() && file.roles.places_of(Role::Unit).empty()) {
    file.roles.open_points.push_back({fmt::format("the unit of {}: hours, minutes, s, ms, us or ns",
                                                  listed({headings.begin(), headings.end()}, 8)),
                                      "--unit", std::string(placeholder)});
  }
}

}  // namespace

std::vector<std::string_view> subject_words(std::string_view name) {
  constexpr std::string_view method_words =
      "naive simple plain basic baseline reference ref loop optimized optimised opt tuned fast "
      "tiled "
      "blocked unrolled vectorized vectorised scalar parallel par single multi multithreaded "
      "thread threads threaded "
      "core cores mpi std stl python py cpp c";
  std::vector<std::string_view> words;
  for (const std::string_view word : words_of(name)) {
    const bool continues_word =
        !words.empty() && words.back().data() + words.back().size() == word.data();
    if (is_number_word(word) ? continues_word
                             : !is_gpu_word(word) && !is_cpu_word(word) &&
                                   !is_framework_word(word) && !is_among(word, method_words)) {
      words.push_back(word);
    }
  }
  return words;
}

void choose_sides(std::span<TimingFile> files, const SideLists& lists) {
  take_sides_from_names(files);
  apply_lists(files, lists);
  separate_sides(files);
}

void check_rivals(std::span<TimingFile> files, const ImportRequest& request) {
  // Files that name no machine are each one of their own.
  std::map<std::tuple<std::string, std::string, const TimingFile*, DeviceType>, Rivals> groups;
  for (TimingFile& file : files) {
    std::vector<TimingSeries*> unknown;
    for (TimingSeries& one : file.series) {
      const bool is_apart = one.machine == scaling::unknown_machine && !request.machine;
      if (one.competes() && one.side && !one.is_unclear) {
        groups[{one.task, one.machine, is_apart ? &file : nullptr, *one.side}].emplace_back(&file,
                                                                                            &one);
      } else if (one.competes() && !one.side) {
        unknown.push_back(&one);
      }
    }
    file.ask_about(unknown, "which side ",
                   file.is_wide() ? " ran on, or whether each is a whole time" : " ran on");
    check_cpu_by_default(file);
    check_arguments(file);
    check_units(file);
    check_equal_work(file, request.sides);
    check_error_columns(file);
  }
  for (const auto& entry : groups) {
    check_for_parts(entry.second);
  }
}

}  // namespace gpubench::reporting
