#pragma once

// What a variant may name or call, on either side.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

namespace gpubench {

enum class Effort { unknown, textbook, tuned, library };

enum class Precision { fp64, fp32, tf32, fp16, bf16 };

/// What may be set for one variant, as in `workload.gpu("half", function).tolerance = 1e-2`.
struct VariantSettings {
  std::optional<double> tolerance;  ///< These two replace the workload's.
  std::optional<double> absolute_tolerance;
  std::string device;                  ///< Names a GPU that gpubench cannot see in use.
  std::optional<Precision> precision;  ///< What it computes in, which sets its tolerance.
};

/// Throw it in a variant that cannot run on this machine. Its text is the reason.
class Skip : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The threads that this variant may use. OpenMP follows it by itself.
inline int threads() {
  const char* const given = std::getenv("GPUBENCH_THREADS");
  return std::max(1, static_cast<int>(given != nullptr ? std::strtol(given, nullptr, 10)
                                                       : std::thread::hardware_concurrency()));
}

}  // namespace gpubench
