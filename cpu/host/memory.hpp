#pragma once

#include <cstdint>
#include <filesystem>

namespace gpubench::host {

/// The bytes that this process can allocate now without swapping or breaking its cgroup's limit.
/// `root` is the folder that holds proc/ and sys/.
[[nodiscard]] std::uint64_t available_memory(const std::filesystem::path& root = "/");

}  // namespace gpubench::host
