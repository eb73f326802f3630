#pragma once

// The devices of this machine. Every function may be called from any thread; those that take an
// index throw DeviceError if no device has it.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpubench::gpu {

enum class Runtime { cuda, opencl };

/// "CUDA" or "OpenCL".
[[nodiscard]] constexpr std::string_view name_of(Runtime runtime) {
  return runtime == Runtime::cuda ? "CUDA" : "OpenCL";
}

enum class Precision { fp32, fp64, tf32 };

struct DeviceInfo {
  int index = 0;
  Runtime runtime = Runtime::cuda;
  std::string name;
  bool is_cpu = false;  ///< Any OpenCL device that is not of the GPU type.
  std::size_t total_bytes = 0;
  /// The UUID as NVML writes it ("GPU-" and 8-4-4-4-12 hex digits), else the PCI address, else "".
  std::string identity;
  std::string pci_address;       ///< As in "0000:3b:00.0"; empty if the driver does not say.
  std::optional<int> same_card;  ///< This card's index in the other runtime.
  std::vector<int> peers;        ///< Devices whose memory the driver says this one can reach.

  /// Counted as a CPU, but of OpenCL's accelerator or custom type, as an FPGA emulator is.
  bool is_accelerator = false;
  bool is_integrated = false;  ///< It shares the host's memory.
  int platform = 0;            ///< Which of the OpenCL drivers shows it.
  /// The earlier index under which another OpenCL driver shows this card.
  std::optional<int> duplicate_of;

  bool has_nvidia_opencl = false;  ///< The OpenCL driver that shows it is NVIDIA's.

  bool has_fp64 = true;
  // These two are known only of a card that CUDA sees, and then in both runtimes.
  std::optional<int> compute_capability;  ///< 86 for 8.6.
  /// The peak float32 rate over the float64 one, without tensor cores: 2 on an A100, and 64 on a
  /// GeForce.
  std::optional<int> fp32_to_fp64_ratio;

  [[nodiscard]] bool has_slow_fp64() const { return fp32_to_fp64_ratio.value_or(1) >= 8; }
  /// What NVIDIA's tools call it; empty for another maker's, whose UUID looks the same.
  [[nodiscard]] std::string nvml_uuid() const {
    const bool is_nvidia = runtime == Runtime::cuda || has_nvidia_opencl;
    return is_nvidia && identity != pci_address ? identity : "";
  }

  /// The same for both indexes of a card that is there under both runtimes.
  [[nodiscard]] int card() const { return same_card && *same_card < index ? *same_card : index; }
};

/// Why the device cannot compute in this precision; empty if it can.
[[nodiscard]] std::string why_unsupported(const DeviceInfo& device, Precision precision);

struct RuntimeInfo {
  std::string driver_version;  ///< Empty with no driver.
  std::string absent_reason;   ///< Why it has no devices, and what to do; empty if it has some.
};

struct Inventory {
  std::vector<DeviceInfo> devices;  ///< One list from 0: CUDA's, then OpenCL's.
  RuntimeInfo cuda;
  RuntimeInfo opencl;

  [[nodiscard]] const RuntimeInfo& info(Runtime runtime) const {
    return runtime == Runtime::cuda ? cuda : opencl;
  }

  /// The indexes of a runtime's GPUs: each card once, and discrete ones first.
  [[nodiscard]] std::vector<int> gpu_indexes(Runtime runtime) const;
};

/// Asks the drivers afresh, and creates no context. A missing or broken driver is a reason, never
/// an exception.
[[nodiscard]] Inventory discover();

/// As `discover`, without loading OpenCL's drivers, which can take 50 MiB in every process.
[[nodiscard]] Inventory discover_cuda();

/// The runtimes that were compiled in.
[[nodiscard]] std::vector<Runtime> built_runtimes();

[[nodiscard]] Runtime runtime_of(int index);

/// Creates the device's context. Every call returns the milliseconds that the first one took.
double start_device(int index);

/// Starts the device. OpenCL cannot tell what is in use, and gives all of its memory.
[[nodiscard]] std::size_t free_bytes(int index);

/// What the user should hear of since the last call, such as a peer link that fell back to the
/// host, or how long kernels took to compile. No note is given twice after one `discover`.
[[nodiscard]] std::vector<std::string> take_notes();

/// For back ends: adds to what `take_notes` returns.
void add_note(const std::string& note);

/// Page-locks the caller's memory for every CUDA device while it lives. Regions must not overlap.
/// Start a device first, or this starts device 0. Throws Unavailable if the system will not lock
/// that much.
class PinnedRegion {
 public:
  PinnedRegion(const void* pointer, std::size_t bytes);

 private:
  struct Unpin {
    void operator()(void* pointer) const;
  };
  std::unique_ptr<void, Unpin> region_;
};

}  // namespace gpubench::gpu
