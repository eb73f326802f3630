#pragma once

// Rows on their way into a results folder, whatever they were read from.

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "reporting/store/records/saved.hpp"

namespace gpubench::reporting {

/// The GPU rows of --gpu-results, which are few and are kept in memory.
struct Timings {
  std::vector<scaling::Sample> samples;  ///< Their run numbers are for the store to give.
  scaling::SettingsByTask settings;
  std::vector<scaling::RunRecord> runs;  ///< Of the rows that gpubench measured, where known.
  std::vector<std::string> notes;
  std::vector<scaling::Skip> skips;  ///< The cases with no valid time, which might have won.

  void add_missing(const std::string& machine, const scaling::CaseKey& key, std::string reason,
                   const std::string& run_id, const scaling::VariantFacts& facts) {
    skips.push_back({key.task, key.variant, key.size, std::move(reason), run_id, machine,
                     scaling::SkipKind::NoTime, scaling::DeviceType::Gpu, facts});
  }
};

inline constexpr std::string_view wrong_result_reason = "its result was invalid";

struct Source {
  /// Gets each row with its line, or 0.
  using Visit = std::function<void(const scaling::Sample&, std::size_t)>;
  struct Rows {
    std::filesystem::path file;
    std::function<void(const Visit&)> for_each;  ///< Reads them again at each call.
  };

  std::filesystem::path path;
  std::map<scaling::Dataset, Rows> rows;
  std::map<scaling::Dataset, scaling::SettingsByTask> settings;
  std::vector<scaling::RunRecord> runs;
  std::vector<scaling::BatchJob> jobs;
  std::vector<scaling::Limit> limits;
  std::vector<scaling::Skip> skips;  ///< An import's get the run's id that its rows get.
  std::set<std::string> left_out;    ///< The variants that a person put on neither side.
  std::vector<std::string> notes;
};

/// The records of a folder or a raw file. Its rows stay on the disk.
[[nodiscard]] Source source_of(const std::filesystem::path& path, Saved saved);

/// With names that keep the rows apart from those of the folder's `own_machines`,
/// even when they are a copy of them.
[[nodiscard]] Source gpu_results_source(Timings timings, const std::set<std::string>& own_machines);

/// "alice" for alice.csv, alice/ and alice/raw_results.csv.
[[nodiscard]] std::string label_of(const std::filesystem::path& path);
/// "alice", "alice (2)"
[[nodiscard]] std::string numbered(const std::string& label, int copy);

/// "alice.csv#1f3e9a2c", for `Sample::source_file`. The hash of its whole path tells it from other
/// files of that name, and shows nobody where it lies.
[[nodiscard]] std::string source_file_id(const std::filesystem::path& file);

}  // namespace gpubench::reporting
