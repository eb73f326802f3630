// cuSOLVER: each routine is queued on the handle's stream, and leaves `info` in device memory.

#include <cusolverDn.h>

#include "tests/cuda_sim/runtime/cusolver_shared.hpp"
#include "tests/cuda_sim/runtime/libraries.hpp"

using cuda_sim::Machine;
using namespace cuda_sim::solver;

struct cusolverDnContext {
  int device = 0;
  cudaStream_t stream = nullptr;
};

struct cusolverDnParams {};

namespace {

// Workspaces of unlike sizes and units, so that taking one for another is refused.
std::size_t potrf_bytes(int64_t n) { return 2 * n * sizeof(double); }
constexpr std::size_t potrf_host_bytes = 16;
int potri_elements(int n) { return 3 * n; }

Columns checked_columns(Machine& machine, cusolverDnHandle_t handle, const void* matrix,
                        int64_t rows, int64_t count, int64_t stride) {
  require(machine, rows >= 1 && count >= 1 && stride >= rows, "a matrix has a wrong size");
  require_memory(machine, matrix, handle->device, (((count - 1) * stride) + rows) * sizeof(double),
                 "a matrix");
  Columns columns(count);
  for (int64_t j = 0; j < count; ++j) {
    columns[j] = static_cast<double*>(const_cast<void*>(matrix)) + (j * stride);
  }
  return columns;
}

/// `prepare` checks a routine's arguments, and returns its work, which gives its `info`.
template <typename Prepare>
cusolverStatus_t enqueue(cusolverDnHandle_t handle, int* info, Prepare prepare) {
  std::function<int()> work;
  const cusolverStatus_t status = library_call([&](Machine& machine) {
    require(machine, cuda_sim::current_device == handle->device,
            "a cuSOLVER handle was used on another device");
    require_memory(machine, info, handle->device, sizeof(int), "info");
    work = prepare(machine);
  });
  if (status != CUSOLVER_STATUS_SUCCESS) {
    return status;
  }
  return cuda_sim::launch_once(handle->stream, [=] { *info = work(); }, {info}) == cudaSuccess
             ? CUSOLVER_STATUS_SUCCESS
             : CUSOLVER_STATUS_EXECUTION_FAILED;
}

}  // namespace

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return library_call([&](Machine&) { *handle = new cusolverDnContext{cuda_sim::current_device}; });
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  delete handle;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) {
  *params = new cusolverDnParams;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) {
  delete params;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t /*handle*/,
                                             cusolverDnParams_t /*params*/, cublasFillMode_t uplo,
                                             int64_t n, cudaDataType a_type, const void* /*a*/,
                                             int64_t /*lda*/, cudaDataType /*compute_type*/,
                                             size_t* device_bytes, size_t* host_bytes) {
  *device_bytes = potrf_bytes(n);
  *host_bytes = potrf_host_bytes;
  return library_call([&](Machine& machine) { require_lower_fp64(machine, uplo, a_type); });
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t /*params*/,
                                  cublasFillMode_t uplo, int64_t n, cudaDataType a_type, void* a,
                                  int64_t lda, cudaDataType compute_type, void* device_work,
                                  size_t device_bytes, void* host_work, size_t host_bytes,
                                  int* info) {
  return enqueue(handle, info, [&](Machine& machine) {
    require_lower_fp64(machine, uplo, a_type);
    require_lower_fp64(machine, uplo, compute_type);
    require(
        machine,
        device_bytes >= potrf_bytes(n) && host_bytes >= potrf_host_bytes && host_work != nullptr,
        "a workspace is smaller than was asked for");
    require_memory(machine, device_work, handle->device, device_bytes, "the workspace");
    return [matrix = checked_columns(machine, handle, a, n, n, lda)] { return factorise(matrix); };
  });
}

cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t /*params*/,
                                  cublasFillMode_t uplo, int64_t n, int64_t nrhs,
                                  cudaDataType a_type, const void* a, int64_t lda,
                                  cudaDataType b_type, void* b, int64_t ldb, int* info) {
  return enqueue(handle, info, [&](Machine& machine) {
    require_lower_fp64(machine, uplo, a_type);
    require_lower_fp64(machine, uplo, b_type);
    return [factor = checked_columns(machine, handle, a, n, n, lda),
            rhs = checked_columns(machine, handle, b, n, nrhs, ldb)] {
      solve(factor, rhs);
      return 0;
    };
  });
}

cusolverStatus_t cusolverDnDpotri_bufferSize(cusolverDnHandle_t /*handle*/, cublasFillMode_t uplo,
                                             int n, double* /*a*/, int /*lda*/, int* lwork) {
  *lwork = potri_elements(n);
  return library_call([&](Machine& machine) { require_lower_fp64(machine, uplo, CUDA_R_64F); });
}

cusolverStatus_t cusolverDnDpotri(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,
                                  double* a, int lda, double* work, int lwork, int* info) {
  return enqueue(handle, info, [&](Machine& machine) {
    require_lower_fp64(machine, uplo, CUDA_R_64F);
    require(machine, lwork >= potri_elements(n), "a workspace is smaller than was asked for");
    require_memory(machine, work, handle->device, lwork * sizeof(double), "the workspace");
    return [factor = checked_columns(machine, handle, a, n, n, lda)] {
      invert(factor);
      return 0;
    };
  });
}

cuda_sim::Symbols cuda_sim::cusolver_symbols() {
  return {CUDA_SIM_SYMBOL(cusolverDnCreate),
          CUDA_SIM_SYMBOL(cusolverDnDestroy),
          CUDA_SIM_SYMBOL(cusolverDnSetStream),
          CUDA_SIM_SYMBOL(cusolverDnCreateParams),
          CUDA_SIM_SYMBOL(cusolverDnDestroyParams),
          CUDA_SIM_SYMBOL(cusolverDnXpotrf_bufferSize),
          CUDA_SIM_SYMBOL(cusolverDnXpotrf),
          CUDA_SIM_SYMBOL(cusolverDnXpotrs),
          CUDA_SIM_SYMBOL(cusolverDnDpotri_bufferSize),
          CUDA_SIM_SYMBOL(cusolverDnDpotri)};
}
