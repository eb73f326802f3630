# The real program, in processes of its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpubench_add_tests(cli_tests SOURCES ${sources} LIBRARIES test_workspace)
target_compile_definitions(cli_tests PRIVATE GPUBENCH_PROGRAMS="$<TARGET_FILE_DIR:gpubench>")
add_dependencies(cli_tests gpubench)
