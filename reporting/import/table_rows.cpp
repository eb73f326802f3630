#include "reporting/import/table_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "reporting/store/csv/quantity.hpp"
#include "reporting/store/file_error.hpp"
#include "reporting/store/records/name_words.hpp"
#include "reporting/store/records/raw_file.hpp"
#include "reporting/text/text.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Sample;

/// "2^20", and the side of "512x512"; nothing for any other text.
std::optional<std::int64_t> spelled_size(std::string_view cell) {
  std::int64_t first = 0;
  const auto parsed = std::from_chars(cell.data(), cell.data() + cell.size(), first);
  const std::string_view digits = cell.substr(0, parsed.ptr - cell.data());
  if (parsed.ec != std::errc() || digits == cell) {
    return std::nullopt;
  }
  for (const std::string_view times : {"x", "X", "×", " x ", " × "}) {
    if (cell == fmt::format("{0}{1}{0}", digits, times)) {
      return first;
    }
  }
  for (int exponent = 0; first == 2 && exponent < 63; ++exponent) {
    if (cell == fmt::format("2^{}", exponent)) {
      return std::int64_t{1} << exponent;
    }
  }
  return std::nullopt;
}

/// Turns each row into a sample for each of its series, or says that one has no time.
class RowConverter {
 public:
  using Missing =
      std::function<void(const TimingSeries&, std::int64_t size, std::string_view excuse)>;

  explicit RowConverter(const TimingFile& file)
      : file_(&file),
        sizes_(file.roles.places_of(Role::Size)),
        units_(file.roles.places_of(Role::Unit)),
        is_wide_(file.is_wide()) {
    const std::vector<std::size_t> all = file.roles.places_of(Role::Valid);
    for (const TimingSeries& one : file.series) {
      std::ranges::copy_if(all, std::back_inserter(verdict_columns_.emplace_back()),
                           [&](std::size_t place) { return speaks_of(place, one); });
    }
  }

  void convert(TimingRow& row, const Source::Visit& visit, const Missing& missing) {
    const std::size_t first = file_->first_series_of(row);
    std::optional<std::int64_t> size;
    for (std::size_t place = first; place < first + file_->roles.times.size(); ++place) {
      const TimingSeries& one = file_->series[place];
      if (one.is_left_out) {
        continue;
      }
      size = size ? size : size_of(row);
      const std::optional<bool> valid = verdict_on(row, verdict_columns_[place]);
      const std::string_view excuse = excuse_in(row, one);
      const std::optional<double> ms =
          excuse.empty() ? time_of(row, one, valid == false) : std::nullopt;
      if (ms && *size > 0) {
        visit(sample_of(row, one, *size, *ms, valid), row.line);
      } else if (!is_wide_ || valid == false || !excuse.empty()) {
        missing(one, *size, excuse);
      }
    }
  }

 private:
  /// In a wide table it speaks of the GPU, unless its heading names the CPU.
  [[nodiscard]] bool speaks_of(std::size_t place, const TimingSeries& one) const {
    const bool names_cpu = has_word_among(file_->roles.columns[place].heading, "cpu");
    const bool is_one_sided = std::ranges::none_of(
        file_->series.begin(),
        file_->series.begin() + static_cast<std::ptrdiff_t>(file_->roles.times.size()),
        [](const TimingSeries& other) { return other.side == scaling::DeviceType::Gpu; });
    return !is_wide_ || is_one_sided || names_cpu == (one.side == scaling::DeviceType::Cpu);
  }

  /// 0 for a benchmark that has none.
  [[nodiscard]] std::int64_t size_of(const TimingRow& row) const {
    const std::string_view cell = sizes_.empty() ? "" : row.cells[sizes_[0]];
    const bool is_benchmark = file_->table.kind == TimingTable::Kind::Benchmarks;
    if (cell.empty() && (is_benchmark || file_->roles.one_size)) {
      return file_->roles.one_size.value_or(0);
    }
    if (!quantity_in(cell)) {
      row.fail(sizes_[0], "but each row needs a size; correct or delete the row");
    }
    if (!is_number_word(cell.substr(cell.size() - 1)) && cell.back() != '.') {
      row.fail(
          sizes_[0],
          "which is not in plain digits: 1K may be 1000 or 1024, so write the one that you mean");
    }
    const std::optional<std::int64_t> spelled = spelled_size(cell);
    const std::int64_t size = spelled ? *spelled : row.integer(sizes_[0]);
    if (size <= 0 && !is_benchmark) {
      row.fail(sizes_[0], "which is not a positive whole number");
    }
    return std::max<std::int64_t>(size, 0);
  }

  /// Nothing if no cell says.
  [[nodiscard]] std::optional<bool> verdict_on(const TimingRow& row,
                                               const std::vector<std::size_t>& places) const {
    std::optional<bool> valid;
    for (const std::size_t place : places) {
      const std::string& stated = file_->roles.columns[place].valid_value;
      if (const std::string_view cell = row.cells[place]; !cell.empty()) {
        valid = valid.value_or(true) &&
                (stated.empty() ? says_passed(cell) : equal_ignoring_case(cell, stated));
      }
    }
    return valid;
  }

  [[nodiscard]] double part_of_time(TimingRow& row, std::size_t place,
                                    const Quantity& quantity) const {
    std::optional<double> unit_ms =
        quantity.unit_ms ? quantity.unit_ms : file_->roles.columns[place].unit_ms;
    unit_ms = unit_ms || units_.empty() ? unit_ms : milliseconds_in(row.cells[units_[0]]);
    const double value = row.number(place, quantity.number);
    if (!unit_ms && value != 0) {
      row.fail(place, "which has no unit; add one, or give --unit");
    }
    return value * unit_ms.value_or(0);
  }

  /// What stands in place of a time to say why there is none; empty if nothing does.
  [[nodiscard]] std::string_view excuse_in(const TimingRow& row, const TimingSeries& one) const {
    for (const std::size_t place : file_->roles.times[one.time].places) {
      if (const std::string_view cell = row.cells[place];
          !cell.empty() && cell.front() > '9' && says_no_result(cell)) {
        return cell;
      }
    }
    return {};
  }

  /// A row that has failed may have anything in place of its time.
  [[nodiscard]] std::optional<double> time_of(TimingRow& row, const TimingSeries& one,
                                              bool has_failed) const {
    const std::vector<std::size_t>& places = file_->roles.times[one.time].places;
    if (std::ranges::all_of(places,
                            [&row](std::size_t place) { return row.cells[place].empty(); })) {
      return std::nullopt;
    }
    double ms = 0;
    for (const std::size_t place : places) {
      const std::optional<Quantity> quantity = quantity_in(row.cells[place]);
      const double part = quantity ? part_of_time(row, place, *quantity) : -1;
      ms += part;
      if (part >= 0 && std::isfinite(ms) && (ms > 0 || place != places.back())) {
        continue;
      }
      if (has_failed) {
        return std::nullopt;
      }
      row.fail(place, row.cells[place].empty()
                          ? "but it is a part of a sum; write 0, or empty all of its parts"
                          : "which is not a positive time; write one such as 4.1 or 4.1 ms, or "
                            "empty the cell if the case was not measured");
    }
    return ms;
  }

  const Sample& sample_of(const TimingRow& row, const TimingSeries& one, std::int64_t size,
                          double ms, std::optional<bool> valid) {
    sample_ = row.facts;
    sample_.task = one.task;
    sample_.variant.assign(one.name).append(one.name_suffix);
    sample_.size = size;
    sample_.time_ms = ms;
    sample_.valid = valid.value_or(true);
    sample_.validated = sample_.validated && valid.has_value();
    sample_.device_type = one.side;
    sample_.machine = one.machine;
    if (!sample_.problem.precision) {
      sample_.problem.precision = one.precision;
    }
    std::string& family = sample_.facts.family;
    family = family.empty() ? one.family : family;
    family += family.empty() ? "" : one.name_suffix;
    return sample_;
  }

  const TimingFile* file_;
  std::vector<std::size_t> sizes_;
  std::vector<std::size_t> units_;
  bool is_wide_;
  std::vector<std::vector<std::size_t>> verdict_columns_;  ///< For each series.
  Sample sample_;
};

void convert_rows(const TimingFile& file, const Source::Visit& visit,
                  const RowConverter::Missing& missing) {
  RowConverter converter(file);
  file.table.for_each([&](TimingRow& row) { converter.convert(row, visit, missing); });
}

/// Why each series has no time at a size.
using Reasons = std::map<std::pair<const TimingSeries*, std::int64_t>, std::string>;

/// The folder keeps them, so that the verdict can say that one of them might have won.
std::vector<scaling::Skip> skips_of(const Reasons& missing) {
  std::vector<scaling::Skip> skips;
  for (const auto& [place, reason] : missing) {
    const auto [one, size] = place;
    // One of no known side would count against either.
    for (const auto side : {scaling::DeviceType::Cpu, scaling::DeviceType::Gpu}) {
      if (one->side.value_or(side) == side) {
        skips.push_back({.task = one->task,
                         .variant = one->name + one->name_suffix,
                         .size = size,
                         .reason = size == 0 ? "its file gives it no size" : reason,
                         .machine = one->machine,
                         .kind = scaling::SkipKind::NoTime,
                         .device_type = side});
      }
    }
  }
  return skips;
}

}  // namespace

Source source_of(const std::shared_ptr<const TimingFile>& file) {
  const TimingTable& table = file->table;
  Source source{.path = table.file, .runs = table.runs, .notes = table.notes};
  RawFile unsettled{.path = table.file};  // The tasks whose problem the file does not give.
  Reasons missing;
  std::set<std::string> sizeless;
  bool has_rows = false;
  const auto add_run = [&](const Sample& row, std::size_t /*line*/) {
    has_rows = true;
    if (!table.settings.contains(row.task)) {
      unsettled.run_ids[row.task].insert(row.run_id);
    }
  };
  convert_rows(
      *file, add_run, [&](const TimingSeries& one, std::int64_t size, std::string_view excuse) {
        missing.try_emplace({&one, size}, excuse.empty() ? "its file has no time for it"
                                                         : fmt::format("its file says {}", excuse));
        if (size == 0) {
          sizeless.insert(name_text(one.name));
        }
      });
  if (!sizeless.empty()) {
    source.notes.push_back(
        located(table.file, 0,
                fmt::format("left out {}, for lack of a size; --columns size=N gives one",
                            listed({sizeless.begin(), sizeless.end()}))));
  }
  if (!has_rows) {
    throw FileError(table.file, "it has no times");
  }
  source.skips = skips_of(missing);
  scaling::SettingsByTask& settings = source.settings[{}] = table.settings;
  settings.merge(settings_of(unsettled, table.runs));
  for (scaling::RunRecord& run : source.runs) {
    run.study = scaling::Study::Strong;
    run.origin = scaling::Origin::Sweep;
  }
  source.rows[{}] = {table.file, [file](const Source::Visit& visit) {
                       convert_rows(*file, visit,
                                    [](const TimingSeries&, std::int64_t, std::string_view) {});
                     }};
  return source;
}

}  // namespace gpubench::reporting
