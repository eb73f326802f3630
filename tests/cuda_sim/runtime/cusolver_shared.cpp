#include "tests/cuda_sim/runtime/cusolver_shared.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cuda_sim::solver {
namespace {

/// Solves with the corner of the factor that starts at diagonal element `first`.
void substitute(const Columns& l, double* x, std::size_t first) {
  const std::size_t n = l.size();
  for (std::size_t j = first; j < n; ++j) {
    const double* const column = l[j];
    const double value = x[j] /= column[j];
    for (std::size_t i = j + 1; i < n; ++i) {
      x[i] -= value * column[i];
    }
  }
  for (std::size_t j = n; j-- > first;) {
    const double* const column = l[j];
    double value = x[j];
    for (std::size_t i = j + 1; i < n; ++i) {
      value -= column[i] * x[i];
    }
    x[j] = value / column[j];
  }
}

}  // namespace

cusolverStatus_t library_call(const std::function<void(Machine&)>& body) {
  const cudaError_t before = last_error;
  const cudaError_t status = runtime_call(body);
  last_error = before;
  if (status == cudaSuccess) {
    return CUSOLVER_STATUS_SUCCESS;
  }
  return status == cudaErrorInvalidValue ? CUSOLVER_STATUS_INVALID_VALUE
                                         : CUSOLVER_STATUS_EXECUTION_FAILED;
}

void require(Machine& machine, bool holds, const std::string& fault) {
  if (!holds) {
    machine.misuse(cudaErrorInvalidValue, fault);
  }
}

void require_lower_fp64(Machine& machine, cublasFillMode_t uplo, cudaDataType type) {
  require(machine, uplo == CUBLAS_FILL_MODE_LOWER, "the triangle is not the lower one");
  require(machine, type == CUDA_R_64F, "the data type is not double");
}

void require_memory(Machine& machine, const void* memory, int device, std::size_t bytes,
                    const std::string& what) {
  std::size_t room = 0;
  const Allocation* allocation = machine.find(memory, &room);
  require(machine,
          allocation != nullptr && allocation->kind == Allocation::Kind::device &&
              allocation->device == device,
          what + " is not on its device");
  require(machine, room >= bytes, what + " has too little memory");
}

int factorise(const Columns& a) {
  const std::size_t n = a.size();
  for (std::size_t j = 0; j < n; ++j) {
    double* const column = a[j];
    for (std::size_t k = 0; k < j; ++k) {
      const double* const earlier = a[k];
      const double weight = earlier[j];
      for (std::size_t i = j; i < n; ++i) {
        column[i] -= weight * earlier[i];
      }
    }
    if (!(column[j] > 0)) {
      return static_cast<int>(j + 1);
    }
    const double pivot = std::sqrt(column[j]);
    std::for_each(column + j, column + n, [pivot](double& value) { value /= pivot; });
  }
  return 0;
}

void solve(const Columns& factor, const Columns& b) {
  for (double* const column : b) {
    substitute(factor, column, 0);
  }
}

// From the diagonal down, column j of the inverse depends on no earlier column of the factor.
void invert(const Columns& factor) {
  for (std::size_t j = 0; j < factor.size(); ++j) {
    std::vector<double> column(factor.size());
    std::fill_n(column.begin(), j, std::numeric_limits<double>::quiet_NaN());
    column[j] = 1;
    substitute(factor, column.data(), j);
    std::ranges::copy(column, factor[j]);
  }
}

}  // namespace cuda_sim::solver
