#include "cpu/host/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "cpu/host/system_files.hpp"

namespace gpubench::host {
namespace {

namespace fs = std::filesystem;

/// The folders of this process's groups and of their ancestors. In a container some do not exist,
/// because its own group is mounted as the top one.
std::vector<fs::path> group_folders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
      continue;
    }
    folders.push_back(root / "sys/fs/cgroup" / (unified ? "" : controller));
    for (const fs::path& name : fs::path(group).relative_path()) {
      folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

template <class T>
std::optional<T> tightest(const std::vector<fs::path>& folders,
                          std::optional<T> (*limit_in)(const fs::path&)) {
  std::optional<T> least;
  for (const fs::path& folder : folders) {
    if (const std::optional<T> limit = limit_in(folder)) {
      least = std::min(*limit, least.value_or(*limit));
    }
  }
  return least;
}

std::optional<double> cpu_quota_in(const fs::path& folder) {
  double quota = 0;
  double period = 0;
  if (std::ifstream unified(folder / "cpu.max"); !(unified >> quota >> period)) {
    quota = read_value<double>(folder / "cpu.cfs_quota_us").value_or(0);
    period = read_value<double>(folder / "cpu.cfs_period_us").value_or(0);
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

std::optional<std::uint64_t> free_memory_in(const fs::path& folder) {
  struct Names {
    const char* limit;
    const char* usage;
    const char* active_cache;
    const char* inactive_cache;
  };
  constexpr Names v2{"memory.max", "memory.current", "active_file", "inactive_file"};
  constexpr Names v1{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file",
                     "total_inactive_file"};
  for (const Names& names : {v2, v1}) {
    if (const auto limit = read_value<std::uint64_t>(folder / names.limit)) {
      std::uint64_t used = read_value<std::uint64_t>(folder / names.usage).value_or(0);
      for (const char* cache : {names.active_cache, names.inactive_cache}) {
        used -=
            std::min(used, read_field<std::uint64_t>(folder / "memory.stat", cache).value_or(0));
      }
      return *limit - std::min(*limit, used);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> cgroup_cpu_quota(const fs::path& root) {
  return tightest(group_folders(root, "cpu"), cpu_quota_in);
}

std::optional<std::uint64_t> cgroup_free_memory(const fs::path& root) {
  return tightest(group_folders(root, "memory"), free_memory_in);
}

}  // namespace gpubench::host
