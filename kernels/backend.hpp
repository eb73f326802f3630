#pragma once

// What each runtime provides. A runtime that is left out of the build has a twin in absent/.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/device.hpp"
#include "kernels/inventory.hpp"
#include "kernels/solver.hpp"

namespace gpubench::gpu {

/// The textbook kernels on one queue. Thread t of T = ceil(elements / elements_per_thread) takes
/// elements t, t + T, t + 2T and so on: neighbouring threads touch neighbouring memory at every
/// granularity, so a sweep changes the number of threads and nothing else.
class TextbookKernels : public Resource {
 public:
  static constexpr std::size_t largest_block = 256;

  [[nodiscard]] virtual Queue& queue() = 0;

  /// c = a · b, where b is a square, and a and c have `rows` rows.
  virtual void multiply(const Buffer& a, const Buffer& b, Buffer& c, std::size_t rows,
                        std::size_t side) = 0;
  /// One generation on a torus.
  virtual void life_step(const Buffer& from, Buffer& to, std::size_t rows, std::size_t columns) = 0;
  [[nodiscard]] virtual std::size_t sum_blocks(std::size_t length) const = 0;
  /// Writes a float for each of `sum_blocks(length)` blocks.
  virtual void sum(const Buffer& values, Buffer& block_sums, std::size_t length) = 0;
};

enum class Precision { fp32, fp64 };

/// Kernels that do one thing as fast as a device can.
class ProbeKernels : public Resource {
 public:
  /// Independent chains in each thread, enough to hide the latency of a multiply-add.
  static constexpr int chains = 8;
  /// Multiply-adds on each chain in a round, enough to hide the loop around them.
  static constexpr int round_length = 32;
  /// The unit of `copy`.
  static constexpr std::size_t vector_bytes = 16;
  /// Counts of threads and of vectors are multiples of this.
  static constexpr unsigned block_threads = 256;

  [[nodiscard]] virtual Queue& queue() = 0;
  [[nodiscard]] virtual std::size_t compute_units() const = 0;
  [[nodiscard]] virtual bool supports(Precision precision) const = 0;

  /// Chain i starts at i, and each multiply-add is x = x · 1 + 1, from arguments that the compiler
  /// cannot see. Every thread writes the sum of its chains.
  virtual void multiply_add(Precision precision, Buffer& sums, std::size_t threads, int rounds) = 0;
  virtual void copy(const Buffer& from, Buffer& to, std::size_t vectors) = 0;
  virtual void do_nothing() = 0;
};

/// One runtime's devices, which it knows by their ordinals: from 0 within that runtime.
class Backend : public Resource {
 public:
  /// Appends its devices, without `same_card`.
  [[nodiscard]] virtual RuntimeInfo discover(std::vector<DeviceInfo>& devices) const = 0;
  [[nodiscard]] virtual int device_count() const = 0;

  virtual void start(int ordinal) const = 0;
  [[nodiscard]] virtual std::size_t free_bytes(int ordinal) const = 0;
  [[nodiscard]] virtual std::unique_ptr<TextbookKernels> open_textbook(
      int ordinal, std::size_t elements_per_thread) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ProbeKernels> open_probes(int ordinal) const = 0;
};

/// Null if left out of the build.
[[nodiscard]] const Backend* cuda_backend();
[[nodiscard]] const Backend* opencl_backend();

struct DeviceAddress {
  Runtime runtime;
  const Backend* backend;
  int ordinal;
};

/// Throws DeviceError if no device has this inventory index.
[[nodiscard]] DeviceAddress locate(int index);

/// Sets `same_card` by UUID, or by PCI address where a driver gives no UUID. Never by name.
void match_cards(std::vector<DeviceInfo>& devices);

[[nodiscard]] std::string format_uuid(std::span<const std::byte, 16> uuid);
[[nodiscard]] std::string format_pci_address(unsigned domain, unsigned bus, unsigned device,
                                             unsigned function);

/// Throws std::invalid_argument unless the placement has devices, all of one runtime, and a
/// positive granularity.
void require_valid(const Placement& placement);

}  // namespace gpubench::gpu
