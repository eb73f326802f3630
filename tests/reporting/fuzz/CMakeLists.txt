# The raw reader's libFuzzer target: a project of its own, since it needs Clang. From the root:
#   CXX=clang++ cmake -S tests/reporting/fuzz -B build/fuzz && cmake --build build/fuzz
#   mkdir build/corpus
#   build/fuzz/fuzz_raw_reader -max_total_time=600 build/corpus tests/reporting/fixtures/v1
cmake_minimum_required(VERSION 3.22)
project(gpubench_fuzz CXX)

find_package(fmt REQUIRED)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
file(GLOB sources ${root}scaling/*.cpp ${root}reporting/store/csv/*.cpp ${root}reporting/tables/*.cpp
     ${root}reporting/text/*.cpp)
foreach(name store/file_error store/files store/layout store/records/codec
             store/records/infer_facts store/records/known_names store/records/known_tasks
             store/records/name_words store/records/raw_file store/records/stated_sides)
  list(APPEND sources ${root}reporting/${name}.cpp)
endforeach()

add_executable(fuzz_raw_reader raw_reader.cpp ${sources})
set_target_properties(fuzz_raw_reader PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(fuzz_raw_reader PRIVATE ${root})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_raw_reader PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1> -gline-tables-only
                       -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(fuzz_raw_reader PRIVATE ${sanitizers})
target_link_libraries(fuzz_raw_reader PRIVATE fmt::fmt csv utf8proc)
