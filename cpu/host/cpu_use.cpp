#include "cpu/host/cpu_use.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#include "cpu/host/placement.hpp"
#include "cpu/host/system_files.hpp"
#include "cpu/host/topology.hpp"

namespace gpubench::host {
namespace {

/// Ten of the kernel's ticks.
constexpr std::chrono::milliseconds watching_time{100};

/// Whether this is the machine's only runnable thread, at each of a few moments.
bool runs_alone() {
  for (int look = 0; look < 5; ++look) {
    if (read_field<int>("/proc/stat", "procs_running") != 1) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace

CpuUse read_cpu_use(const std::filesystem::path& stat) {
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  CpuUse use{.own_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
             .wall_seconds = now.count()};
  std::ifstream file(stat);
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    if (line.starts_with("cpu ")) {
      continue;  // The total.
    }
    std::istringstream fields(line.substr(3));
    int id = 0;
    double user = 0;
    double nice = 0;
    double system = 0;
    double idle = 0;
    double waiting_for_io = 0;
    if (fields >> id >> user >> nice >> system >> idle >> waiting_for_io &&
        std::ranges::count(allowed_cpus(), id, &Cpu::id) > 0) {
      use.cpus[id] = {.busy = user + nice + system, .idle = idle + waiting_for_io};
    }
  }
  return use;
}

std::optional<double> busy_cpus(const CpuUse& before, const CpuUse& after, int usable_cpus) {
  int counted = 0;
  double busy = 0;
  for (const auto& [id, end] : after.cpus) {
    const CpuUse::Ticks start = before.cpus.contains(id) ? before.cpus.at(id) : end;
    const double busy_ticks = end.busy - start.busy;
    if (const double ticks = busy_ticks + end.idle - start.idle; ticks > 0) {
      ++counted;
      busy += busy_ticks / ticks;
    }
  }
  if (counted == 0) {
    return std::nullopt;
  }
  // A library's threads may still be spinning after it has loaded.
  const double own =
      (after.own_seconds - before.own_seconds) / (after.wall_seconds - before.wall_seconds);
  const int spare = std::max(0, static_cast<int>(after.cpus.size()) - usable_cpus);
  return std::max(0.0, busy - own - spare);
}

std::optional<double> measure_busy_cpus() {
  const CpuUse before = read_cpu_use();
  if (runs_alone()) {
    return 0;
  }
  std::this_thread::sleep_for(watching_time);
  return busy_cpus(before, read_cpu_use(), topology().usable_cpus);
}

}  // namespace gpubench::host
