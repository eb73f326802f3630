#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

// The tightest limits on this process's cgroup (v1 or v2) and its ancestors; nothing where there
// is no limit. `root` is the folder that holds proc/ and sys/.
namespace gpubench::host {

/// In CPUs' worth of time.
[[nodiscard]] std::optional<double> cgroup_cpu_quota(const std::filesystem::path& root = "/");

/// The bytes that can still be allocated. File cache counts as free, since the kernel gives it up.
[[nodiscard]] std::optional<std::uint64_t> cgroup_free_memory(
    const std::filesystem::path& root = "/");

}  // namespace gpubench::host
