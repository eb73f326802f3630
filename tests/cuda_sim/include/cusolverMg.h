#pragma once

// The part of cusolverMg that gpubench uses, with the real names and values.

#include <cusolverDn.h>

enum cusolverMgGridMapping_t {
  CUDALIBMG_GRID_MAPPING_COL_MAJOR = 0,
  CUDALIBMG_GRID_MAPPING_ROW_MAJOR = 1,
};

using cusolverMgHandle_t = struct cusolverMgContext*;
using cudaLibMgGrid_t = void*;
using cudaLibMgMatrixDesc_t = void*;

cusolverStatus_t cusolverMgCreate(cusolverMgHandle_t* handle);
cusolverStatus_t cusolverMgDestroy(cusolverMgHandle_t handle);
cusolverStatus_t cusolverMgDeviceSelect(cusolverMgHandle_t handle, int count, int* devices);
cusolverStatus_t cusolverMgCreateDeviceGrid(cudaLibMgGrid_t* grid, int32_t rows, int32_t columns,
                                            const int32_t* devices,
                                            cusolverMgGridMapping_t mapping);
cusolverStatus_t cusolverMgDestroyGrid(cudaLibMgGrid_t grid);
cusolverStatus_t cusolverMgCreateMatrixDesc(cudaLibMgMatrixDesc_t* description, int64_t rows,
                                            int64_t columns, int64_t tile_rows,
                                            int64_t tile_columns, cudaDataType type,
                                            cudaLibMgGrid_t grid);
cusolverStatus_t cusolverMgDestroyMatrixDesc(cudaLibMgMatrixDesc_t description);

cusolverStatus_t cusolverMgPotrf_bufferSize(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                            void** a, int ia, int ja,
                                            cudaLibMgMatrixDesc_t a_description, cudaDataType type,
                                            int64_t* lwork);
cusolverStatus_t cusolverMgPotrf(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n, void** a,
                                 int ia, int ja, cudaLibMgMatrixDesc_t a_description,
                                 cudaDataType type, void** work, int64_t lwork, int* info);
cusolverStatus_t cusolverMgPotrs_bufferSize(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                            int nrhs, void** a, int ia, int ja,
                                            cudaLibMgMatrixDesc_t a_description, void** b, int ib,
                                            int jb, cudaLibMgMatrixDesc_t b_description,
                                            cudaDataType type, int64_t* lwork);
cusolverStatus_t cusolverMgPotrs(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                                 void** a, int ia, int ja, cudaLibMgMatrixDesc_t a_description,
                                 void** b, int ib, int jb, cudaLibMgMatrixDesc_t b_description,
                                 cudaDataType type, void** work, int64_t lwork, int* info);
cusolverStatus_t cusolverMgPotri_bufferSize(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n,
                                            void** a, int ia, int ja,
                                            cudaLibMgMatrixDesc_t a_description, cudaDataType type,
                                            int64_t* lwork);
cusolverStatus_t cusolverMgPotri(cusolverMgHandle_t handle, cublasFillMode_t uplo, int n, void** a,
                                 int ia, int ja, cudaLibMgMatrixDesc_t a_description,
                                 cudaDataType type, void** work, int64_t lwork, int* info);
