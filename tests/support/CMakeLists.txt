add_library(test_workspace STATIC workspace.cpp)
target_link_libraries(test_workspace PUBLIC GTest::gmock)
target_compile_definitions(test_workspace PRIVATE GPUBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_workspace PRIVATE -O1)
