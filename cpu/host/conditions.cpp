#include "cpu/host/conditions.hpp"

#include <fstream>
#include <iomanip>

#include "cpu/host/placement.hpp"
#include "cpu/host/system_files.hpp"

namespace gpubench::host {
namespace {

std::string read_word(const std::filesystem::path& path) {
  return read_value<std::string>(path).value_or("");
}

std::string distribution(const std::filesystem::path& root) {
  std::ifstream file(root / "etc/os-release");
  std::string name;
  for (std::string text; std::getline(file, text, '=');) {
    if (text.ends_with("PRETTY_NAME")) {
      file >> std::quoted(name);
    }
  }
  return name;
}

}  // namespace

Conditions read_conditions(const std::filesystem::path& root) {
  const std::string release = read_word(root / "proc/sys/kernel/osrelease");
  const std::string first_cpu = "cpu" + std::to_string(allowed_cpus().front().id);
  return {.host_name = read_word(root / "proc/sys/kernel/hostname"),
          .os = distribution(root),
          .kernel = release.empty() ? "" : "Linux " + release,
          .governor =
              read_word(root / "sys/devices/system/cpu" / first_cpu / "cpufreq/scaling_governor"),
          .load_average = read_value<double>(root / "proc/loadavg"),
          // WSL 1 spells it "Microsoft", and WSL 2 "microsoft".
          .wsl = release.find("icrosoft") != std::string::npos};
}

}  // namespace gpubench::host
