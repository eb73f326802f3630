#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "tests/support/workspace.hpp"

namespace gpubench::test {

/// A bash command with the built programs first on PATH, no GPU and no OpenCL platform.
class Process {
 public:
  explicit Process(const std::string& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Reaches the program itself if the command begins with `exec`.
  void signal(int number) const;
  /// Returns early if the process ends.
  void wait_until(const std::function<bool()>& condition) const;
  /// A death by a signal has minus its number as the status.
  Outcome wait();

 private:
  std::filesystem::path out_;
  std::filesystem::path err_;
  pid_t id_ = 0;
};

inline Outcome shell(const std::string& command) { return Process(command).wait(); }

/// Goes before a command, and gives it that many PoCL devices.
[[nodiscard]] std::string with_pocl(int devices);

}  // namespace gpubench::test
