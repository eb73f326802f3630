find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gpubench_cpu STATIC ${sources})
target_link_libraries(gpubench_cpu PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen PkgConfig::hwloc)
