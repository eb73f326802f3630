#include "kernels/backend.hpp"

#include <array>
#include <stdexcept>
#include <string>

#include "kernels/opencl/device.hpp"
#include "kernels/opencl/kernels.hpp"

namespace gpubench::gpu {
namespace {

/// The layout of CL_DEVICE_TOPOLOGY_AMD.
struct AmdTopology {
  static constexpr cl_device_info property = 0x4037;
  static constexpr cl_uint pcie = 1;

  cl_uint type;
  std::array<cl_uchar, 17> unused;
  cl_uchar bus;
  cl_uchar device;
  cl_uchar function;
};

std::string pci_address_of(const OpenClDevice& device) {
  if (const auto pci = device.query<cl_device_pci_bus_info_khr>("cl_khr_pci_bus_info",
                                                                CL_DEVICE_PCI_BUS_INFO_KHR)) {
    return format_pci_address(pci->pci_domain, pci->pci_bus, pci->pci_device, pci->pci_function);
  }
  if (const auto amd =
          device.query<AmdTopology>("cl_amd_device_attribute_query", AmdTopology::property);
      amd && amd->type == AmdTopology::pcie) {
    return format_pci_address(0, amd->bus, amd->device, amd->function);
  }
  // NVIDIA's older drivers answer these, which no header names.
  const auto nvidia = [&](cl_device_info name) {
    return device.query<cl_uint>("cl_nv_device_attribute_query", name);
  };
  const auto bus = nvidia(0x4008);
  const auto slot = nvidia(0x4009);
  const auto domain = nvidia(0x400A);
  return bus && slot ? format_pci_address(domain.value_or(0), *bus, *slot / 8, *slot % 8) : "";
}

DeviceInfo describe(const OpenClDevice& device, int platform) {
  const cl::Device& handle = device.handle();
  const cl_device_type type = handle.getInfo<CL_DEVICE_TYPE>();
  const bool is_accelerator = (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == 0;
  DeviceInfo info{.runtime = Runtime::opencl,
                  .name = device.name(),
                  .is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0 || is_accelerator,
                  .total_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .pci_address = pci_address_of(device),
                  .is_accelerator = is_accelerator,
                  .is_integrated = device.shares_host_memory(),
                  .platform = platform,
                  .has_nvidia_opencl = device.has_extension("cl_nv_device_attribute_query"),
                  .has_fp64 = device.has_fp64()};
  using Uuid = std::array<std::byte, CL_UUID_SIZE_KHR>;
  const Uuid uuid = device.query<Uuid>("cl_khr_device_uuid", CL_DEVICE_UUID_KHR).value_or(Uuid{});
  info.identity = uuid == Uuid{} ? info.pci_address : format_uuid(uuid);
  return info;
}

void append_once(std::string& list, const std::string& item) {
  if (list.find(item) == std::string::npos) {
    list += (list.empty() ? "" : "; ") + item;
  }
}

/// OpenCL's loader reads its list of drivers once, so there is nothing to ask afresh.
class OpenClBackend final : public Backend {
 public:
  OpenClBackend() {
    std::vector<cl::Platform> platforms;
    info_.absent_reason = "no OpenCL platform is installed; GPU drivers usually include one";
    try {
      cl::Platform::get(&platforms);
    } catch (const cl::Error&) {
      return;
    }
    for (int number = 0; const cl::Platform& platform : platforms) {
      add_devices_of(platform, number++);
    }
    if (!devices_.empty()) {
      info_.absent_reason.clear();
    } else if (!platforms.empty()) {
      info_.absent_reason = "no OpenCL platform shows a working device; check clinfo";
    }
  }

  RuntimeInfo discover(std::vector<DeviceInfo>& devices) const override {
    for (DeviceInfo description : descriptions_) {
      description.index = static_cast<int>(devices.size());
      devices.push_back(description);
    }
    return info_;
  }

  [[nodiscard]] int device_count() const override { return static_cast<int>(devices_.size()); }

  [[nodiscard]] OpenClDevice& device(int ordinal) const { return *devices_[ordinal]; }

  void start(int ordinal) const override { static_cast<void>(devices_[ordinal]->context()); }

  [[nodiscard]] std::size_t free_bytes(int ordinal) const override {
    return descriptions_[ordinal].total_bytes;
  }

  [[nodiscard]] std::unique_ptr<PortableKernel> open_kernel(
      int ordinal, const KernelSource& source) const override {
    return open_opencl_kernel(*devices_[ordinal], source);
  }

  [[nodiscard]] std::unique_ptr<ProbeKernels> open_probes(int ordinal) const override {
    return open_opencl_probes(*devices_[ordinal]);
  }

 private:
  /// One vendor's broken driver must not hide another's devices.
  void add_devices_of(const cl::Platform& platform, int number) {
    try {
      std::vector<cl::Device> handles;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
      for (const cl::Device& handle : handles) {
        auto device = std::make_unique<OpenClDevice>(handle);
        descriptions_.push_back(describe(*device, number));
        devices_.push_back(std::move(device));
        append_once(info_.driver_version, platform.getInfo<CL_PLATFORM_NAME>() + " " +
                                              handle.getInfo<CL_DRIVER_VERSION>());
      }
    } catch (const std::exception& error) {
      add_note(std::string("an OpenCL platform does not answer, and is left out: ") + error.what());
    }
  }

  std::vector<std::unique_ptr<OpenClDevice>> devices_;
  std::vector<DeviceInfo> descriptions_;
  RuntimeInfo info_;
};

}  // namespace

const Backend* opencl_backend() {
  // Never destroyed: at exit, a driver may already have shut down when its contexts are released.
  static const OpenClBackend* const backend = new OpenClBackend;
  return backend;
}

OpenClDevice& start_opencl_device(const Placement& placement) {
  require_valid(placement);
  const DeviceAddress address = locate(placement.devices.front());
  if (placement.devices.size() != 1 || address.runtime != Runtime::opencl) {
    throw std::invalid_argument("this variant runs on one OpenCL device");
  }
  start_device(placement.devices.front());
  return static_cast<const OpenClBackend*>(address.backend)->device(address.ordinal);
}

}  // namespace gpubench::gpu
