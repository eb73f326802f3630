#include "app/cli/workload_flags.hpp"

#include <fmt/format.h>

#include <limits>
#include <map>

#include "app/process/status.hpp"

namespace gpubench::app {
namespace {

/// Who has which flag.
class Claims {
 public:
  /// Returns whether the flag is new. Only claims with one non-empty `shared_key` may repeat.
  bool add(const std::string& flag, const Workload& workload, const std::string& shared_key = "") {
    const auto [claim, is_new] = claims_.try_emplace(flag, Claim{workload.name(), shared_key});
    if (!is_new && (shared_key.empty() || claim->second.shared_key != shared_key)) {
      throw UsageError(
          fmt::format("{} and {} both claim {}", claim->second.task, workload.name(), flag));
    }
    return is_new;
  }

 private:
  struct Claim {
    std::string task;
    std::string shared_key;
  };
  std::map<std::string, Claim> claims_;
};

Flag sizes_flag(const Sizes& sizes, ModeSet modes) {
  const auto set_sizes = [flag = sizes.flag](Options& options, const Values& items,
                                             const std::vector<Workload>& workloads) {
    const auto listed = parse_each(items, parse_size);
    for (const Workload& workload : workloads) {
      if (workload.sizes.flag == flag) {
        options.problems.sizes[workload.name()] = listed;
      }
    }
  };
  return workload_list_flag(sizes.flag, sizes.help, modes, set_sizes);
}

Flag parameter_flag(const Parameter& parameter, ModeSet modes) {
  return value_flag(parameter.flag, parameter.value_name,
                    fmt::format("{} (default {})", parameter.help, parameter.fallback), modes,
                    [&parameter](Options& options, const std::string& text) {
                      options.problems.parameters[parameter.key] = parameter.parse(text);
                    });
}

}  // namespace

std::size_t parse_size(const std::string& text) {
  return parse_whole(text, 1, std::numeric_limits<std::size_t>::max());
}

std::vector<Flag> workload_flags(const std::vector<Workload>& workloads, ModeSet size_modes,
                                 ModeSet parameter_modes) {
  std::vector<Flag> flags;
  Claims claims;
  for (const Workload& workload : workloads) {
    if (std::ranges::count(workloads, workload.name(), &Workload::name) > 1) {
      throw UsageError(fmt::format("two workloads are named {}", workload.name()));
    }
    if (!workload.sizes.flag.empty() && !workload.sizes.borrows_flag) {
      claims.add(workload.sizes.flag, workload);
      flags.push_back(sizes_flag(workload.sizes, size_modes));
    }
  }
  for (const Workload& workload : workloads) {
    // A borrowed flag is still needed when its owner is not in the program.
    const Sizes& sizes = workload.sizes;
    if (sizes.borrows_flag && std::ranges::count(flags, sizes.flag, &Flag::name) == 0) {
      flags.push_back(sizes_flag(sizes, size_modes));
    }
    for (const Parameter& parameter : workload.parameters) {
      if (claims.add(parameter.flag, workload, parameter.shared ? parameter.key : "")) {
        flags.push_back(parameter_flag(parameter, parameter_modes));
      }
    }
  }
  return flags;
}

}  // namespace gpubench::app
