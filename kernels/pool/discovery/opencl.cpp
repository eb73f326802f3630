// OpenCL 1.2 through the system's loader. The declarations are cl.h's, with void* for its handles.

#include "kernels/pool/discovery/opencl.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "kernels/pool/discovery.hpp"
#include "kernels/pool/discovery/driver.hpp"

namespace gpubench::pool {
namespace {

using detail::DriverCall;
using Queue = _cl_command_queue*;

constexpr int device_not_found = -1;
constexpr int platform_not_found = -1001;
constexpr std::uint64_t cpu_type = 1 << 1;
constexpr std::uint64_t gpu_type = 1 << 2;
constexpr std::uint64_t all_types = 0xFFFFFFFF;
constexpr unsigned type_property = 0x1000;
constexpr unsigned memory_property = 0x101F;
constexpr unsigned name_property = 0x102B;
constexpr unsigned unified_memory_property = 0x1035;
constexpr unsigned uuid_property = 0x106A;
constexpr unsigned pci_property = 0x410F;
constexpr unsigned amd_topology_property = 0x4037;

struct OpenCl {
  void* library;
  DriverCall<int(unsigned, void**, unsigned*)> platforms{library, "clGetPlatformIDs"};
  DriverCall<int(void*, std::uint64_t, unsigned, void**, unsigned*)> devices{library,
                                                                             "clGetDeviceIDs"};
  DriverCall<int(void*, unsigned, std::size_t, void*, std::size_t*)> device_info{library,
                                                                                 "clGetDeviceInfo"};
  DriverCall<void*(const std::intptr_t*, unsigned, void* const*, void (*)(), void*, int*)>
      create_context{library, "clCreateContext"};
  DriverCall<int(void*)> release_context{library, "clReleaseContext"};
  DriverCall<Queue(void*, void*, std::uint64_t, int*)> create_queue{library,
                                                                    "clCreateCommandQueue"};
  DriverCall<int(Queue)> finish{library, "clFinish"};
  DriverCall<int(Queue)> release_queue{library, "clReleaseCommandQueue"};
};

template <typename Failure>
void check(int status, const std::string& function) {
  if (status != 0) {
    throw Failure("OpenCL: " + function + " gave error " + std::to_string(status));
  }
}

/// For the calls that end in (room, handles, count), and have an error code for "none".
template <typename Call, typename... Leading>
std::vector<void*> list(const Call& function, int none, Leading... leading) {
  unsigned count = 0;
  const int status = function.call(leading..., 0, nullptr, &count);
  if (status == none || (status == 0 && count == 0)) {
    return {};
  }
  check<ProbeError>(status, function.name);
  std::vector<void*> handles(count);
  check<ProbeError>(function.call(leading..., count, handles.data(), nullptr), function.name);
  return handles;
}

/// One device's context, from its first use until the last copy of the Device goes.
class OpenClContext {
 public:
  OpenClContext(const OpenCl& cl, void* device) : cl_(&cl), device_(device) {}
  OpenClContext(const OpenClContext&) = delete;
  OpenClContext& operator=(const OpenClContext&) = delete;
  ~OpenClContext() {
    if (handle_ != nullptr) {
      cl_->release_context.call(handle_);
    }
  }

  [[nodiscard]] const OpenCl& cl() const { return *cl_; }

  [[nodiscard]] Queue new_queue() {
    const std::scoped_lock lock(mutex_);
    int status = 0;
    if (handle_ == nullptr) {
      handle_ = cl_->create_context.call(nullptr, 1, &device_, nullptr, nullptr, &status);
      check<DeviceError>(status, cl_->create_context.name);
    }
    Queue queue = cl_->create_queue.call(handle_, device_, 0, &status);
    check<DeviceError>(status, cl_->create_queue.name);
    return queue;
  }

 private:
  const OpenCl* cl_;
  void* device_;
  std::mutex mutex_;
  void* handle_ = nullptr;
};

class OpenClStream final : public Stream {
 public:
  explicit OpenClStream(std::shared_ptr<OpenClContext> context)
      : context_(std::move(context)), queue_(context_->new_queue()) {}
  ~OpenClStream() override { context_->cl().release_queue.call(queue_); }

  void begin() override {}  // OpenCL has no current device.
  void finish() override {
    const auto& function = context_->cl().finish;
    check<DeviceError>(function.call(queue_), function.name);
  }

  [[nodiscard]] Queue queue() const { return queue_; }

 private:
  std::shared_ptr<OpenClContext> context_;
  Queue queue_;
};

Device describe(const OpenCl& cl, void* handle, int id) {
  const auto read = [&](unsigned property, void* value, std::size_t room) {
    std::size_t needed = 0;
    check<ProbeError>(cl.device_info.call(handle, property, room, value, &needed),
                      cl.device_info.name);
    return needed;
  };
  std::uint64_t type = 0;
  std::uint64_t total_bytes = 0;
  read(type_property, &type, sizeof type);
  read(memory_property, &total_bytes, sizeof total_bytes);
  std::string name(read(name_property, nullptr, 0), '\0');
  read(name_property, name.data(), name.size());
  name.resize(std::min(name.find('\0'), name.size()));
  const auto context = std::make_shared<OpenClContext>(cl, handle);
  // OpenCL cannot tell how much memory is free.
  return {.id = id,
          .name = name,
          .runtime = Runtime::opencl,
          .is_cpu = (type & cpu_type) != 0,
          .budget_bytes = total_bytes,
          .open_stream = [context] { return std::make_unique<OpenClStream>(context); }};
}

/// A device, with what tells its card from the others.
struct Listed {
  Device device;
  void* platform;
  bool is_gpu;
  bool is_integrated;
  std::optional<std::array<std::uint32_t, 4>> pci_address;  ///< Domain, bus, device and function.
  std::optional<std::array<std::uint8_t, 16>> uuid;
};

/// None if the driver does not know the property.
template <typename Value>
std::optional<Value> query(const OpenCl& cl, void* handle, unsigned property) {
  Value value{};
  const int status = cl.device_info.call(handle, property, sizeof value, &value, nullptr);
  return status == 0 ? std::optional(value) : std::nullopt;
}

Listed identify(const OpenCl& cl, void* platform, void* handle, int id) {
  const std::uint64_t type = query<std::uint64_t>(cl, handle, type_property).value_or(0);
  Listed listed{describe(cl, handle, id),
                platform,
                (type & (cpu_type | gpu_type)) == gpu_type,
                query<std::uint32_t>(cl, handle, unified_memory_property).value_or(0) != 0,
                query<std::array<std::uint32_t, 4>>(cl, handle, pci_property),
                query<std::array<std::uint8_t, 16>>(cl, handle, uuid_property)};
  if (const auto amd = query<std::array<std::uint8_t, 24>>(cl, handle, amd_topology_property);
      amd && !listed.pci_address) {
    listed.pci_address = {0, (*amd)[21], (*amd)[22], (*amd)[23]};
  }
  if (listed.uuid == std::array<std::uint8_t, 16>{}) {
    listed.uuid.reset();
  }
  return listed;
}

/// Each driver makes up its own UUIDs, so the address decides wherever both are known.
bool is_shown_twice(const Listed& one, const Listed& other) {
  return one.platform != other.platform &&
         (one.pci_address && other.pci_address ? one.pci_address == other.pci_address
                                               : one.uuid && one.uuid == other.uuid);
}

std::vector<Listed> list_devices() {
  const OpenCl* const cl = detail::load_driver<OpenCl>("libOpenCL.so.1");
  if (cl == nullptr) {
    return {};
  }
  std::vector<Listed> devices;
  std::exception_ptr failure;
  for (void* const platform : list(cl->platforms, platform_not_found)) {
    // One vendor's broken driver must not hide another's devices.
    try {
      for (void* const handle : list(cl->devices, device_not_found, platform, all_types)) {
        devices.push_back(identify(*cl, platform, handle, static_cast<int>(devices.size())));
      }
    } catch (const ProbeError&) {
      failure = std::current_exception();
    }
  }
  if (failure && devices.empty()) {
    std::rethrow_exception(failure);
  }
  return devices;
}

std::vector<Device> devices_of(const std::vector<Listed>& all) {
  std::vector<Device> devices(all.size());
  std::ranges::transform(all, devices.begin(), &Listed::device);
  return devices;
}

}  // namespace

std::vector<Device> opencl_devices() { return devices_of(list_devices()); }

std::vector<Device> detail::opencl_gpus() {
  std::vector<Listed> cards;
  for (const Listed& listed : list_devices()) {
    const auto is_it = [&](const Listed& card) { return is_shown_twice(card, listed); };
    if (listed.is_gpu && std::ranges::none_of(cards, is_it)) {
      cards.push_back(listed);
    }
  }
  std::stable_partition(cards.begin(), cards.end(),
                        [](const Listed& card) { return !card.is_integrated; });
  return devices_of(cards);
}

_cl_command_queue* opencl_queue(const JobContext& job) {
  if (const auto* const stream = dynamic_cast<const OpenClStream*>(job.stream)) {
    return stream->queue();
  }
  throw DeviceError("device " + std::to_string(job.device.id) + " has no OpenCL queue");
}

}  // namespace gpubench::pool
