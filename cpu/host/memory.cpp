#include "cpu/host/memory.hpp"

#include <algorithm>
#include <stdexcept>

#include "cpu/host/cgroup.hpp"
#include "cpu/host/system_files.hpp"

namespace gpubench::host {

std::uint64_t available_memory(const std::filesystem::path& root) {
  const std::filesystem::path meminfo = root / "proc/meminfo";
  const auto kibibytes = read_field<std::uint64_t>(meminfo, "MemAvailable:");
  if (!kibibytes) {
    throw std::runtime_error("cannot read MemAvailable from " + meminfo.string());
  }
  const std::uint64_t on_host = *kibibytes * 1024;
  return std::min(on_host, cgroup_free_memory(root).value_or(on_host));
}

}  // namespace gpubench::host
