option(GPUBENCH_BLAS "Build the Blas variants when BLAS and LAPACK are found" ON)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
if(GPUBENCH_BLAS)
  # -DBLA_VENDOR=Intel10_64lp or FLAME picks MKL or BLIS.
  set(BLA_SIZEOF_INTEGER 4)
  find_package(LAPACK)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(LAPACK_FOUND)
  list(FILTER sources EXCLUDE REGEX "/library/absent\\.cpp$")
  set(blas LAPACK::LAPACK BLAS::BLAS ${CMAKE_DL_LIBS})
else()
  list(FILTER sources EXCLUDE REGEX "/library/(routines|vendor)\\.cpp$")
endif()

add_library(gpubench_cpu STATIC ${sources})
target_link_libraries(gpubench_cpu PRIVATE OpenMP::OpenMP_CXX Eigen3::Eigen PkgConfig::hwloc ${blas})
