#include "tests/app/harness.hpp"

#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "app/workloads/registry.hpp"

namespace gpubench::test {
namespace {

struct ScriptedProblem : app::Problem {
  ScriptedProblem(std::size_t side, const app::Settings& /*settings*/) : size(side) {}
  std::size_t size;
};

class ScriptedTrial : public app::Trial {
 public:
  struct Steps {
    std::function<app::Breakdown()> run;
    std::function<bool()> is_right;
    std::function<void()> rest;
    std::function<void()> unload;
    std::function<void()> evict;
  };

  explicit ScriptedTrial(Steps steps) : steps_(std::move(steps)) {}
  ~ScriptedTrial() override { steps_.unload(); }

  void reset() override {}
  app::Breakdown run() override {
    has_output_ = true;
    return steps_.run();
  }
  app::Check check() override { return {has_output_ && steps_.is_right(), 0, 1}; }
  void rest() override { steps_.rest(); }
  void unload() override {
    has_output_ = false;
    steps_.unload();
  }
  bool evict_input() override {
    steps_.evict();
    return true;
  }

 private:
  Steps steps_;
  bool has_output_ = false;
};

app::Hardware simulated_hardware() {
  app::Hardware hardware = app::probe_hardware();
  hardware.gpu_wake_ms = 0;  // The simulator has no clocks to raise.
  hardware.busy_cpus = [] { return 0.0; };
  return hardware;
}

}  // namespace

AppTest::AppTest() : program{app::all_workloads(), simulated_hardware, app::monotonic_ms} {
  // OpenCL looks for its platforms in this empty folder.
  std::filesystem::create_directory("no-platforms");
  setenv("OCL_ICD_VENDORS", std::filesystem::absolute("no-platforms").c_str(), 1);
  cuda_sim::reset();
}

Outcome AppTest::gpubench(const std::string& flags) {
  std::istringstream words(flags);
  std::vector<std::string> arguments;
  for (std::string word; words >> std::quoted(word);) {
    arguments.push_back(word);
  }
  std::ostringstream out;
  std::ostringstream err;
  app::Console console({&out, on_terminal}, {&err, on_terminal}, launcher);
  app::Interrupts interrupts;
  app::Program wired = program;
  wired.console = &console;
  wired.interrupts = &interrupts;
  const app::Status status = app::run(wired, arguments);
  return {static_cast<int>(status), out.str(), err.str()};
}

void AppTest::expect_same_after_recalc() {
  const auto before = snapshot("results");
  int removed = 0;
  for (const auto& file : before) {
    const std::string& name = file.first;
    if (!name.starts_with("history") &&
        (name.ends_with("summary.csv") || name.ends_with("analysis.csv") || name == "verdict.csv" ||
         name == "report.html")) {
      removed += std::filesystem::remove("results/" + name) ? 1 : 0;
    }
  }
  EXPECT_GT(removed, 0);
  EXPECT_STATUS(gpubench("--recalc"), 0);
  const auto after = snapshot("results");
  EXPECT_EQ(after.size(), before.size());
  for (const auto& file : before) {
    EXPECT_TRUE(after.at(file.first) == file.second) << file.first;
  }
}

ScriptedTest::ScriptedTest()
    : hardware{
          .isas = {cpu::Isa::portable, cpu::Isa::avx2},
          .blas = cpu::BlasInfo{"Scripted BLAS", "scripted", 64},
          .gpus = {.cuda = {.absent_reason = "no CUDA driver"},
                   .opencl = {.absent_reason = "no OpenCL platform"}},
          .available_memory = [] { return std::uint64_t{1} << 36; },
          .busy_cpus = [] { return 0.0; },
          .free_device_bytes = [this](int index) { return hardware.device(index).total_bytes; },
          .start_device = [](int /*index*/) { return 250.0; },
          .time_control_kernel = [] { return 1.0; }} {
  set_cpu(6, 12);
  hardware.open_eviction = [](int /*device*/) { return [] {}; };
  program.probe_hardware = [this] { return hardware; };
  program.clock = [this] { return now_ms; };
  script({app::matmul_workload()});
}

void ScriptedTest::script(std::vector<app::Workload> workloads) {
  const auto open = [this](const app::Problem& problem, const app::Variant& variant) {
    const auto size = static_cast<double>(dynamic_cast<const ScriptedProblem&>(problem).size);
    const auto run = [this, variant, size] {
      const double ms = run_ms(variant, size);
      now_ms += ms;
      ++runs;
      return variant.family->runtime ? app::Breakdown{gpu::Phases{0, ms / 4, ms / 2, ms / 4}}
                                     : app::Breakdown{};
    };
    return std::make_unique<ScriptedTrial>(ScriptedTrial::Steps{
        run, [this, variant] { return is_right(variant); }, [this, variant] { on_rest(variant); },
        [this, variant] { on_unload(variant); }, [this, variant] { on_evict(variant); }});
  };
  for (app::Workload& workload : workloads) {
    workload.make_problem = app::make_problem<ScriptedProblem>;
    for (app::Implementation& implementation : workload.implementations) {
      implementation.open = open;
    }
  }
  program.workloads = std::move(workloads);
}

void ScriptedTest::set_cpu(int cores, int cpus, int sockets) {
  hardware.cpu = {.model = "Scripted CPU", .logical_cpus = cpus, .physical_cores = cores};
  hardware.cpu.usable_cpus = cpus;
  hardware.cpu.usable_cores = hardware.cpu.fast_cores = cores;
  hardware.cpu.socket_cores = cores / sockets;
  hardware.cpu.packages = sockets;
}

void ScriptedTest::add_gpu(const std::string& name, std::size_t bytes, gpu::Runtime runtime) {
  gpu::Inventory& inventory = hardware.gpus;
  inventory.devices.push_back(
      {static_cast<int>(inventory.devices.size()), runtime, name, false, bytes});
  (runtime == gpu::Runtime::cuda ? inventory.cuda : inventory.opencl).absent_reason.clear();
}

}  // namespace gpubench::test
