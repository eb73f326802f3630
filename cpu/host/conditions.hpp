#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace gpubench::host {

/// The circumstances of a measurement. Text that cannot be read is empty.
struct Conditions {
  std::string host_name;
  std::string os;                      ///< "Debian GNU/Linux 12 (bookworm)"
  std::string kernel;                  ///< "Linux 6.1.0-18-amd64"
  std::string governor;                ///< "powersave"; virtual machines have none.
  std::optional<double> load_average;  ///< Over the last minute.
  bool wsl = false;                    ///< WSL reports a made-up CPU topology.
};

/// `root` is the folder that holds etc/, proc/ and sys/.
[[nodiscard]] Conditions read_conditions(const std::filesystem::path& root = "/");

}  // namespace gpubench::host
