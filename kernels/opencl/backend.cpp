#include "kernels/backend.hpp"

#include <array>
#include <string>

#include "kernels/opencl/device.hpp"
#include "kernels/opencl/kernels.hpp"

namespace gpubench::gpu {
namespace {

/// Reads a property that only some drivers have.
template <typename Value>
bool query(const cl::Device& device, cl_device_info name, Value& value) {
  return clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) == CL_SUCCESS;
}

std::string pci_address_of(const OpenClDevice& device) {
  if (cl_device_pci_bus_info_khr pci{}; device.has_extension("cl_khr_pci_bus_info") &&
                                        query(device.handle(), CL_DEVICE_PCI_BUS_INFO_KHR, pci)) {
    return format_pci_address(pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function);
  }
  // NVIDIA's older drivers answer these, which no header names.
  constexpr cl_device_info nvidia_bus = 0x4008;
  constexpr cl_device_info nvidia_slot = 0x4009;
  constexpr cl_device_info nvidia_domain = 0x400A;
  cl_uint bus = 0;
  cl_uint slot = 0;
  cl_uint domain = 0;
  if (device.has_extension("cl_nv_device_attribute_query") &&
      query(device.handle(), nvidia_bus, bus) && query(device.handle(), nvidia_slot, slot)) {
    query(device.handle(), nvidia_domain, domain);
    return format_pci_address(domain, bus, slot / 8, slot % 8);
  }
  return "";
}

DeviceInfo describe(const OpenClDevice& device) {
  const cl::Device& handle = device.handle();
  DeviceInfo info{.runtime = Runtime::opencl,
                  .name = device.name(),
                  .is_cpu = (handle.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0,
                  .total_bytes = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .max_allocation_bytes = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                  .pci_address = pci_address_of(device)};
  std::array<std::byte, CL_UUID_SIZE_KHR> uuid{};
  const bool has_uuid =
      device.has_extension("cl_khr_device_uuid") && query(handle, CL_DEVICE_UUID_KHR, uuid);
  info.identity = has_uuid ? format_uuid(uuid) : info.pci_address;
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
    for (const cl::Platform& platform : platforms) {
      add_devices_of(platform);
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

  void start(int ordinal) const override { static_cast<void>(devices_[ordinal]->context()); }

  [[nodiscard]] std::size_t free_bytes(int ordinal) const override {
    return descriptions_[ordinal].total_bytes;
  }

  [[nodiscard]] std::unique_ptr<TextbookKernels> open_textbook(
      int ordinal, std::size_t elements_per_thread) const override {
    return open_opencl_textbook(*devices_[ordinal], elements_per_thread);
  }

  [[nodiscard]] std::unique_ptr<ProbeKernels> open_probes(int ordinal) const override {
    return open_opencl_probes(*devices_[ordinal]);
  }

 private:
  /// One vendor's broken driver must not hide another's devices.
  void add_devices_of(const cl::Platform& platform) {
    try {
      std::vector<cl::Device> handles;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
      for (const cl::Device& handle : handles) {
        auto device = std::make_unique<OpenClDevice>(handle);
        descriptions_.push_back(describe(*device));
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
  RuntimeInfo info_{.runtime_version = "1.2"};
};

}  // namespace

const Backend* opencl_backend() {
  // Never destroyed: at exit, a driver may already have shut down when its contexts are released.
  static const OpenClBackend* const backend = new OpenClBackend;
  return backend;
}

}  // namespace gpubench::gpu
