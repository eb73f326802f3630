#include "reporting/import/error_columns.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "reporting/import/headings.hpp"
#include "reporting/store/records/name_words.hpp"

namespace gpubench::reporting {
namespace {

/// An empty cell is not, since the readers take NaN for one.
bool is_small(std::string cell) {
  constexpr double largest_unasked = 0.01;
  std::ranges::replace(cell, ',', '.');
  double error = NAN;
  std::from_chars(cell.data(), cell.data() + cell.size(), error);
  return std::abs(error) <= largest_unasked;
}

/// None if the CPU has one too: those are the times' error bars.
std::vector<std::size_t> error_columns(const ColumnRoles& roles) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < roles.columns.size(); ++place) {
    const RoleColumn& column = roles.columns[place];
    if ((column.role == Role::Ignored || column.role == Role::Unknown) && !column.is_stated &&
        column.contents.has_number && is_error_heading(column.heading)) {
      if (side_in(column.heading) == scaling::DeviceType::Cpu) {
        return {};
      }
      places.push_back(place);
    }
  }
  return places;
}

}  // namespace

void check_error_columns(TimingFile& file) {
  const std::vector<std::size_t> places = error_columns(file.roles);
  if (places.empty() || file.series.empty() || !file.roles.places_of(Role::Valid).empty()) {
    return;
  }
  file.table.for_each([&](const TimingRow& row) {
    const bool has_gpu_time = std::ranges::any_of(
        std::span(file.series).subspan(file.first_series_of(row), file.roles.times.size()),
        [&](const TimingSeries& one) {
          return one.side == scaling::DeviceType::Gpu && !one.is_left_out &&
                 !row.cells[file.roles.times[one.time].places.front()].empty();
        });
    for (const std::size_t place : places) {
      if (has_gpu_time && !is_small(std::string(row.cells[place]))) {
        file.roles.ask_role(place,
                            "it is large or missing beside a GPU's time. Delete any row whose "
                            "result is wrong, and then ignore it");
      }
    }
  });
}

}  // namespace gpubench::reporting
