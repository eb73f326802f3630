#pragma once

#include <optional>
#include <string>

namespace gpubench::cpu {

struct BlasInfo {
  std::string library;  ///< Such as "OpenBLAS 0.3.21".
  std::string kernel;   ///< The code path that it chose for this CPU, or "unknown".
  int max_threads = 1;  ///< The most that it can really run; asking for more is an error.
};

/// The BLAS and LAPACK behind the `Blas` variants; nothing in a build without them.
[[nodiscard]] std::optional<BlasInfo> blas_info();

}  // namespace gpubench::cpu
