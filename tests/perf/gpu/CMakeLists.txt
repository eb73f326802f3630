set(benchmarks device.cpp life.cpp matmul.cpp sum.cpp transfer.cpp)

if(GPUBENCH_HAVE_CUDA)
  target_sources(gpubench-perf PRIVATE ${benchmarks} sizes.cpp)
  target_link_libraries(gpubench-perf PRIVATE CUDA::cudart_static)
else()
  target_sources(gpubench-perf PRIVATE absent.cpp)
endif()

# GPU time is too scarce to find a broken benchmark with, so each runs once in the simulator:
# build this, and run `ctest -C perf -R gpu_perf_sim`.
add_executable(gpu_perf_sim ${benchmarks} simulated.cpp)
target_compile_options(gpu_perf_sim PRIVATE -O0)
target_link_libraries(gpu_perf_sim PRIVATE gpubench_kernels_sim benchmark::benchmark_main)
add_test(NAME gpu_perf_sim COMMAND gpu_perf_sim CONFIGURATIONS perf)
set_tests_properties(gpu_perf_sim PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR|CUDA simulator:")
