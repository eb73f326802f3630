# The whole program in the test's own process, with CUDA in the simulator.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpubench_add_tests(app_tests SOURCES ${sources}
                   LIBRARIES gpubench_app gpubench_kernels_sim test_workspace)
