#include "app/record/describe_run.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "app/record/build_facts.hpp"
#include "app/record/private_paths.hpp"
#include "cpu/host/cgroup.hpp"
#include "cpu/host/conditions.hpp"
#include "reporting/text/text.hpp"

namespace gpubench::app {
namespace {

/// Those that affect speed. No other is recorded, since results get published.
constexpr std::array recorded_variables{"OMP_NUM_THREADS",
                                        "OMP_PROC_BIND",
                                        "OMP_PLACES",
                                        "OMP_WAIT_POLICY",
                                        "OMP_THREAD_LIMIT",
                                        "OMP_DYNAMIC",
                                        "GOMP_SPINCOUNT",
                                        "GOMP_CPU_AFFINITY",
                                        "KMP_AFFINITY",
                                        "KMP_BLOCKTIME",
                                        "OPENBLAS_CORETYPE",
                                        "OPENBLAS_NUM_THREADS",
                                        "MKL_NUM_THREADS",
                                        "MKL_ENABLE_INSTRUCTIONS",
                                        "BLIS_NUM_THREADS",
                                        "CUDA_VISIBLE_DEVICES",
                                        "CUDA_DEVICE_ORDER",
                                        "CUDA_MODULE_LOADING",
                                        "CUDA_LAUNCH_BLOCKING",
                                        "NVIDIA_TF32_OVERRIDE",
                                        "JAX_DEFAULT_MATMUL_PRECISION",
                                        "TRITON_F32_DEFAULT",
                                        "CUBLAS_EMULATE_SINGLE_PRECISION",
                                        "CUBLAS_EMULATE_DOUBLE_PRECISION",
                                        "CUBLAS_EMULATION_STRATEGY",
                                        "POCL_DEVICES"};

scaling::CpuRecord describe_cpu(const host::Topology& cpu) {
  return {.model = cpu.model,
          .logical_cpus = cpu.logical_cpus,
          .physical_cores = cpu.physical_cores,
          .usable_cpus = cpu.usable_cpus,
          .usable_cores = cpu.usable_cores,
          .packages = cpu.packages,
          .l1d_bytes = cpu.l1d_bytes,
          .l2_bytes = cpu.l2_bytes,
          .l3_bytes = cpu.l3_bytes,
          .fast_cores = cpu.fast_cores,
          .quota_cpus = cpu.limited_by_quota ? host::cgroup_cpu_quota() : std::nullopt};
}

}  // namespace

scaling::BuildRecord describe_build() {
  scaling::BuildRecord build{build_facts::version, build_facts::commit,     build_facts::compiler,
                             build_facts::flags,   build_facts::build_type, {"OpenMP", "Eigen"}};
  if (const std::optional<cpu::BlasInfo> blas = cpu::blas_info()) {
    build.back_ends.emplace_back("BLAS");
    build.blas_library = blas->library;
    build.blas_kernel = blas->kernel;
  }
  for (const gpu::Runtime runtime : gpu::built_runtimes()) {
    build.back_ends.emplace_back(gpu::name_of(runtime));
  }
  return build;
}

scaling::MachineRecord describe_machine(const Hardware& hardware,
                                        const std::optional<std::string>& name) {
  const host::Conditions conditions = host::read_conditions();
  scaling::MachineRecord machine{
      .name = reporting::as_utf8(name.value_or(conditions.host_name)),
      .cpu = describe_cpu(hardware.cpu),
      .memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
      .os = conditions.os,
      .kernel = conditions.kernel,
      .governor = conditions.governor,
      .load_average = conditions.load_average,
      .wsl = conditions.wsl};
  for (const gpu::DeviceInfo& device : hardware.gpus.devices) {
    machine.devices.push_back(
        {.index = device.index,
         .runtime = std::string(gpu::name_of(device.runtime)),
         .name = device.name,
         .type = device.is_cpu ? scaling::DeviceType::Cpu : scaling::DeviceType::Gpu,
         .memory_bytes = device.total_bytes,
         // Two drivers may give one card different UUIDs.
         .uuid = hardware.device(device.duplicate_of.value_or(device.index)).identity,
         .driver = hardware.gpus.info(device.runtime).driver_version});
    if (device.fp32_to_fp64_ratio > 0) {
      machine.devices.back().fp64_ratio = 1.0 / *device.fp32_to_fp64_ratio;
    }
  }
  return machine;
}

scaling::RunRecord describe_run(const RunContext& context, const Plan& plan) {
  scaling::RunRecord run{
      .study = plan.study,
      .origin = plan.origin,
      .command_line = {"gpubench"},
      .options = plan.resume_conditions,
      .machine = describe_machine(*context.hardware, context.destination.machine),
      .build = describe_build(),
      .physical_cores = context.destination.physical_cores,
      .notes = plan.notes};
  run.machine.busy_cpus = context.hardware->busy_cpus();
  std::ranges::transform(run.notes, run.notes.begin(), with_short_paths);
  std::ranges::transform(context.arguments, std::back_inserter(run.command_line), short_argument);
  if (const std::optional<cpu::BlasInfo>& blas = context.hardware->blas) {
    run.build.blas_max_threads = blas->max_threads;
    run.build.blas_recognised = blas->recognised;
  }
  run.options["simd"] = instruction_set(cpu::best_isa()).token;
  for (const Case& planned : plan.cases) {
    const scaling::CaseKey key = planned.key();
    run.settings[key.task] = planned.workload->problem_settings_from(planned.settings);
    run.cold_cache = planned.variant.cold_cache;
    run.tasks[key.task] = planned.workload->model.facts();
    run.plan.push_back({key.task, key.variant, key.size, planned.scaled_for});
  }
  for (const char* const name : recorded_variables) {
    if (const char* const value = std::getenv(name)) {
      run.environment[name] = value;
    }
  }
  return run;
}

}  // namespace gpubench::app
