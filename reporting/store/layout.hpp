#pragma once

// The names in a results folder.

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scaling/records.hpp"

namespace gpubench::reporting {

inline constexpr std::string_view run_file = "run.json";
inline constexpr std::string_view skips_file = "skipped.csv";
inline constexpr std::string_view system_info_file = "system_info.txt";
inline constexpr std::string_view report_file = "report.html";
inline constexpr std::string_view versions_file = "derived_versions.csv";
inline constexpr std::string_view sides_file = "device_types.csv";
inline constexpr std::string_view cards_file = "what_if_cards.csv";
inline constexpr std::string_view prices_file = "what_if_prices.csv";
inline constexpr std::string_view history_folder = "history";

inline constexpr std::array<scaling::Dataset, 4> granularity_datasets{
    {{scaling::Study::Granularity},
     {scaling::Study::WeakGranularity},
     {scaling::Study::Granularity, scaling::Origin::IlgpuSweep},
     {scaling::Study::WeakGranularity, scaling::Origin::IlgpuSweep}}};

[[nodiscard]] std::vector<scaling::Dataset> all_datasets();
/// "strong", "weak_granularity": as in run.json.
[[nodiscard]] std::string_view dataset_name(scaling::Dataset dataset);
[[nodiscard]] std::optional<scaling::Dataset> dataset_named(std::string_view name);
[[nodiscard]] std::string raw_file(scaling::Dataset dataset);
[[nodiscard]] bool is_raw_file_name(std::string_view name);
/// Whether its raw file holds samples, rather than jobs or limits.
[[nodiscard]] bool has_samples(scaling::Dataset dataset);

/// None if it is not a folder.
[[nodiscard]] std::map<scaling::Dataset, std::filesystem::path> find_raw_files(
    const std::filesystem::path& folder);

struct DerivedFile {
  std::string name;
  std::vector<scaling::Dataset> sources;
};

/// Every derived CSV that a folder can have.
[[nodiscard]] std::vector<DerivedFile> derived_files();

/// Whether gpubench ever writes a file of this name in a results folder.
[[nodiscard]] bool is_results_file_name(std::string_view name);

}  // namespace gpubench::reporting
