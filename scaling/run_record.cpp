#include "scaling/run_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <initializer_list>
#include <set>

namespace gpubench::scaling {
namespace {

struct Aspect {
  std::string_view name;
  std::string first;
  std::string second;
};

std::optional<std::string> first_difference(std::initializer_list<Aspect> aspects) {
  for (const Aspect& aspect : aspects) {
    if (aspect.first != aspect.second) {
      return fmt::format("{}: {}, against {}", aspect.name,
                         aspect.first.empty() ? "none" : aspect.first,
                         aspect.second.empty() ? "none" : aspect.second);
    }
  }
  return std::nullopt;
}

/// A card that both runtimes see counts once, and so does one that two drivers list.
std::string gpu_models(const MachineRecord& machine) {
  std::map<std::string, std::map<std::string, int>> counts;  // By model, then by runtime.
  std::set<std::string> seen;
  for (const DeviceRecord& device : machine.devices) {
    if (device.type == DeviceType::Gpu &&
        (device.uuid.empty() || seen.insert(device.uuid).second)) {
      ++counts[device.name][device.runtime];
    }
  }
  std::vector<std::string> models;
  for (const auto& [model, by_runtime] : counts) {
    int most = 0;
    for (const auto& [runtime, count] : by_runtime) {
      most = std::max(most, count);
    }
    models.push_back(fmt::format("{} x {}", most, model));
  }
  return fmt::to_string(fmt::join(models, " and "));
}

std::string core_counts(const CpuRecord& cpu) {
  return fmt::format("{} ({} logical)", cpu.physical_cores, cpu.logical_cpus);
}

std::string usable_counts(const CpuRecord& cpu) {
  return fmt::format("{} on {} cores", cpu.usable_cpus, cpu.usable_cores);
}

}  // namespace

std::optional<std::string> hardware_difference(const MachineRecord& first,
                                               const MachineRecord& second) {
  return first_difference({{"CPU", first.cpu.model, second.cpu.model},
                           {"cores", core_counts(first.cpu), core_counts(second.cpu)},
                           {"GPUs", gpu_models(first), gpu_models(second)}});
}

std::optional<std::string> allotment_difference(const MachineRecord& first,
                                                const MachineRecord& second) {
  if (std::optional<std::string> hardware = hardware_difference(first, second)) {
    return hardware;
  }
  const CpuRecord& one = first.cpu;
  const CpuRecord& other = second.cpu;
  // A mask of fast cores is another machine than one of as many slow and fast ones.
  const auto fast = [&](const CpuRecord& cpu) {
    return one.fast_cores && other.fast_cores ? std::to_string(*cpu.fast_cores) : "";
  };
  return first_difference({{"usable CPUs", usable_counts(one), usable_counts(other)},
                           {"fast cores", fast(one), fast(other)}});
}

std::optional<std::string> build_difference(const BuildRecord& first, const BuildRecord& second) {
  const auto back_ends = [](const BuildRecord& build) {
    return fmt::to_string(fmt::join(build.back_ends, " and "));
  };
  return first_difference({{"version", first.version, second.version},
                           {"commit", first.commit, second.commit},
                           {"compiler", first.compiler, second.compiler},
                           {"build type", first.build_type, second.build_type},
                           {"flags", first.flags, second.flags},
                           {"back ends", back_ends(first), back_ends(second)},
                           {"BLAS", first.blas_library, second.blas_library},
                           {"BLAS kernel", first.blas_kernel, second.blas_kernel}});
}

std::optional<std::string> input_difference(const ProblemFacts& first, const ProblemFacts& second) {
  for (const auto bytes : {&ProblemFacts::bytes_in, &ProblemFacts::resident_bytes}) {
    if (first.*bytes && second.*bytes && first.*bytes != second.*bytes) {
      return fmt::format("{:.0f} bytes, against {:.0f}", *(first.*bytes), *(second.*bytes));
    }
  }
  return std::nullopt;
}

bool BuildRecord::is_debug() const {
  return build_type == "Debug" || build_type == "debug" || build_type == "DEBUG" ||
         flags.find("-fsanitize") != std::string::npos;
}

std::string_view RunRecord::fingerprint_of(const std::string& task) const {
  const auto fingerprint = options.find(fingerprint_key(task));
  return fingerprint == options.end() ? std::string_view() : fingerprint->second;
}

std::optional<std::string> settings_difference(const Settings& first, const Settings& second) {
  for (const auto& [name, value] : first) {
    const auto other = second.find(name);
    if (other != second.end() && other->second != value) {
      return first_difference({{name, value, other->second}});
    }
  }
  return std::nullopt;
}

}  // namespace gpubench::scaling
