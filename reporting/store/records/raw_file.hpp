#pragma once

// The raw files of samples. Rows are grouped as they stream in, so memory follows the cases.

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "reporting/store/records/file_state.hpp"
#include "reporting/store/records/stated_sides.hpp"
#include "scaling/run_record.hpp"

namespace gpubench::reporting {

inline constexpr std::size_t max_case_runs = 1'000'000;

struct RawFile {
  std::filesystem::path path;
  scaling::Dataset dataset = scaling::Study::Strong;
  std::vector<scaling::CaseSamples> cases;  ///< As the rows state them, in their order.
  std::map<std::string, std::set<std::string>> run_ids;  ///< By task; "" for rows with none.
  FileState state;
  // `read_saved` adds these, completes the cases' facts, and sorts them.
  scaling::FactsByTask tasks;
  StatedSides sides;  ///< `for_each_sample` gives them to the rows.
};

/// Why rows cannot be pooled, from `CaseSamples::conflict_with` and from `input_difference`.
[[nodiscard]] std::string conflict_text(const scaling::CaseSamples& rows, std::string_view column);
[[nodiscard]] std::string other_input_text(const scaling::CaseSamples& rows,
                                           std::string_view difference);

/// Null if the run is finished, or is not among `runs`.
[[nodiscard]] const scaling::RunRecord* unfinished_run(const std::vector<scaling::RunRecord>& runs,
                                                       const std::string& id);

/// A file of no rows gives no cases. A last case that is short of rows is left out only if its
/// run, among `runs`, is unfinished: otherwise a person deleted the others.
[[nodiscard]] RawFile read_raw_file(const std::filesystem::path& path, scaling::Dataset dataset,
                                    const std::vector<scaling::RunRecord>& runs = {});

/// Reads the rows again, but for the unfinished end, and gives each with its line.
void for_each_sample(const RawFile& file,
                     const std::function<void(const scaling::Sample&, std::size_t)>& visit);

/// Holds each machine's variants to one device model.
class DeviceRegister {
 public:
  /// Says why not, if the variant already has another device. An empty name fits any.
  [[nodiscard]] std::optional<std::string> add(const std::string& machine,
                                               const std::string& variant,
                                               const std::string& device);

 private:
  std::map<std::pair<std::string, std::string>, std::string> devices_;
};

/// Begins the id of rows that no run of gpubench measured.
inline constexpr std::string_view merged_id_prefix = "merged-";

/// The problem of each task. Rows of different problems are a FileError.
[[nodiscard]] scaling::SettingsByTask settings_of(const RawFile& file,
                                                  const std::vector<scaling::RunRecord>& runs);

/// Adds `more` to `settings`, or throws a FileError on `file` that names the difference.
void join_settings(scaling::SettingsByTask& settings, const scaling::SettingsByTask& more,
                   const std::filesystem::path& file);

}  // namespace gpubench::reporting
