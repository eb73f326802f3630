# What people's own workloads use. It depends on nothing else in the project.

# <gpubench/workload.hpp> is the parts of cpp/ in one file, so that it can be copied anywhere.
set(text "#pragma once\n")
foreach(part preface basics layout members values reply errors parameters resident rule
             validation device variant timing workload)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cpp/${part}.hpp)
  file(READ cpp/${part}.hpp part_text)
  string(REGEX REPLACE "#pragma once\n|#include \"[a-z]+\\.hpp\"\n" "" part_text "${part_text}")
  string(APPEND text "${part_text}")
endforeach()
set(header ${PROJECT_BINARY_DIR}/include/gpubench/workload.hpp)
file(CONFIGURE OUTPUT ${header} CONTENT "@text@" @ONLY)

add_library(gpubench_workload INTERFACE)
add_library(gpubench::workload ALIAS gpubench_workload)
set_target_properties(gpubench_workload PROPERTIES EXPORT_NAME workload)
target_compile_features(gpubench_workload INTERFACE cxx_std_17)
target_include_directories(gpubench_workload INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gpubench COMPONENT runtime)
install(TARGETS gpubench_workload EXPORT gpubench-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
