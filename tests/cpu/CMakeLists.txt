find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
gpubench_add_tests(cpu_tests SOURCES ${sources} LIBRARIES gpubench_cpu OpenMP::OpenMP_CXX)
