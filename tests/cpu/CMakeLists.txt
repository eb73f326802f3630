find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Each workload's tests have a Variant and a Matrix of their own.
gpubench_add_tests(cpu_tests SOURCES ${sources} ALONE . LIBRARIES gpubench_cpu OpenMP::OpenMP_CXX)
