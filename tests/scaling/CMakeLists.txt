file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpubench_add_tests(scaling_tests SOURCES ${sources} LIBRARIES gpubench_scaling)
