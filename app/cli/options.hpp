#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/mode.hpp"
#include "app/plan/request.hpp"
#include "app/record/run_context.hpp"
#include "app/workloads/external/combinations.hpp"
#include "reporting/export/export.hpp"
#include "reporting/import/request.hpp"
#include "reporting/store/derived.hpp"

// What the user asked for, a struct for each group of flags. Empty means "not given".
namespace gpubench::app {

enum class Preset : std::uint8_t { none, quick, thesis, node };

struct ProblemOptions {
  Preset preset = Preset::none;
  std::vector<std::string> tasks;                         ///< Task names.
  std::map<std::string, std::vector<std::size_t>> sizes;  ///< By task name.
  std::vector<scaling::Precision> precisions;
  std::map<std::string, std::string> parameters;  ///< By Parameter::key.
  std::vector<std::filesystem::path> workload_files;
  std::filesystem::path baseline_file;
  std::string python;
  std::vector<external::ParameterList> workload_parameters;
};

struct ProtocolOptions {
  std::optional<int> warm_ups;
  std::optional<int> runs;
  std::optional<double> max_run_seconds;
  std::optional<double> target_error_percent;
  std::optional<double> case_timeout_seconds;
};

struct StudyOptions {
  std::optional<std::size_t> typed_weak_base;
  bool strict_gustafson = false;
  std::vector<int> elements_per_thread;
  bool ilgpu_file_names = false;
  bool fleet = false;
  std::optional<double> budget_seconds;
  std::vector<std::filesystem::path> gpu_results;

  [[nodiscard]] std::size_t weak_base() const { return typed_weak_base.value_or(256); }
};

struct BatchOptions {
  int jobs = 0;
  std::vector<int> jobs_per_gpu{1};
  std::optional<double> timeout_seconds;
};

enum class HelpFormat : std::uint8_t { text, brief, man, bash };

struct SavedOptions {
  reporting::Scope recalc = reporting::Scope::All;
  std::vector<std::filesystem::path> inputs;  ///< Of --merge, --import or --compare.
  double threshold_percent = scaling::default_threshold_percent;
  std::optional<reporting::ExportFormat> export_format;
  std::filesystem::path export_path;
  bool strict = false;
};

struct Options {
  Mode mode = Mode::strong;
  ProblemOptions problems;
  WantedVariants variants;
  WantedDevices devices;
  ProtocolOptions protocol;
  StudyOptions study;
  BatchOptions batch;
  Destination destination;
  bool dry_run = false;
  SavedOptions saved;
  reporting::ImportRequest import;
  std::string example;
  HelpFormat help = HelpFormat::text;
  /// Flags that ask for the same again, with what the config file and the environment added.
  std::vector<std::string> arguments;
  std::vector<std::string> notes;  ///< On how the flags were read.
};

}  // namespace gpubench::app
