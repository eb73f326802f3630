#pragma once

#include <functional>
#include <string>

#include "app/program.hpp"
#include "tests/cuda_sim/control.hpp"
#include "tests/support/workspace.hpp"

namespace gpubench::test {

/// Runs the whole program in this process: real workloads and CPU, one simulated GPU, no OpenCL.
class AppTest : public Workspace {
 protected:
  AppTest();

  /// `flags` are split at spaces, but for those inside double quotes.
  Outcome gpubench(const std::string& flags);
  /// Expects that deleting the derived files and recalculating gives the same bytes.
  void expect_same_after_recalc();

  app::Program program;
  bool on_terminal = false;
  app::Launcher launcher;
};

/// The same on a scripted machine, with one task whose runs only advance a scripted clock.
class ScriptedTest : public AppTest {
 protected:
  ScriptedTest();

  /// Takes these in place of matmul, and scripts them likewise.
  void script(std::vector<app::Workload> workloads);
  void set_cpu(int cores, int cpus, int sockets = 1);
  void add_gpu(const std::string& name, std::size_t bytes = std::size_t{1} << 34,
               gpu::Runtime runtime = gpu::Runtime::cuda);

  app::Hardware hardware;  ///< Six cores, twelve CPUs and 64 GiB; no devices yet.
  double now_ms = 0;
  int runs = 0;
  /// What one run takes. It may throw.
  std::function<double(const app::Variant&, double size)> run_ms = [](auto&&...) { return 2.0; };
  std::function<bool(const app::Variant&)> is_right = [](auto&&) { return true; };
  std::function<void(const app::Variant&)> on_rest = [](auto&&) {};
  std::function<void(const app::Variant&)> on_unload = [](auto&&) {};  ///< Closing unloads too.
  std::function<void(const app::Variant&)> on_evict = [](auto&&) {};
};

}  // namespace gpubench::test
