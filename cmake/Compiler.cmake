# Flags that every target shares.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  # Relative paths let every checkout and preset share one cache. CCACHE_DEPEND spares a miss a
  # second run of the preprocessor.
  set(launcher env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
               CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${launcher})
endif()

set(cxx_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
              -Wnon-virtual-dtor -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 raises both inside its own headers (std::string, AVX-512 intrinsics).
  list(APPEND cxx_flags -Wno-restrict -Wno-maybe-uninitialized)
endif()
if(GPUBENCH_WERROR)
  list(APPEND cxx_flags -Werror)
endif()
if(GPUBENCH_NATIVE)
  list(APPEND cxx_flags -march=native)
endif()
if(GPUBENCH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  list(APPEND cxx_flags ${sanitizers} -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")

# For code that is never timed: heavy optimisation there only lengthens the build. Less than
# -O1 would slow other code too, since the linker keeps any one copy of each template.
function(gpubench_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  if(GPUBENCH_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The same checks as calls, which halves the time to compile.
    target_compile_options(${target} PRIVATE -O0 --param=asan-instrumentation-with-call-threshold=0)
  endif()
endfunction()

# Most small files spend half of their compile time in these. ccache cannot keep Clang's form of them.
function(gpubench_precompile target)
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS OR (CCACHE_PROGRAM AND CMAKE_CXX_COMPILER_ID MATCHES Clang))
    return()
  endif()
  target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map>
                            <memory> <mutex> <optional> <set> <span> <variant> <vector> ${ARGN})
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endfunction()
