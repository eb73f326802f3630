# The pool depends on nothing else in the project, and on no toolkit: discovery/ loads the drivers
# at run time. A program that only registers devices by hand links none of discovery/.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp discovery/*.cpp)
add_library(gpubench_pool STATIC ${sources})
add_library(gpubench::pool ALIAS gpubench_pool)
set_target_properties(gpubench_pool PROPERTIES EXPORT_NAME pool POSITION_INDEPENDENT_CODE ON)
target_compile_features(gpubench_pool PUBLIC cxx_std_20)
target_link_libraries(gpubench_pool PUBLIC Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
gpubench_compile_together(gpubench_pool)

# The headers in this folder are the public ones. They name each other without a path, so that they
# work both here and where they are installed.
file(GLOB headers CONFIGURE_DEPENDS *.hpp)
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gpubench/pool COMPONENT pool)
install(TARGETS gpubench_pool EXPORT gpubench-targets ARCHIVE COMPONENT pool
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gpubench)
# The headers of version 1 are all still here, so find_package(gpubench 1) finds this one.
write_basic_package_version_file(gpubench-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT gpubench-targets NAMESPACE gpubench:: DESTINATION ${package_folder} COMPONENT pool)
install(FILES gpubench-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/gpubench-config-version.cmake
        DESTINATION ${package_folder} COMPONENT pool)
