find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
set(speed_flags ${cxx_flags})
list(FILTER speed_flags EXCLUDE REGEX "^-W")
string(JOIN " " speed_flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${speed_flags})
set(build_facts ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
add_custom_target(gpubench_build_facts BYPRODUCTS ${build_facts} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${build_facts} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
          -DVERSION=${PROJECT_VERSION} -DBUILD_TYPE=${CMAKE_BUILD_TYPE} "-DFLAGS=${speed_flags}"
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildFacts.cmake
  COMMENT "Noting the commit")

# The library links no device back end: gpubench takes the real one, and tests the simulator.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/app/(main\\.cpp|mpi/.*)$")
add_library(gpubench_app STATIC ${sources} ${build_facts})
target_link_libraries(gpubench_app PUBLIC gpubench_cpu gpubench_reporting ${GPUBENCH_FMT}
                      OpenMP::OpenMP_CXX
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
                              gpubench::pool)
gpubench_embed_own_workloads(gpubench_app)
gpubench_optimise_lightly(gpubench_app)
gpubench_precompile(gpubench_app <fmt/format.h>)
file(GLOB_RECURSE timed_sources CONFIGURE_DEPENDS workloads/*.cpp measure/sampler.cpp
     modes/batch/waves.cpp)
list(FILTER timed_sources EXCLUDE REGEX /workloads/external/)
set_source_files_properties(${timed_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>
                            SKIP_PRECOMPILE_HEADERS ON)
gpubench_compile_together(gpubench_app GROUPS "^app/cli/" "^app/(modes/|program)"
                          "^app/(measure|model|plan|process|record|workloads/external)/")

add_executable(gpubench main.cpp)
target_link_libraries(gpubench PRIVATE gpubench_app gpubench_kernels)

add_subdirectory(mpi)
add_subdirectory(workloads/sdk)
