#include "reporting/store/load.hpp"

#include <algorithm>

#include "reporting/store/folder_change.hpp"
#include "reporting/store/layout.hpp"
#include "reporting/store/records/list_files.hpp"
#include "reporting/store/records/run_file.hpp"
#include "reporting/store/records/saved.hpp"

namespace gpubench::reporting {
namespace {

using scaling::Sample;
using scaling::Study;

bool is_wanted_gpu_case(const scaling::CaseSamples& measured) {
  return measured.device_type == scaling::DeviceType::Gpu && measured.valid &&
         !measured.is_left_out && !scaling::is_repeated_device(measured.device) &&
         !measured.facts.ranks;
}

/// Whether a case adds to the rows taken from earlier files, without mixing problems or devices.
bool fits(const Timings& rows, const scaling::CaseSamples& measured,
          const scaling::Settings& settings) {
  const auto known = rows.settings.find(measured.task);
  return (known == rows.settings.end() || !scaling::settings_difference(known->second, settings)) &&
         std::none_of(rows.samples.begin(), rows.samples.end(), [&](const Sample& taken) {
           return taken.machine == measured.machine && taken.variant == measured.variant &&
                  (taken.device != measured.device ||
                   (taken.task == measured.task && taken.size == measured.size));
         });
}

void take_gpu_rows(Timings& rows, const Saved& saved, const RawFile& file) {
  std::set<std::pair<std::string, scaling::CaseKey>> wanted;
  for (const scaling::CaseSamples& measured : file.cases) {
    const scaling::Settings& settings = saved.settings.at(file.dataset).at(measured.task);
    if (is_wanted_gpu_case(measured) && fits(rows, measured, settings)) {
      wanted.insert({measured.machine, {measured.task, measured.variant, measured.size}});
      rows.settings[measured.task] = settings;
    }
  }
  std::set<std::string> run_ids;
  for_each_sample(file, [&](const Sample& sample, std::size_t /*line*/) {
    if (wanted.contains({sample.machine, {sample.task, sample.variant, sample.size}})) {
      rows.samples.push_back(sample);
      run_ids.insert(sample.run_id);
    }
  });
  std::copy_if(saved.runs.begin(), saved.runs.end(), std::back_inserter(rows.runs),
               [&](const scaling::RunRecord& run) { return run_ids.contains(run.id); });
}

/// A built-in variant is skipped wherever its runtime is missing, which says nothing of the card.
void take_missing_gpu_cases(Timings& rows, const Saved& saved) {
  using enum scaling::SkipKind;
  const auto is_taken = [&rows](const std::string& run_id) {
    return std::ranges::count(rows.samples, run_id, &Sample::run_id) > 0;
  };
  for (const scaling::Skip& skip : saved.skips.records) {
    const auto run = std::ranges::find(rows.runs, skip.run_id, &scaling::RunRecord::id);
    const bool is_own = run != rows.runs.end() && run->is_own(skip.task);
    if (skip.device_type == scaling::DeviceType::Gpu && skip.kind != Behind &&
        skip.kind != TooSlow && (is_own || (skip.kind == NoTime && is_taken(skip.run_id)))) {
      rows.add_missing(skip.machine, {skip.task, skip.variant, skip.size}, skip.reason, skip.run_id,
                       skip.facts);
    }
  }
  for (const RawFile& file : saved.raw_files) {
    for (const scaling::CaseSamples& measured : file.cases) {
      if (measured.device_type == scaling::DeviceType::Gpu && !measured.valid &&
          is_taken(measured.run_id)) {
        rows.add_missing(measured.machine, {measured.task, measured.variant, measured.size},
                         std::string(wrong_result_reason), measured.run_id, measured.facts);
      }
    }
  }
}

}  // namespace

bool has_results(const std::filesystem::path& folder) {
  finish_pending_change(folder);
  return !find_raw_files(folder).empty();
}

scaling::Results load(const std::filesystem::path& source) {
  return to_results(read_saved(source));
}

scaling::Results load_even_if_empty(const std::filesystem::path& source) {
  if (!std::filesystem::is_directory(source) || has_results(source)) {
    return load(source);
  }
  scaling::Results results;
  results.runs = read_runs(source);
  results.skips = read_skips(source / skips_file).records;
  return results.runs.empty() ? load(source) : results;
}

Timings load_gpu_rows(const std::filesystem::path& source, const SideLists& lists) {
  const Saved saved = read_saved(source, lists);
  Timings rows{.notes = saved.notes};
  for (const RawFile& file : saved.raw_files) {
    if (file.dataset == Study::Strong || file.dataset == scaling::search_dataset ||
        (file.dataset == scaling::gpu_results_dataset && rows.samples.empty())) {
      take_gpu_rows(rows, saved, file);
    }
  }
  if (rows.samples.empty()) {
    throw FileError(source,
                    "it has no valid strong-scaling rows of a GPU to judge this CPU against");
  }
  take_missing_gpu_cases(rows, saved);
  return rows;
}

}  // namespace gpubench::reporting
