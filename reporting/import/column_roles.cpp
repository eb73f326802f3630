#include "reporting/import/column_roles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reporting/import/headings.hpp"
#include "reporting/import/unclear_columns.hpp"
#include "reporting/store/csv/header.hpp"
#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using Places = std::vector<std::size_t>;

bool has_side_word(const std::string& name) { return side_in(name).has_value(); }

bool is_signed_as_time(const RoleColumn& column) {
  return column.contents.has_unit || unit_in(column.heading) || says_time(column.heading);
}

class RoleChooser {
 public:
  RoleChooser(const TimingTable& table, const ImportRequest& request)
      : request_(&request), file_(table.file), kind_(table.kind) {
    std::vector<ColumnContents> contents = survey_columns(table);
    for (std::size_t place = 0; place < contents.size(); ++place) {
      RoleColumn& column =
          roles_.columns.emplace_back(RoleColumn{table.columns[place], std::move(contents[place])});
      column.has_no_heading = column.heading.empty();
      column.heading += column.has_no_heading ? fmt::format("column {}", place + 1) : "";
    }
  }

  ColumnRoles choose() && {
    take_statements();
    std::ranges::for_each(roles_.columns, take_known_heading);
    choose_size();
    choose_variants();
    choose_times();
    choose_units();
    ask_about_unclear_columns(roles_, request_->sides);
    return std::move(roles_);
  }

 private:
  [[nodiscard]] Places unknown_where(const std::function<bool(const RoleColumn&)>& test) const {
    Places places = roles_.places_of(Role::Unknown);
    std::erase_if(places, [&](std::size_t place) { return !test(roles_.columns[place]); });
    return places;
  }

  void set(const Places& places, Role role) {
    std::ranges::for_each(places, [&](std::size_t place) { roles_.columns[place].role = role; });
  }

  void prefer_varying(Places& places) const {
    const auto varies = [this](std::size_t place) {
      return roles_.columns[place].contents.varies();
    };
    if (std::ranges::any_of(places, varies)) {
      std::erase_if(places, std::not_fn(varies));
    }
  }

  [[nodiscard]] std::string headings_text(const Places& places) const {
    std::vector<std::string> headings;
    for (const std::size_t place : places) {
      headings.push_back(name_text(roles_.columns[place].heading));
    }
    return listed(headings, 8);
  }

  void ask(std::string text, Role role) {
    roles_.open_points.push_back(
        {std::move(text), "--columns", fmt::format("{}={}", name_of(role), placeholder)});
  }

  /// By its heading, or else by the name that its variant gets.
  [[nodiscard]] std::optional<std::size_t> column_named(std::string_view item) const {
    for (const bool by_heading : {true, false}) {
      const auto found = std::ranges::find_if(roles_.columns, [&](const RoleColumn& column) {
        return is_named_by(trimmed(item), by_heading ? column.heading : variant_in(column.heading));
      });
      if (found != roles_.columns.end() && !trimmed(item).empty()) {
        return found - roles_.columns.begin();
      }
    }
    return std::nullopt;
  }

  /// The columns of "a+b+c", of which a heading may have a plus itself; none if one is missing.
  [[nodiscard]] Places columns_added_in(std::string_view item) const {
    Places places;
    for (std::size_t end = item.size(); end != std::string_view::npos && end > 0;) {
      if (const auto place = column_named(item.substr(0, end))) {
        places.push_back(*place);
        if (end == item.size()) {
          return places;
        }
        item.remove_prefix(end + 1);
        end = item.size();
      } else {
        end = item.rfind('+', end - 1);
      }
    }
    return {};
  }

  /// Returns whether the file has those columns.
  bool take_times(const std::string& item) {
    const Places places = columns_added_in(item);
    const bool are_times =
        !places.empty() && std::ranges::all_of(places, [this](std::size_t place) {
          const RoleColumn& column = roles_.columns[place];
          return column.role == Role::Time ||
                 (!column.is_stated && column.role != Role::Size && !column.contents.has_text) ||
                 (column.role == Role::Unknown && column.contents.has_number);
        });
    if (are_times && std::ranges::count(roles_.times, places, &TimeColumns::places) == 0) {
      roles_.times.push_back(
          {places.size() == 1 ? roles_.columns[places[0]].heading : item, places});
      set(places, Role::Time);
    }
    return are_times;
  }

  bool take_statement(const StatedColumn& stated) {
    if (stated.role == Role::Time) {
      return take_times(stated.heading);
    }
    const std::string& text = stated.heading;
    const auto named = [this](std::string_view heading) {
      return std::ranges::find_if(roles_.columns, [heading](const RoleColumn& column) {
        return is_named_by(heading, column.heading);
      });
    };
    auto column = named(text);
    if (const std::size_t colon = text.rfind(':'); column == roles_.columns.end() &&
                                                   stated.role == Role::Valid &&
                                                   colon != std::string::npos) {
      if (column = named(text.substr(0, colon)); column != roles_.columns.end()) {
        column->valid_value = colon + 1 == text.size() ? empty_cell : text.substr(colon + 1);
      }
    }
    if (column == roles_.columns.end()) {
      const std::optional<std::int64_t> size = number_in<std::int64_t>(text);
      const bool is_size = stated.role == Role::Size && size > 0;
      roles_.one_size = is_size ? size : roles_.one_size;
      return is_size;
    }
    if (stated.role == Role::Size) {
      set(roles_.places_of(Role::Size), Role::Unknown);
    }
    column->role = stated.role;
    column->is_stated = true;
    return true;
  }

  void take_statements() {
    for (std::size_t place = 0; place < request_->columns.size(); ++place) {
      if (take_statement(request_->columns[place])) {
        roles_.used_statements.insert(place);
      }
    }
  }

  static void take_known_heading(RoleColumn& column) {
    const ColumnContents& contents = column.contents;
    const std::string& heading = column.heading;
    if (column.role != Role::Unknown || column.is_argument) {
      return;
    }
    if (contents.is_empty() || is_derived_heading(heading) ||
        (contents.has_fraction && !is_signed_as_time(column) &&
         has_word_among(heading, "error err diff"))) {
      column.role = Role::Ignored;
    } else if (is_valid_heading(heading)) {
      column.role = Role::Valid;
    } else if (is_run_heading(heading) && contents.is_numeric() && !contents.has_fraction) {
      column.role = Role::Run;
    } else if (is_task_heading(heading) && contents.has_text) {
      column.role = Role::Task;
    } else if (std::ranges::all_of(contents.values, [](const std::string& cell) {
                 return milliseconds_in(cell).has_value();
               })) {
      column.role = Role::Unit;
    }
  }

  void choose_size() {
    if (!roles_.places_of(Role::Size).empty() || roles_.one_size) {
      return;
    }
    Places sizes = unknown_where([](const RoleColumn& column) {
      return is_size_heading(column.heading) && !column.contents.is_empty();
    });
    prefer_varying(sizes);
    if (sizes.size() == 1) {
      set(sizes, Role::Size);
      return;
    }
    const Places numbers = unknown_where([](const RoleColumn& column) {
      return column.contents.is_numeric() && !is_signed_as_time(column) &&
             !has_side_word(column.heading);
    });
    const Places& candidates = sizes.empty() ? numbers : sizes;
    ask(candidates.empty()
            ? "the size, which no column has; if all rows are of one size, give that number"
            : fmt::format(
                  "which column is the size ({} may be); if all rows are of one size, give that "
                  "number",
                  headings_text(candidates)),
        Role::Size);
    std::ranges::for_each(candidates,
                          [this](std::size_t place) { roles_.columns[place].is_unclear = true; });
  }

  /// Where the headings name the variants, no column of text does.
  void choose_variants() {
    set(unknown_where([](const RoleColumn& column) { return column.is_argument; }), Role::Variant);
    const Places sided = unknown_where([](const RoleColumn& column) {
      return column.contents.has_number && has_side_word(column.heading) &&
             is_signed_as_time(column);
    });
    if (kind_ != TimingTable::Kind::Plain || (sided.size() > 1 && roles_.times.empty())) {
      return;
    }
    Places names = unknown_where([](const RoleColumn& column) {
      return column.contents.has_text && is_variant_heading(column.heading);
    });
    prefer_varying(names);
    const auto shows_side = [](const RoleColumn& column) {
      return !column.contents.has_number &&
             std::ranges::any_of(column.contents.values, has_side_word);
    };
    if (names.empty() || !roles_.columns[names.front()].contents.varies()) {
      Places by_cells = unknown_where(shows_side);
      prefer_varying(by_cells);
      if (by_cells.size() == 1 &&
          (roles_.columns[by_cells[0]].contents.varies() || names.empty())) {
        names = by_cells;
      }
    }
    const bool is_wide = unknown_where([](const RoleColumn& column) {
                           return column.contents.has_number && has_side_word(column.heading);
                         }).size() > 1;
    if (!names.empty() && (roles_.columns[names.front()].contents.varies() || !is_wide)) {
      set(names, Role::Variant);
    }
  }

  void add_unnamed_times() {
    Places times = roles_.places_of(Role::Time);
    if (kind_ == TimingTable::Kind::Plain) {
      times = unknown_where([](const RoleColumn& column) {
        const bool never_ran =
            unit_in(column.heading) && std::ranges::all_of(column.contents.values, says_no_result);
        return (column.contents.has_number || never_ran) && is_signed_as_time(column);
      });
      roles_.times_have_no_sign =
          times.empty() &&
          std::ranges::none_of(roles_.places_of(Role::Time), [this](std::size_t place) {
            return is_signed_as_time(roles_.columns[place]);
          });
    }
    if (roles_.times_have_no_sign) {
      times = unknown_where([](const RoleColumn& column) {
        return column.contents.has_number && !column.has_no_heading && !column.is_unclear;
      });
    }
    Places all = roles_.places_of(Role::Time);
    all.insert(all.end(), times.begin(), times.end());
    for (const std::size_t place : times) {
      RoleColumn& column = roles_.columns[place];
      const bool is_statistic = std::ranges::any_of(all, [&](std::size_t other) {
        return is_statistic_of(column.heading, roles_.columns[other].heading);
      });
      column.role = is_statistic ? Role::Ignored : Role::Time;
      if (!is_statistic) {
        roles_.times.push_back({column.heading, {place}});
      }
    }
  }

  void choose_times() {
    const bool are_stated = !roles_.times.empty();
    const bool is_long = std::ranges::any_of(roles_.columns, [](const RoleColumn& column) {
      return column.role == Role::Variant && column.contents.has_text;
    });
    for (const auto* list : {&request_->sides.cpu, &request_->sides.gpu}) {
      for (const std::string& item : *list) {
        static_cast<void>(!is_long && take_times(item));
      }
    }
    if (!are_stated) {
      add_unnamed_times();
    }
    // A time that no variant has, as beside the stated one, may well differ between runs.
    set(unknown_where([](const RoleColumn& column) {
          return column.contents.has_number && is_signed_as_time(column);
        }),
        Role::Ignored);
    if (roles_.times.empty()) {
      const bool has_rates = std::ranges::any_of(roles_.columns, is_rate, &RoleColumn::heading);
      ask(fmt::format("which column has the times{}",
                      has_rates ? "; a rate is none, so turn rates into times in the file" : ""),
          Role::Time);
    } else if (is_long && !are_stated && roles_.times.size() > 1) {
      const Places places = roles_.places_of(Role::Time);
      ask(fmt::format("which of {} is the whole time; a+b adds columns", headings_text(places)),
          Role::Time);
      std::ranges::for_each(places,
                            [this](std::size_t place) { roles_.columns[place].is_unclear = true; });
      roles_.times.clear();
    }
  }

  void choose_units() {
    const bool has_unit_column = !roles_.places_of(Role::Unit).empty();
    const bool headings_have_units = std::ranges::any_of(
        roles_.columns,
        [](const RoleColumn& column) { return unit_in(column.heading).has_value(); });
    for (const std::size_t place : roles_.places_of(Role::Time)) {
      RoleColumn& column = roles_.columns[place];
      column.unit_ms = column.unit_ms ? column.unit_ms : unit_in(column.heading);
      if (column.unit_ms || has_unit_column || !request_->unit_ms) {
        continue;
      }
      if (headings_have_units && may_say_minutes(column.heading) &&
          request_->unit_ms != ms_in_minute) {
        throw FileError(file_, fmt::format("{} may be in minutes, and --unit says otherwise; write "
                                           "its unit in full in the heading",
                                           name_text(column.heading)));
      }
      column.unit_ms = request_->unit_ms;
    }
  }

  const ImportRequest* request_;
  std::filesystem::path file_;
  TimingTable::Kind kind_;
  ColumnRoles roles_;
};

}  // namespace

std::vector<std::size_t> ColumnRoles::places_of(Role role) const {
  Places places;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (columns[place].role == role) {
      places.push_back(place);
    }
  }
  return places;
}

void ColumnRoles::ask_role(std::size_t place, std::string_view reason) {
  RoleColumn& column = columns[place];
  if (!std::exchange(column.is_unclear, true)) {
    open_points.push_back({fmt::format("what {} is: {}", name_text(column.heading), reason),
                           "--columns", fmt::format("{}={}", placeholder, column.heading)});
  }
}

ColumnRoles decide_roles(const TimingTable& table, const ImportRequest& request) {
  return RoleChooser(table, request).choose();
}

}  // namespace gpubench::reporting
