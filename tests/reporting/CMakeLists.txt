file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpubench_add_tests(reporting_tests SOURCES ${sources} LIBRARIES gpubench_reporting test_workspace)
target_compile_definitions(reporting_tests PRIVATE GPUBENCH_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
