#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reporting/import/timings.hpp"

namespace gpubench::reporting {

/// The rows of one file. A task or a machine that the file does not state is empty.
struct FileTimings : Timings {
  std::string host_name;  ///< Google Benchmark's, which stands in for a machine's name.

  /// A row that nobody validated.
  scaling::Sample& add(std::string variant, std::int64_t size, double time_ms);
  /// Begins with the file's name.
  void note(const std::string& text);
};

/// Tells the kind of file from its contents. It has at least one row.
[[nodiscard]] FileTimings read_file_timings(const std::filesystem::path& file,
                                            std::optional<double> unit_ms);

/// A row for each run.
void read_raw_table(FileTimings& timings);
/// A row for each size, and a column for each variant.
void read_wide_table(FileTimings& timings, std::optional<double> unit_ms);
void read_json_timings(FileTimings& timings);

/// Gives the rows that state no machine the `typed` one, or else the host's name, or "unknown".
void name_machine(FileTimings& timings, const std::optional<std::string>& typed);

/// Once the rows have their tasks: each task's problem, from the records of its runs or as assumed.
void complete_settings(FileTimings& timings);

/// Where one machine ran a variant on several devices, each becomes a variant: "Cuda (A100)".
void separate_devices(FileTimings& timings);

/// Files that are the same, under any path, count once.
[[nodiscard]] std::vector<std::filesystem::path> without_repeats(
    const std::vector<std::filesystem::path>& files, std::vector<std::string>& notes);

/// Throws unless each of `gpu_variants` is a variant of the files.
void require_variants(const std::vector<FileTimings>& files,
                      const std::vector<std::string>& gpu_variants);

}  // namespace gpubench::reporting
