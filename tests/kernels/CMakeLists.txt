# The tests in this folder are compiled once and linked twice: with the CUDA simulator and the tests
# in sim/, and with the real back ends and the tests in real/.

file(GLOB shared_sources CONFIGURE_DEPENDS *.cpp)
add_library(kernels_test_objects OBJECT ${shared_sources})
target_link_libraries(kernels_test_objects PRIVATE GTest::gmock)
target_compile_options(kernels_test_objects PRIVATE -O0)
set_source_files_properties(answers.cpp PROPERTIES COMPILE_OPTIONS -O2)

file(GLOB sim_sources CONFIGURE_DEPENDS sim/*.cpp)
gpubench_add_tests(kernels_sim_tests SOURCES ${sim_sources}
                   LIBRARIES kernels_test_objects gpubench_kernels_sim)
# See sim/device_faults_test.cpp.
target_link_options(kernels_sim_tests PRIVATE LINKER:--wrap=_Z13cudaSetDevicei)

file(GLOB real_sources CONFIGURE_DEPENDS real/*.cpp)
gpubench_add_tests(gpubench-gpu-tests SOURCES ${real_sources}
                   LIBRARIES kernels_test_objects gpubench_kernels)

add_test(NAME oclgrind COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind.sh
                               $<TARGET_FILE:gpubench-gpu-tests>)
set_tests_properties(oclgrind PROPERTIES SKIP_RETURN_CODE 77)
