// The host's side of probes.cl.

#include "kernels/opencl/kernels.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/opencl/queue.hpp"

namespace gpubench::embedded {
std::string_view opencl_probes_cl();
}  // namespace gpubench::embedded

namespace gpubench::gpu {
namespace {

/// The lanes of a device's native vectors.
struct Lanes {
  explicit Lanes(const OpenClDevice& device) {
    device.checked([&] {
      fp32 = usable(device.handle().getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>());
      fp64 = usable(device.handle().getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE>());
    });
  }

  static std::size_t usable(std::size_t width) {
    return std::bit_floor(std::clamp<std::size_t>(width, 1, 16));
  }

  std::size_t fp32 = 1;
  std::size_t fp64 = 1;
};

std::string vector_type(const std::string& scalar, std::size_t lanes) {
  return lanes == 1 ? scalar : scalar + std::to_string(lanes);
}

class OpenClProbes final : public ProbeKernels {
 public:
  OpenClProbes(OpenClDevice& device, const cl::Program& program)
      : device_(device),
        queue_(device),
        compute_units_(
            device.checked([&] { return device.handle().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(); })),
        lanes_(device),
        fp32_(device, program, "multiply_add_float"),
        copy_(device, program, "copy_vectors"),
        nothing_(device, program, "do_nothing") {
    if (device.has_fp64()) {
      fp64_.emplace(device, program, "multiply_add_double");
    }
  }

  Queue& queue() override { return queue_; }
  [[nodiscard]] std::size_t compute_units() const override { return compute_units_; }
  [[nodiscard]] bool supports(Precision precision) const override {
    return precision == Precision::fp32 || fp64_.has_value();
  }

  void multiply_add(Precision precision, Buffer& sums, std::size_t threads, int rounds) override {
    if (precision == Precision::fp32) {
      run(fp32_, threads, lanes_.fp32, handle_of(sums), 1.0F, 1.0F, rounds);
    } else {
      run(fp64_.value(), threads, lanes_.fp64, handle_of(sums), 1.0, 1.0, rounds);
    }
  }

  void copy(const Buffer& from, Buffer& to, std::size_t vectors) override {
    run(copy_, vectors, 1, handle_of(from), handle_of(to));
  }

  void do_nothing() override { run(nothing_, block_threads, 1, 0); }

 private:
  template <typename... Arguments>
  void run(OpenClFunction& kernel, std::size_t threads, std::size_t lanes,
           const Arguments&... arguments) {
    device_.checked([&] {
      cl_uint index = 0;
      (kernel.handle.setArg(index++, arguments), ...);
    });
    queue_.launch(kernel.handle, cl::NullRange, threads / lanes,
                  divide_up(kernel.group_size, lanes));
  }

  const OpenClDevice& device_;
  OpenClQueue queue_;
  std::size_t compute_units_;
  Lanes lanes_;
  OpenClFunction fp32_;
  std::optional<OpenClFunction> fp64_;
  OpenClFunction copy_;
  OpenClFunction nothing_;
};

}  // namespace

std::unique_ptr<ProbeKernels> open_opencl_probes(OpenClDevice& device) {
  const Lanes lanes(device);
  const std::string options = definitions({{"CHAINS", ProbeKernels::chains},
                                           {"ROUND_LENGTH", ProbeKernels::round_length}}) +
                              " -D FLOATS=" + vector_type("float", lanes.fp32) +
                              " -D DOUBLES=" + vector_type("double", lanes.fp64);
  return std::make_unique<OpenClProbes>(
      device, device.program("probe", embedded::opencl_probes_cl(), options));
}

}  // namespace gpubench::gpu
