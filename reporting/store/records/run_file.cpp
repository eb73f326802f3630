#include "reporting/store/records/run_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reporting/store/file_error.hpp"
#include "reporting/store/files.hpp"
#include "reporting/store/layout.hpp"

namespace nlohmann {

template <typename Value>
struct adl_serializer<std::optional<Value>> {
  static void to_json(json& stored, const std::optional<Value>& value) {
    stored = value ? json(*value) : json();
  }
  static void from_json(const json& stored, std::optional<Value>& value) {
    value = stored.is_null() ? std::nullopt : std::optional(stored.get<Value>());
  }
};

}  // namespace nlohmann

namespace gpubench::scaling {

// A missing key takes its default, and an unknown one is ignored.
NLOHMANN_JSON_SERIALIZE_ENUM(DeviceType, {{DeviceType::Gpu, "gpu"}, {DeviceType::Cpu, "cpu"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Precision, {{Precision::Fp32, "fp32"},
                                         {Precision::Fp64, "fp64"},
                                         {Precision::Tf32, "tf32"},
                                         {Precision::Fp16, "fp16"},
                                         {Precision::Bf16, "bf16"}})
NLOHMANN_JSON_SERIALIZE_ENUM(ReferenceFault, {{ReferenceFault::Unrepeatable, "unrepeatable"},
                                              {ReferenceFault::AllNan, "all_nan"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Basis, {{Basis::Traced, "traced"},
                                     {Basis::Declared, "declared"},
                                     {Basis::BuiltIn, "built-in"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(OperationCounts, basis, variant, operations, waits,
                                                traffic_bytes, extra_bytes, fp32_flops, fp64_flops,
                                                kept_bytes, exchanged_bytes, peak_bytes,
                                                modelled_share, unmodelled_ms, unmodelled_function,
                                                precision)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NearMiss, tolerance, absolute_tolerance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TaskFacts, throughput_unit, size_unit, limit,
                                                checksum_tolerance, precision, gpu_precision,
                                                workload, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CpuRecord, model, logical_cpus, physical_cores,
                                                usable_cpus, usable_cores, packages, l1d_bytes,
                                                l2_bytes, l3_bytes, fast_cores, quota_cpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceRecord, index, runtime, name, type,
                                                memory_bytes, uuid, driver, context_ms, fp64_ratio)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MachineRecord, name, cpu, memory_bytes, os, kernel,
                                                governor, load_average, wsl, devices, busy_cpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(BuildRecord, version, commit, compiler, flags,
                                                build_type, back_ends, blas_library, blas_kernel,
                                                blas_max_threads, blas_recognised)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PlannedCase, task, variant, size, workers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ClockRecord, uuid, lowest_sm_mhz, highest_sm_mhz,
                                                lowest_memory_mhz, highest_celsius,
                                                throttle_reasons)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CaseNote, task, variant, size, cold_ms, clocks,
                                                runtime, one_thread_ms, is_gpu_unseen,
                                                reference_fault, near_miss, compiles_each_call,
                                                control_ms, input_precision, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunRecord, id, time, command_line, options,
                                                settings, plan, machine, build, environment,
                                                physical_cores, case_notes, notes, finished, tasks,
                                                searched_tasks, unsettled_tasks, cut_short_tasks,
                                                cold_cache)

}  // namespace gpubench::scaling

namespace gpubench::reporting {

using nlohmann::json;

namespace {

/// The key "study" names the run's raw file, and so gives its origin too.
std::vector<scaling::RunRecord> runs_from(const json& stored) {
  auto runs = stored.get<std::vector<scaling::RunRecord>>();
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const std::string name = stored[index].value("study", "strong");
    const std::optional<scaling::Dataset> dataset = dataset_named(name);
    if (!dataset) {
      throw std::invalid_argument(fmt::format("unknown study \"{}\"", name));
    }
    runs[index].study = dataset->study;
    runs[index].origin = dataset->origin;
  }
  return runs;
}

}  // namespace

std::vector<scaling::RunRecord> read_runs(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / run_file;
  if (!is_present(file)) {
    return {};
  }
  std::int64_t version = 0;
  try {
    const json stored = json::parse(read_bytes(file));
    stored.at("format_version").get_to(version);
    if (version <= format_version) {
      return runs_from(stored.at("runs"));
    }
  } catch (const json::exception& error) {
    throw FileError(file, fmt::format("not a record of runs: {}", error.what()));
  } catch (const std::invalid_argument& error) {
    throw FileError(file, fmt::format("not a record of runs: {}", error.what()));
  }
  throw FileError(file, fmt::format("it has format version {}, and this gpubench reads up to "
                                    "version {}; use a newer gpubench",
                                    version, format_version));
}

std::string run_json(const scaling::RunRecord& run) {
  json stored = run;
  stored["study"] = dataset_name(run.dataset());
  std::string text = "  ";
  for (const char byte : stored.dump(1, ' ', false, json::error_handler_t::replace)) {
    text += byte;
    if (byte == '\n') {
      text += "  ";
    }
  }
  return text;
}

std::string runs_json(const std::vector<std::string>& runs) {
  std::string text = fmt::format("{{\n \"format_version\": {},\n \"runs\": [", format_version);
  for (const std::string& run : runs) {
    text.append(&run == runs.data() ? "\n" : ",\n").append(run);
  }
  text += runs.empty() ? "]\n}\n" : "\n ]\n}\n";
  return text;
}

std::string runs_json(const std::vector<scaling::RunRecord>& runs) {
  std::vector<std::string> texts(runs.size());
  std::ranges::transform(runs, texts.begin(), run_json);
  return runs_json(texts);
}

}  // namespace gpubench::reporting
