#pragma once

// What the stand-ins for cuSOLVER and cusolverMg share.

#include <cusolverDn.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/cuda_sim/runtime/machine.hpp"

namespace cuda_sim::solver {

/// As runtime_call. The real libraries have a runtime of their own, so the caller's last error
/// stays as it was.
cusolverStatus_t library_call(const std::function<void(Machine&)>& body);

/// Unless `holds`, records the fault and refuses the call as an invalid value.
void require(Machine& machine, bool holds, const std::string& fault);
void require_lower_fp64(Machine& machine, cublasFillMode_t uplo, cudaDataType type);
void require_memory(Machine& machine, const void* memory, int device, std::size_t bytes,
                    const std::string& what);

/// A matrix, wherever each of its columns lies.
using Columns = std::vector<double*>;

/// Returns the order of the minor that is not positive, or 0.
[[nodiscard]] int factorise(const Columns& a);
void solve(const Columns& factor, const Columns& b);
/// Leaves NaN in the upper triangle, which the real libraries may use as scratch.
void invert(const Columns& factor);

}  // namespace cuda_sim::solver
