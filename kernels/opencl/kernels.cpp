// The host's side of textbook.cl and probes.cl.

#include "kernels/opencl/kernels.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/opencl/queue.hpp"
#include "kernels/textbook/sweep.hpp"

namespace gpubench::embedded {
std::string_view textbook_cl();
std::string_view probes_cl();
}  // namespace gpubench::embedded

namespace gpubench::gpu {
namespace {

/// A kernel holds its arguments, so threads cannot share one as they share its program.
struct Kernel {
  Kernel(const OpenClDevice& device, const cl::Program& program, const char* name) {
    device.checked([&] {
      handle = cl::Kernel(program, name);
      const std::vector<std::size_t> sides =
          device.handle().getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
      group_size = std::bit_floor(
          std::min({TextbookKernels::largest_block, sides[0],
                    handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle())}));
      group_width = std::min(tile_width, group_size);
      group_height = std::min(group_size / group_width, sides[1]);
    });
  }

  cl::Kernel handle;
  std::size_t group_size = 0;  ///< In one dimension: a power of two that the device allows.
  std::size_t group_width = 0;
  std::size_t group_height = 0;
};

std::size_t round_up(std::size_t count, std::size_t unit) { return divide_up(count, unit) * unit; }

class OpenClTextbook final : public TextbookKernels {
 public:
  OpenClTextbook(OpenClDevice& device, const cl::Program& program, std::size_t elements_per_thread)
      : queue_(device),
        multiply_(device, program, "multiply"),
        life_step_(device, program, "life_step"),
        sum_(device, program, "sum_groups"),
        elements_per_thread_(elements_per_thread) {}

  Queue& queue() override { return queue_; }

  void multiply(const Buffer& a, const Buffer& b, Buffer& c, std::size_t rows,
                std::size_t side) override {
    launch_over(rows, side, multiply_, a, b, c);
  }

  void life_step(const Buffer& from, Buffer& to, std::size_t rows, std::size_t columns) override {
    launch_over(rows, columns, life_step_, from, to);
  }

  [[nodiscard]] std::size_t sum_blocks(std::size_t length) const override {
    return divide_up(divide_up(length, elements_per_thread_), sum_.group_size);
  }

  void sum(const Buffer& values, Buffer& block_sums, std::size_t length) override {
    queue_.launch(sum_.handle, sum_blocks(length) * sum_.group_size, sum_.group_size,
                  handle_of(values), handle_of(block_sums), cl_ulong{length},
                  cl_ulong{divide_up(length, elements_per_thread_)},
                  cl::Local(sum_.group_size * sizeof(float)));
  }

 private:
  template <typename... Buffers>
  void launch_over(std::size_t rows, std::size_t columns, Kernel& kernel,
                   const Buffers&... buffers) {
    const Sweep sweep = sweep_of(rows, columns, elements_per_thread_);
    queue_.launch(
        kernel.handle,
        {round_up(columns, kernel.group_width), round_up(sweep.thread_rows(), kernel.group_height)},
        {kernel.group_width, kernel.group_height}, handle_of(buffers)..., cl_ulong{rows},
        cl_ulong{columns}, cl_ulong{sweep.row_step}, cl_ulong{sweep.column_step});
  }

  OpenClQueue queue_;
  Kernel multiply_;
  Kernel life_step_;
  Kernel sum_;
  std::size_t elements_per_thread_;
};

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
      : queue_(device),
        compute_units_(
            device.checked([&] { return device.handle().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(); })),
        lanes_(device),
        fp32_(device, program, "multiply_add_float"),
        copy_(device, program, "copy_vectors"),
        nothing_(device, program, "do_nothing") {
    if (device.has_extension("cl_khr_fp64")) {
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
  void run(Kernel& kernel, std::size_t threads, std::size_t lanes, const Arguments&... arguments) {
    queue_.launch(kernel.handle, threads / lanes, divide_up(kernel.group_size, lanes),
                  arguments...);
  }

  OpenClQueue queue_;
  std::size_t compute_units_;
  Lanes lanes_;
  Kernel fp32_;
  std::optional<Kernel> fp64_;
  Kernel copy_;
  Kernel nothing_;
};

}  // namespace

std::unique_ptr<TextbookKernels> open_opencl_textbook(OpenClDevice& device,
                                                      std::size_t elements_per_thread) {
  return std::make_unique<OpenClTextbook>(
      device, device.program("textbook", embedded::textbook_cl()), elements_per_thread);
}

std::unique_ptr<ProbeKernels> open_opencl_probes(OpenClDevice& device) {
  const Lanes lanes(device);
  const std::string options = "-D CHAINS=" + std::to_string(ProbeKernels::chains) +
                              " -D ROUND_LENGTH=" + std::to_string(ProbeKernels::round_length) +
                              " -D FLOATS=" + vector_type("float", lanes.fp32) +
                              " -D DOUBLES=" + vector_type("double", lanes.fp64);
  return std::make_unique<OpenClProbes>(device,
                                        device.program("probe", embedded::probes_cl(), options));
}

}  // namespace gpubench::gpu
