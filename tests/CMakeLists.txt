find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# gpubench_add_tests(<name> SOURCES <files> LIBRARIES <targets> [ENVIRONMENT <NAME=value>])
# builds one GoogleTest program; CTest lists its tests as <name>.<Suite>.<Test>.
function(gpubench_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ENVIRONMENT" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(arg_ENVIRONMENT)
    set(properties PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}")
  endif()
  gtest_discover_tests(${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
                       NO_PRETTY_VALUES ${properties})
endfunction()

foreach(folder support cpu cuda_sim kernels pool scaling reporting app cli mpi perf)
  add_subdirectory(${folder})
endforeach()
