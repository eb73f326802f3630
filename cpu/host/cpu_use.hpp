#pragma once

// How busy other processes keep the CPUs now. The load average would also count the last minute's
// work, such as gpubench's own build or its previous run.

#include <filesystem>
#include <map>
#include <optional>

namespace gpubench::host {

/// Running totals at one moment.
struct CpuUse {
  struct Ticks {
    double busy = 0;
    double idle = 0;
  };
  std::map<int, Ticks> cpus;  ///< The allowed ones, by the operating system's number.
  double own_seconds = 0;     ///< Of all this process's threads.
  double wall_seconds = 0;
};

/// `stat` has the format of /proc/stat.
[[nodiscard]] CpuUse read_cpu_use(const std::filesystem::path& stat = "/proc/stat");

/// How many of its `usable_cpus` this process could not have had between the two moments. Under a
/// quota that is 0 while enough of the allowed CPUs are idle. Nothing if no time was counted.
[[nodiscard]] std::optional<double> busy_cpus(const CpuUse& before, const CpuUse& after,
                                              int usable_cpus);

/// The same for the next tenth of a second. It returns sooner if nothing else is running.
[[nodiscard]] std::optional<double> measure_busy_cpus();

}  // namespace gpubench::host
