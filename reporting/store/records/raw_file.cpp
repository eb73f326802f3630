#include "reporting/store/records/raw_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "reporting/store/file_error.hpp"
#include "reporting/store/records/codec.hpp"
#include "reporting/store/records/known_tasks.hpp"

namespace gpubench::reporting {
namespace {

using scaling::CaseSamples;
using scaling::Sample;

/// Rows in a row that belong to one case and one run.
struct Block {
  CaseSamples rows;
  RowPlace start;
  std::int64_t first_run_number = 0;
  std::optional<std::int64_t> case_runs;

  [[nodiscard]] std::int64_t size() const { return std::ssize(rows.times_ms); }
  [[nodiscard]] bool is_short() const { return case_runs > size(); }

  [[nodiscard]] bool continues_with(const Sample& sample) const {
    return case_runs != size() && sample.size == rows.size && sample.variant == rows.variant &&
           sample.task == rows.task && sample.run_id == rows.run_id &&
           sample.machine == rows.machine && sample.base_size == rows.base_size &&
           sample.device == rows.device && rows.conflict_with(sample).empty() &&
           !scaling::input_difference(rows.problem, sample.problem);
  }
};

std::string describe(const CaseSamples& measured) {
  return fmt::format("{} {} at size {}", measured.task, measured.variant, measured.size);
}

/// Gathers blocks into cases. A sorted file scatters a case over many blocks.
class Gatherer {
 public:
  explicit Gatherer(RawFile& file) : file_(file) {}

  void add(Block block) {
    file_.run_ids[block.rows.task].insert(block.rows.run_id);
    if (const auto clash =
            devices_.add(block.rows.machine, block.rows.variant, block.rows.device)) {
      throw FileError(file_.path, block.start.line, *clash);
    }
    const auto [place, added] = places_.try_emplace(key_of(block.rows), file_.cases.size());
    if (block.is_short()) {
      Part& part = parts_
                       .try_emplace({place->second, block.rows.run_id},
                                    Part{block.start.line, *block.case_runs})
                       .first->second;
      part.rows += block.size();
    }
    if (added) {
      file_.cases.push_back(std::move(block.rows));
    } else if (const std::string_view column = file_.cases[place->second].conflict_with(block.rows);
               column.empty()) {
      CaseSamples& known = file_.cases[place->second];
      // Versions before 2.0 pooled such rows, and their files must still open.
      const auto difference = scaling::input_difference(block.rows.problem, known.problem);
      if (difference && mixed_inputs_.insert(place->second).second) {
        file_.state.remarks.push_back({block.start.line, other_input_text(known, *difference)});
      }
      known.add(block.rows);
    } else {
      throw FileError(file_.path, block.start.line, conflict_text(block.rows, column));
    }
    if (file_.cases[place->second].times_ms.size() > max_case_runs) {
      throw FileError(
          file_.path, block.start.line,
          describe(file_.cases[place->second]) + " is over the limit of 1,000,000 runs");
    }
  }

  /// Whether the file's last block looks like the start of a case.
  [[nodiscard]] bool is_start_of_case(const Block& block) {
    const auto place = places_.find(key_of(block.rows));
    return block.is_short() &&
           block.rows.last_run_number - block.first_run_number == block.size() - 1 &&
           (place == places_.end() || !parts_.contains({place->second, block.rows.run_id}));
  }

  void remark_on_missing_rows() {
    for (const auto& [key, part] : parts_) {
      if (part.rows < part.case_runs) {
        file_.state.remarks.push_back(
            {part.line, fmt::format("{} has only {} of its {} rows",
                                    describe(file_.cases[key.first]), part.rows, part.case_runs)});
      }
    }
  }

 private:
  struct Part {
    std::size_t line = 0;
    std::int64_t case_runs = 0;
    std::int64_t rows = 0;
  };

  /// No field holds a NUL.
  const std::string& key_of(const CaseSamples& rows) {
    key_.assign(rows.machine).append(1, '\0').append(rows.task).append(1, '\0');
    key_.append(rows.variant).append(1, '\0').append(std::to_string(rows.size));
    return rows.base_size ? key_.append(1, '\0').append(std::to_string(*rows.base_size)) : key_;
  }

  RawFile& file_;
  DeviceRegister devices_;
  std::string key_;
  std::unordered_map<std::string, std::size_t> places_;
  std::map<std::pair<std::size_t, std::string>, Part> parts_;  ///< By case and run id.
  std::set<std::size_t> mixed_inputs_;
};

/// A run notes a case once its rows are on the disk, so only damage to the file cuts such a case.
bool may_have_died_in(const CaseSamples& rows, bool torn,
                      const std::vector<scaling::RunRecord>& runs) {
  const scaling::RunRecord* run = unfinished_run(runs, rows.run_id);
  return run != nullptr &&
         (torn || std::ranges::none_of(run->case_notes, [&rows](const scaling::CaseNote& note) {
            return note.task == rows.task && note.variant == rows.variant && note.size == rows.size;
          }));
}

}  // namespace

std::string conflict_text(const CaseSamples& rows, std::string_view column) {
  return fmt::format("{} has rows that differ in {}; give each kind a variant name of its own",
                     describe(rows), column);
}

std::string other_input_text(const CaseSamples& rows, std::string_view difference) {
  return fmt::format(
      "{} has two inputs of different length ({}), which are not one case; keep them in separate "
      "folders",
      describe(rows), difference);
}

const scaling::RunRecord* unfinished_run(const std::vector<scaling::RunRecord>& runs,
                                         const std::string& id) {
  const auto run = std::ranges::find(runs, id, &scaling::RunRecord::id);
  return run == runs.end() || run->finished ? nullptr : &*run;
}

std::optional<std::string> DeviceRegister::add(const std::string& machine,
                                               const std::string& variant,
                                               const std::string& device) {
  if (device.empty() || device == scaling::unknown_cpu) {
    return std::nullopt;
  }
  const std::string& known = devices_.try_emplace({machine, variant}, device).first->second;
  if (known == device) {
    return std::nullopt;
  }
  return fmt::format(
      "{} on machine \"{}\" would mix two devices, \"{}\" and \"{}\"; keep them in "
      "separate folders, or under different --machine names",
      variant, machine, known, device);
}

RawFile read_raw_file(const std::filesystem::path& path, scaling::Dataset dataset,
                      const std::vector<scaling::RunRecord>& runs) {
  RawFile file{.path = path, .dataset = dataset};
  RecordReader reader(path, SampleFields{scaling::is_weak(dataset.study)});
  Gatherer gatherer(file);
  std::optional<Block> block;
  while (const Sample* sample = reader.next()) {
    if (!block || !block->continues_with(*sample)) {
      if (block) {
        gatherer.add(std::move(*block));
      }
      block = {CaseSamples::named_after(*sample), reader.csv().place(), sample->run_number,
               sample->case_runs};
      block->rows.origin = dataset.origin;
    }
    block->rows.add(*sample);
  }
  file.state.appendable = reader.csv().appendable();
  file.state.cut = reader.csv().torn_line();
  if (block && gatherer.is_start_of_case(*block) &&
      may_have_died_in(block->rows, file.state.cut.has_value(), runs)) {
    file.state.cut = block->start;
    file.state.remarks.push_back(
        {block->start.line,
         fmt::format("left out the unfinished last case, {}, which has {} of its {} rows",
                     describe(block->rows), block->size(), *block->case_runs)});
  } else if (block) {
    gatherer.add(std::move(*block));
  }
  if (const auto torn = reader.csv().torn_line()) {
    file.state.remarks.push_back({torn->line, std::string(torn_line_remark)});
  }
  gatherer.remark_on_missing_rows();
  file.state.has_rows = !file.cases.empty();
  return file;
}

void for_each_sample(const RawFile& file,
                     const std::function<void(const Sample&, std::size_t)>& visit) {
  RecordReader reader(file.path, SampleFields{scaling::is_weak(file.dataset.study)});
  while (const Sample* sample = reader.next()) {
    const RowPlace place = reader.csv().place();
    if (file.state.cut && place.offset >= file.state.cut->offset) {
      return;
    }
    if (file.sides.empty()) {
      visit(*sample, place.line);
    } else {
      Sample stated = *sample;
      apply_stated_side(file.sides, stated);
      visit(stated, place.line);
    }
  }
}

void join_settings(scaling::SettingsByTask& settings, const scaling::SettingsByTask& more,
                   const std::filesystem::path& file) {
  for (const auto& [task, values] : more) {
    if (const auto difference = scaling::settings_difference(values, settings[task])) {
      throw FileError(file, fmt::format("one raw file cannot mix two problems for {} ({}); keep "
                                        "them in separate folders",
                                        task, *difference));
    }
    settings[task].insert(values.begin(), values.end());
  }
}

scaling::SettingsByTask settings_of(const RawFile& file,
                                    const std::vector<scaling::RunRecord>& runs) {
  std::map<std::string_view, const scaling::SettingsByTask*> by_run;
  for (const scaling::RunRecord& run : runs) {
    by_run[run.id] = &run.settings;
  }
  scaling::SettingsByTask settings;
  for (const auto& [task, ids] : file.run_ids) {
    settings.try_emplace(task);
    for (const std::string& id : ids) {
      const auto run = by_run.find(id);
      if (run == by_run.end()) {
        join_settings(settings, {{task, assumed_settings(task)}}, file.path);
      } else if (run->second->contains(task)) {
        join_settings(settings, {{task, run->second->at(task)}}, file.path);
      }
    }
  }
  return settings;
}

}  // namespace gpubench::reporting
