# A CUDA runtime that runs kernels on the CPU, and the product's CUDA code built against it.

find_package(Boost REQUIRED COMPONENTS context)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(cuda_sim STATIC ${runtime_sources})
target_include_directories(cuda_sim SYSTEM BEFORE PUBLIC include)
# Device code has `#pragma unroll`, and reads arrays through vector types.
target_compile_options(cuda_sim PUBLIC -Wno-unknown-pragmas -fno-strict-aliasing PRIVATE -O2)
target_link_libraries(cuda_sim PRIVATE Boost::context ${CMAKE_DL_LIBS})
gpubench_compile_together(cuda_sim)

# gpubench_kernels_sim takes the place of gpubench_kernels in a test program.
get_target_property(cuda_sources gpubench_kernels_common GPUBENCH_CUDA_SOURCES)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)
add_library(gpubench_kernels_sim STATIC ${cuda_sources})
target_compile_options(gpubench_kernels_sim PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_definitions(gpubench_kernels_sim PRIVATE dlopen=cuda_sim_dlopen dlsym=cuda_sim_dlsym)
target_link_libraries(gpubench_kernels_sim PUBLIC cuda_sim gpubench_kernels_common)
gpubench_compile_together(gpubench_kernels_sim GROUPS "[.]cu$" .)

gpubench_add_tests(cuda_sim_tests SOURCES host_faults_test.cpp kernel_faults_test.cpp
                   LIBRARIES gpubench_kernels_sim)
target_compile_definitions(cuda_sim_tests PRIVATE GPUBENCH_SANITIZED=$<BOOL:${GPUBENCH_SANITIZE}>)
