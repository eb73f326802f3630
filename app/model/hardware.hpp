#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cpu/host/topology.hpp"
#include "cpu/isa.hpp"
#include "cpu/library/blas.hpp"
#include "kernels/inventory.hpp"
#include "kernels/limits.hpp"

namespace gpubench::app {

/// The machine, as planning and measuring see it. Tests script it.
struct Hardware {
  host::Topology cpu;
  std::vector<cpu::Isa> isas;
  std::optional<cpu::BlasInfo> blas;
  gpu::Inventory gpus;
  int ranks = 1;
  std::string rank_without_gpu;  ///< Why some rank has no CUDA device; empty if all have one.
  /// How long an idle card must work before its clocks and its link are at full speed.
  double gpu_wake_ms = 250;
  std::string device_folder = "/dev";

  std::function<std::uint64_t()> available_memory;
  /// How many of the usable CPUs other processes are using. It may take a tenth of a second.
  std::function<std::optional<double>()> busy_cpus;
  /// Both create the device's context; the second gives the milliseconds that it took.
  std::function<std::uint64_t(int device)> free_device_bytes;
  std::function<double(int device)> start_device;
  std::function<std::vector<gpu::Limit>(std::span<const int> devices)> device_limits;
  /// As `host::time_control_kernel` and `gpu::open_eviction`.
  std::function<double()> time_control_kernel;
  std::function<std::function<void()>(int device)> open_eviction;

  [[nodiscard]] const gpu::DeviceInfo& device(int index) const { return gpus.devices.at(index); }
};

[[nodiscard]] Hardware probe_hardware();

/// For one of many ranks on a node: split problems use no OpenCL.
[[nodiscard]] Hardware probe_rank_hardware();

}  // namespace gpubench::app
