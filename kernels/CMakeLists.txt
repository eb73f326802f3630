find_package(Threads REQUIRED)
if(GPUBENCH_OPENCL)
  find_package(OpenCL)
  find_path(OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
endif()

# Sources are found by folder. A runtime's are in folders with its name, and CUDA's in .cu files too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu *.cl *.hpp)
list(FILTER sources EXCLUDE REGEX "^(absent|pool)/")
# Moves the files that match from `sources` to `variable`.
function(gpubench_take_sources variable pattern)
  set(files ${sources})
  list(FILTER files INCLUDE REGEX "${pattern}")
  set(${variable} ${files} PARENT_SCOPE)
  list(REMOVE_ITEM sources ${files})
  set(sources ${sources} PARENT_SCOPE)
endfunction()
# The simulator has its own way to load a library.
gpubench_take_sources(cuda_sources "(^|/)cuda/.*cpp$|[.]cu$|^shared_library.cpp$")
gpubench_take_sources(opencl_sources "(^|/)opencl/.*cpp$")
gpubench_take_sources(opencl_programs "[.]cl$")
gpubench_take_sources(common_sources "[.]cpp$")

# All that is not CUDA, as objects that the simulator's library shares. It compiles the rest itself.
add_library(gpubench_kernels_common OBJECT ${common_sources})
target_link_libraries(gpubench_kernels_common PUBLIC gpubench_cpu Threads::Threads ${CMAKE_DL_LIBS})
list(TRANSFORM cuda_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_target_properties(gpubench_kernels_common PROPERTIES GPUBENCH_CUDA_SOURCES "${cuda_sources}")

# sum/textbook.cl becomes embedded::sum_textbook_cl().
foreach(program ${opencl_programs})
  string(MAKE_C_IDENTIFIER ${program} name)
  gpubench_embed(gpubench_kernels_common ${name} ${program})
endforeach()

# A back end that is left out is replaced by its stubs in absent/.
function(gpubench_write_stubs runtime)
  # A workload's header is named after its folder.
  foreach(header ${sources})
    cmake_path(GET header STEM name)
    if(header STREQUAL "${name}/${name}.hpp")
      string(APPEND workload_includes "#include \"kernels/${header}\"\n")
    endif()
  endforeach()
  string(TOUPPER ${runtime} RUNTIME)
  set(stubs ${CMAKE_CURRENT_BINARY_DIR}/${runtime}_stubs.cpp)
  configure_file(absent/stubs.cpp.in ${stubs} @ONLY)
  set(stubs ${stubs} PARENT_SCOPE)
endfunction()

if(GPUBENCH_OPENCL AND OpenCL_FOUND AND OPENCL_HPP_DIR)
  target_include_directories(gpubench_kernels_common SYSTEM PRIVATE ${OPENCL_HPP_DIR})
  target_link_libraries(gpubench_kernels_common PUBLIC OpenCL::OpenCL)
  target_compile_definitions(gpubench_kernels_common PRIVATE GPUBENCH_HAVE_OPENCL)
else()
  gpubench_write_stubs(OpenCL)
  set(opencl_sources absent/opencl.cpp ${stubs})
endif()
target_sources(gpubench_kernels_common PRIVATE ${opencl_sources})
gpubench_compile_together(gpubench_kernels_common GROUPS .)

if(GPUBENCH_HAVE_CUDA)
  set(cuda_libraries CUDA::cudart_static)
else()
  gpubench_write_stubs(CUDA)
  set(cuda_sources absent/cuda.cpp absent/cuda_telemetry.cpp shared_library.cpp ${stubs})
endif()
add_library(gpubench_kernels STATIC ${cuda_sources})
target_link_libraries(gpubench_kernels PUBLIC gpubench_kernels_common PRIVATE ${cuda_libraries})
gpubench_compile_together(gpubench_kernels GROUPS .)

add_subdirectory(pool)
