# Enables CUDA where nvcc is found, and sets GPUBENCH_HAVE_CUDA.

set(GPUBENCH_HAVE_CUDA OFF)
if(NOT GPUBENCH_CUDA)
  return()
endif()

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(NOTICE "No nvcc, so no CUDA variants. To get them, install the CUDA Toolkit (12.0 or\n"
                 "later, developer.nvidia.com/cuda-downloads), put nvcc on PATH and delete build/.")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
  if(no_gpu)
    # A login node: the oldest architecture's PTX runs anywhere, and 80 and 90 are the usual cards.
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(SORT known COMPARE NATURAL)
    list(GET known 0 oldest)
    set(architectures ${oldest} 80-real 90-real)
  else()
    set(architectures native)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

# CMake 3.25.1 does not know nvcc's C++20 flag.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  list(APPEND CMAKE_CUDA_COMPILE_FEATURES cuda_std_20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

set(cuda_flags -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers --expt-relaxed-constexpr)
if(GPUBENCH_WERROR)
  list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
set(GPUBENCH_HAVE_CUDA ON)
