// OpenCL 1.2 through the system's loader. The declarations are cl.h's, with void* for its handles.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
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
constexpr std::uint64_t all_types = 0xFFFFFFFF;
constexpr unsigned type_property = 0x1000;
constexpr unsigned memory_property = 0x101F;
constexpr unsigned name_property = 0x102B;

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
class Context {
 public:
  Context(const OpenCl& cl, void* device) : cl_(&cl), device_(device) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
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
  explicit OpenClStream(std::shared_ptr<Context> context)
      : context_(std::move(context)), queue_(context_->new_queue()) {}
  ~OpenClStream() override { context_->cl().release_queue.call(queue_); }

  void begin() override {}  // OpenCL has no current device.
  void finish() override {
    const auto& function = context_->cl().finish;
    check<DeviceError>(function.call(queue_), function.name);
  }

  [[nodiscard]] Queue queue() const { return queue_; }

 private:
  std::shared_ptr<Context> context_;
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
  const auto context = std::make_shared<Context>(cl, handle);
  // OpenCL cannot tell how much memory is free.
  return {.id = id,
          .name = name,
          .runtime = Runtime::opencl,
          .is_cpu = (type & cpu_type) != 0,
          .budget_bytes = total_bytes,
          .open_stream = [context] { return std::make_unique<OpenClStream>(context); }};
}

}  // namespace

std::vector<Device> opencl_devices() {
  const OpenCl* const cl = detail::load_driver<OpenCl>("libOpenCL.so.1");
  if (cl == nullptr) {
    return {};
  }
  std::vector<Device> devices;
  std::exception_ptr failure;
  for (void* const platform : list(cl->platforms, platform_not_found)) {
    // One vendor's broken driver must not hide another's devices.
    try {
      for (void* const handle : list(cl->devices, device_not_found, platform, all_types)) {
        devices.push_back(describe(*cl, handle, static_cast<int>(devices.size())));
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

_cl_command_queue* opencl_queue(const JobContext& job) {
  if (const auto* const stream = dynamic_cast<const OpenClStream*>(job.stream)) {
    return stream->queue();
  }
  throw DeviceError("device " + std::to_string(job.device.id) + " has no OpenCL queue");
}

}  // namespace gpubench::pool
