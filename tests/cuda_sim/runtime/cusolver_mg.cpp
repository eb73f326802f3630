// cusolverMg, with the layout and the limits of NVIDIA's manual and the allocation of its sample.
// It takes whole matrices only. A routine works at once and waits for no stream, so an upload that
// was not finished gives a wrong result.

#include <cusolverMg.h>

#include <algorithm>

#include "tests/cuda_sim/runtime/cusolver_shared.hpp"
#include "tests/cuda_sim/runtime/libraries.hpp"

using cuda_sim::Machine;
using namespace cuda_sim::solver;

struct cusolverMgContext {
  std::vector<int> devices;
};

namespace {

constexpr int most_devices = 32;

using Grid = std::vector<int>;

struct Description {
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t tile = 0;
  Grid devices;
};

/// A matrix as the arguments of a routine give it.
struct Operand {
  int columns;
  void** parts;
  int first_row;
  int first_column;
  cudaLibMgMatrixDesc_t opaque;

  [[nodiscard]] const Description& description() const {
    return *static_cast<const Description*>(opaque);
  }
};

// Elements on each device. Which is larger depends on the order, so a caller must ask for both.
int64_t potrf_workspace(int n) { return (2 * int64_t{n}) + 8; }
int64_t potrs_workspace(int n) { return 3 * int64_t{n}; }
int64_t potri_workspace(int n) { return 4 * int64_t{n}; }

void require_shape(Machine& machine, cusolverMgHandle_t handle, int n, const Operand& operand) {
  const Description& description = operand.description();
  require(machine, description.devices == handle->devices,
          "a grid's devices are not the selected ones");
  require(machine, operand.first_row == 1 && operand.first_column == 1,
          "a matrix does not start at row 1 and column 1");
  require(machine, description.rows == n && description.columns == operand.columns,
          "a matrix's size is not the described one");
}

/// Stands for the library's own traffic from the first device to the owner of a column.
void send(Machine& machine, int from, int to, double* column, int rows) {
  if (machine.devices[from].peers.contains(to)) {
    machine.statistics.peer_bytes += rows * sizeof(double);
    if (machine.config.peers == cuda_sim::Peers::lossy) {
      std::fill(column + (rows / 2), column + rows, 0.0);
    }
  }
}

Columns checked_columns(Machine& machine, cusolverMgHandle_t handle, int n,
                        const Operand& operand) {
  require_shape(machine, handle, n, operand);
  const std::vector<int>& devices = handle->devices;
  const int64_t tile = operand.description().tile;
  const int64_t round = tile * std::ssize(devices);
  const int64_t local_columns = (operand.columns + round - 1) / round * tile;
  for (std::size_t part = 0; part < devices.size(); ++part) {
    require_memory(machine, operand.parts[part], devices[part], local_columns * n * sizeof(double),
                   "a part of a matrix");
  }
  Columns columns;
  for (int64_t j = 0; j < local_columns * std::ssize(devices); ++j) {
    const int64_t part = j % round / tile;
    double* const column =
        static_cast<double*>(operand.parts[part]) + (((j / round * tile) + (j % tile)) * n);
    if (j < operand.columns) {
      send(machine, devices[0], devices[part], column, n);
      columns.push_back(column);
    } else {
      require(machine, std::count(column, column + n, 0.0) == n,
              "the columns past a matrix's last are not zero");
    }
  }
  return columns;
}

cusolverStatus_t state_workspace(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                 cudaDataType type, const std::vector<Operand>& operands,
                                 int64_t needed, int64_t* lwork) {
  return library_call([&](Machine& machine) {
    require_lower_fp64(machine, uplo, type);
    for (const Operand& operand : operands) {
      require_shape(machine, handle, n, operand);
    }
    *lwork = needed;
  });
}

/// The arguments that every routine has.
struct Routine {
  cusolverMgHandle_t handle;
  cublasFillMode_t uplo;
  cudaDataType type;
  void** work;
  int64_t lwork;
  int* info;

  /// `compute` gives the `info`.
  cusolverStatus_t run(int64_t needed, const std::function<int(Machine&)>& compute) const {
    const cusolverStatus_t status = library_call([&](Machine& machine) {
      require_lower_fp64(machine, uplo, type);
      require(machine, info != nullptr && machine.find(info) == nullptr,
              "info is not in host memory");
      require(machine, lwork >= needed, "a workspace is smaller than was asked for");
      for (std::size_t part = 0; part < handle->devices.size(); ++part) {
        const int device = handle->devices[part];
        require_memory(machine, work[part], device, lwork * sizeof(double), "a workspace");
        ++machine.statistics.launches[device];
        if (++machine.launch_attempts == machine.config.fail_launch) {
          machine.sticky_error = cudaErrorIllegalAddress;
        }
      }
      machine.require_health();
      *info = compute(machine);
    });
    // As the real library is reported to answer a matrix that is not positive definite.
    return status == CUSOLVER_STATUS_SUCCESS && *info > 0 ? CUSOLVER_STATUS_INTERNAL_ERROR : status;
  }
};

}  // namespace

cusolverStatus_t cusolverMgCreate(cusolverMgHandle_t* handle) {
  *handle = new cusolverMgContext;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverMgDestroy(cusolverMgHandle_t handle) {
  delete handle;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverMgDeviceSelect(cusolverMgHandle_t handle, int count, int* devices) {
  return library_call([&](Machine& machine) {
    require(machine, count >= 1 && count <= most_devices, "not 1 to 32 devices were selected");
    std::for_each(devices, devices + count, [&](int device) { machine.require_device(device); });
    handle->devices.assign(devices, devices + count);
  });
}

cusolverStatus_t cusolverMgCreateDeviceGrid(cudaLibMgGrid_t* grid, int32_t rows, int32_t columns,
                                            const int32_t* devices,
                                            cusolverMgGridMapping_t /*mapping*/) {
  return library_call([&](Machine& machine) {
    require(machine, rows == 1 && columns >= 1, "a grid is not one row of devices");
    *grid = new Grid(devices, devices + columns);
  });
}

cusolverStatus_t cusolverMgDestroyGrid(cudaLibMgGrid_t grid) {
  delete static_cast<Grid*>(grid);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverMgCreateMatrixDesc(cudaLibMgMatrixDesc_t* description, int64_t rows,
                                            int64_t columns, int64_t tile_rows,
                                            int64_t tile_columns, cudaDataType type,
                                            cudaLibMgGrid_t grid) {
  return library_call([&](Machine& machine) {
    require(machine, std::min({rows, columns, tile_columns}) >= 1, "a matrix or a tile is empty");
    require(machine, tile_rows == rows, "a tile is not as tall as its matrix");
    require_lower_fp64(machine, CUBLAS_FILL_MODE_LOWER, type);
    *description = new Description{rows, columns, tile_columns, *static_cast<Grid*>(grid)};
  });
}

cusolverStatus_t cusolverMgDestroyMatrixDesc(cudaLibMgMatrixDesc_t description) {
  delete static_cast<Description*>(description);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverMgPotrf_bufferSize(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                            void** a, int ia, int ja,
                                            cudaLibMgMatrixDesc_t a_description, cudaDataType type,
                                            int64_t* lwork) {
  return state_workspace(handle, uplo, n, type, {{n, a, ia, ja, a_description}}, potrf_workspace(n),
                         lwork);
}

cusolverStatus_t cusolverMgPotrf(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n, void** a,
                                 int ia, int ja, cudaLibMgMatrixDesc_t a_description,
                                 cudaDataType type, void** work, int64_t lwork, int* info) {
  const Routine routine{handle, uplo, type, work, lwork, info};
  return routine.run(potrf_workspace(n), [&](Machine& machine) {
    return factorise(checked_columns(machine, handle, n, {n, a, ia, ja, a_description}));
  });
}

cusolverStatus_t cusolverMgPotrs_bufferSize(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                            int nrhs, void** a, int ia, int ja,
                                            cudaLibMgMatrixDesc_t a_description, void** b, int ib,
                                            int jb, cudaLibMgMatrixDesc_t b_description,
                                            cudaDataType type, int64_t* lwork) {
  return state_workspace(handle, uplo, n, type,
                         {{n, a, ia, ja, a_description}, {nrhs, b, ib, jb, b_description}},
                         potrs_workspace(n), lwork);
}

cusolverStatus_t cusolverMgPotrs(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                                 void** a, int ia, int ja, cudaLibMgMatrixDesc_t a_description,
                                 void** b, int ib, int jb, cudaLibMgMatrixDesc_t b_description,
                                 cudaDataType type, void** work, int64_t lwork, int* info) {
  const Routine routine{handle, uplo, type, work, lwork, info};
  return routine.run(potrs_workspace(n), [&](Machine& machine) {
    const Columns factor = checked_columns(machine, handle, n, {n, a, ia, ja, a_description});
    solve(factor, checked_columns(machine, handle, n, {nrhs, b, ib, jb, b_description}));
    return 0;
  });
}

cusolverStatus_t cusolverMgPotri_bufferSize(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                            void** a, int ia, int ja,
                                            cudaLibMgMatrixDesc_t a_description, cudaDataType type,
                                            int64_t* lwork) {
  return state_workspace(handle, uplo, n, type, {{n, a, ia, ja, a_description}}, potri_workspace(n),
                         lwork);
}

cusolverStatus_t cusolverMgPotri(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n, void** a,
                                 int ia, int ja, cudaLibMgMatrixDesc_t a_description,
                                 cudaDataType type, void** work, int64_t lwork, int* info) {
  const Routine routine{handle, uplo, type, work, lwork, info};
  return routine.run(potri_workspace(n), [&](Machine& machine) {
    invert(checked_columns(machine, handle, n, {n, a, ia, ja, a_description}));
    return 0;
  });
}

cuda_sim::Symbols cuda_sim::cusolver_mg_symbols() {
  return {CUDA_SIM_SYMBOL(cusolverMgCreate),
          CUDA_SIM_SYMBOL(cusolverMgDestroy),
          CUDA_SIM_SYMBOL(cusolverMgDeviceSelect),
          CUDA_SIM_SYMBOL(cusolverMgCreateDeviceGrid),
          CUDA_SIM_SYMBOL(cusolverMgDestroyGrid),
          CUDA_SIM_SYMBOL(cusolverMgCreateMatrixDesc),
          CUDA_SIM_SYMBOL(cusolverMgDestroyMatrixDesc),
          CUDA_SIM_SYMBOL(cusolverMgPotrf_bufferSize),
          CUDA_SIM_SYMBOL(cusolverMgPotrf),
          CUDA_SIM_SYMBOL(cusolverMgPotrs_bufferSize),
          CUDA_SIM_SYMBOL(cusolverMgPotrs),
          CUDA_SIM_SYMBOL(cusolverMgPotri_bufferSize),
          CUDA_SIM_SYMBOL(cusolverMgPotri)};
}
