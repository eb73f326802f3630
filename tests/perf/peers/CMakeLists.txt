find_package(LAPACK QUIET)
if(GPUBENCH_BLAS AND LAPACK_FOUND)
  target_sources(gpubench-perf PRIVATE lapack.cpp)
endif()

# Linked into gpubench-perf, Eigen's inline functions would be shared between the native and the
# portable build. It is slow to compile, so it is built on request, and skipped when absent.
find_package(Eigen3 REQUIRED NO_MODULE)
add_executable(gpubench-perf-eigen EXCLUDE_FROM_ALL eigen_native.cpp)
target_compile_options(gpubench-perf-eigen PRIVATE -march=native)
target_link_libraries(gpubench-perf-eigen PRIVATE gpubench_cpu Eigen3::Eigen OpenMP::OpenMP_CXX)

add_executable(gpubench-perf-workload known_times.cpp)
target_link_libraries(gpubench-perf-workload PRIVATE gpubench::workload)
target_compile_options(gpubench-perf-workload PRIVATE -O3)
add_dependencies(gpubench-perf gpubench-perf-workload)
