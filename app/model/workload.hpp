#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/model/problem.hpp"
#include "app/model/split.hpp"
#include "app/model/trial.hpp"
#include "app/model/variant.hpp"
#include "scaling/task_model.hpp"

namespace gpubench::app {

using scaling::Settings;

/// A flag of a workload's own.
struct Parameter {
  std::string flag;
  std::string key;  ///< In Settings and in run.json.
  std::string value_name;
  std::string help;
  std::string fallback;
  /// Checks what was typed, and gives its one spelling. Throws UsageError.
  std::function<std::string(std::string_view)> parse;
  /// Set if it changes how this family runs rather than the problem. Away from its fallback it
  /// then shows in the variant's name, after `name_tag`.
  const Family* tunes = nullptr;
  std::string name_tag;
  bool shared = false;  ///< Several workloads may have it. Otherwise that is an error.

  [[nodiscard]] std::string value_in(const Settings& settings) const;
  [[nodiscard]] std::uint64_t number_in(const Settings& settings) const;
};

[[nodiscard]] Parameter whole_number_parameter(std::string flag, std::string key, std::string help,
                                               std::uint64_t fallback, std::uint64_t least,
                                               std::uint64_t most);
[[nodiscard]] Parameter shared(Parameter parameter);
[[nodiscard]] const Parameter& seed_parameter();

struct Sizes {
  std::string flag;  ///< May be empty.
  std::string help;
  std::vector<std::size_t> standard;
  std::vector<std::size_t> quick;
  std::vector<std::size_t> large;  ///< What `--preset node` adds.
  /// The size that gives each of `workers` the work of `base`. A double, since it may overflow.
  std::function<double(double base, double workers)> scaled;
  /// The nearest size that the workload takes, such as a power of two. With none, it takes any.
  std::function<std::size_t(std::size_t size)> nearest_allowed;
  bool borrows_flag = false;  ///< `flag` is another workload's, and sets the sizes of both.
  /// A person chose `standard`, so like typed sizes they have no default --max-run-time.
  bool chosen_by_user = false;

  [[nodiscard]] std::size_t allowed(std::size_t size) const {
    return nearest_allowed ? nearest_allowed(size) : size;
  }
};

/// Host memory, at its peak.
struct Footprint {
  std::uint64_t problem = 0;  ///< Input and reference.
  std::uint64_t trial = 0;    ///< Output and scratch.

  [[nodiscard]] std::uint64_t total() const { return problem + trial; }
  /// Bytes for each of rows x columns elements. Throws UsageError if the total overflows 64 bits.
  [[nodiscard]] static Footprint of(std::uint64_t rows, std::uint64_t columns,
                                    std::uint64_t problem_each, std::uint64_t trial_each);
};

/// The memory needed on each of so many devices.
using DeviceBytes =
    std::function<std::size_t(std::size_t size, std::size_t devices, const Settings&)>;

/// Kernels state their needs by size and device count alone.
[[nodiscard]] DeviceBytes device_bytes_by(std::size_t (*bytes)(std::size_t, std::size_t));
[[nodiscard]] DeviceBytes device_bytes_by(std::size_t (*bytes)(std::size_t));

/// How a workload runs one family of variants.
struct Implementation {
  Family family;
  std::function<std::unique_ptr<Trial>(const Problem&, const Variant&)> open;
  DeviceBytes device_bytes;  ///< None on the CPU.
  /// Optional: why a variant cannot run on the devices that it was given, or "".
  std::function<std::string(const Variant&, const Hardware&)> skip_reason;
  bool of_old_version = false;  ///< As in `Variant`.
};

/// All that the rest of the program knows of a task.
struct Workload {
  scaling::TaskModel model;
  std::vector<std::string> tokens;  ///< Its spellings in --tasks, the main one first.
  bool in_thesis_suite = false;
  bool always_runs = false;  ///< It was asked for by its file, so --tasks need not name it.
  /// The task that this one repeats in another precision. --precision chooses between them.
  std::string same_work_as;
  Sizes sizes;
  std::vector<Parameter> parameters;
  /// With none, a lack of memory shows only when the case runs.
  std::function<Footprint(std::size_t size, const Settings&)> footprint;
  std::function<std::unique_ptr<Problem>(std::size_t size, const Settings&)> make_problem;
  std::vector<Implementation> implementations;
  /// Optional, for code whose calls can be ended. Whatever is still running so many milliseconds
  /// from now throws BudgetOverrun. Each limit replaces the last, and no value lifts it.
  std::function<void(std::optional<double> ms)> end_calls_in;
  /// Changes with the code, if that is outside this program. A run resumes only with the same.
  std::string fingerprint;
  std::string old_fingerprint;  ///< Of --baseline's version.
  std::optional<Split> split;   ///< With none, gpubench-mpi runs it only under --fleet.

  [[nodiscard]] const std::string& name() const { return model.name; }
  /// Its own parameters, as `given` or at their fallbacks.
  [[nodiscard]] Settings settings_from(const Settings& given) const;
  /// Those that define the problem, and so may not be mixed in a raw file.
  [[nodiscard]] Settings problem_settings_from(const Settings& given) const;
};

template <typename P>
[[nodiscard]] std::unique_ptr<Problem> make_problem(std::size_t size, const Settings& settings) {
  return std::make_unique<P>(size, settings);
}

}  // namespace gpubench::app
