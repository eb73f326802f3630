cmake_minimum_required(VERSION 3.22)
project(gpubench VERSION 2.0.0 LANGUAGES C CXX
        DESCRIPTION "Measures when a GPU is worth it")

option(GPUBENCH_CUDA "Build the CUDA variants when nvcc is found" ON)
option(GPUBENCH_OPENCL "Build the OpenCL variants when its headers are found" ON)
option(GPUBENCH_MPI "Build gpubench-mpi when MPI is found" ON)
option(GPUBENCH_TESTS "Build the tests" ON)
option(GPUBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(GPUBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GPUBENCH_UNITY "Compile many files as one, for a faster build from scratch" ON)
option(GPUBENCH_NATIVE "Compile for this machine's CPU alone" OFF)
set(GPUBENCH_FMT fmt::fmt CACHE STRING "fmt's target; fmt::fmt-header-only links no library")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(Compiler)
include(Cuda)
include(Embed)
include(OwnWorkloads)
include(Unity)

# An archive carries its libraries here. RPATH, unlike RUNPATH, also serves theirs in turn.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/gpubench)
add_link_options(LINKER:--disable-new-dtags)
# CMake otherwise pads the build tree's RPATH with empty entries, which mean the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
include(Blas)

add_subdirectory(cpu)
add_subdirectory(kernels)
add_subdirectory(scaling)
add_subdirectory(reporting)
add_subdirectory(app)

if(GPUBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(Install)
