#include "tests/perf/native_eigen.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "cpu/host/worker_thread.hpp"
#include "tests/perf/paired.hpp"

namespace gpubench::perf {

std::optional<Timer> native_eigen(benchmark::State& state, const std::string& task,
                                  std::size_t size, int threads) {
  const auto program =
      std::filesystem::canonical("/proc/self/exe").replace_filename("gpubench-perf-eigen");
  if (!exists(program)) {
    skip(state, "build the target gpubench-perf-eigen");
    return std::nullopt;
  }
  // Passed as a variable, the path needs no quoting for the shell.
  setenv("GPUBENCH_PERF_EIGEN", program.c_str(), 1);
  const std::string command = "\"$GPUBENCH_PERF_EIGEN\" " + task + " " + std::to_string(size) +
                              " " + std::to_string(threads);
  return [command] {
    std::array<char, 64> line{};
    std::FILE* output = nullptr;
    // A program inherits the CPUs of the thread that starts it, and this one may be pinned.
    // NOLINTNEXTLINE(bugprone-command-processor)
    host::WorkerThread().submit([&] { output = popen(command.c_str(), "r"); }).get();
    const bool answered =
        output != nullptr && std::fgets(line.data(), line.size(), output) != nullptr;
    if (output == nullptr || pclose(output) != 0 || !answered) {
      throw std::runtime_error("could not run " + command);
    }
    return std::stod(line.data());
  };
}

}  // namespace gpubench::perf
