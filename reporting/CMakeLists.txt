find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gpubench_reporting STATIC ${sources})
target_include_directories(gpubench_reporting SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR}
                           ${XXHASH_INCLUDE_DIR})
target_link_libraries(gpubench_reporting PUBLIC gpubench_scaling ${GPUBENCH_FMT}
                      PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CSV_LIBRARY}
                              ${UTF8PROC_LIBRARY})
target_compile_definitions(gpubench_reporting PRIVATE GPUBENCH_VERSION="${PROJECT_VERSION}")
gpubench_optimise_lightly(gpubench_reporting)
gpubench_precompile(gpubench_reporting <fmt/format.h>)
# These see every field of a raw file, which may have millions.
file(GLOB row_sources store/csv/*.cpp store/records/codec.cpp store/records/raw_file.cpp store/hash.cpp
     tables/table.cpp text/text.cpp)
set_source_files_properties(${row_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>
                            SKIP_PRECOMPILE_HEADERS ON)
# The reader's inner loops lose their inlining in a large file.
gpubench_compile_together(gpubench_reporting ALONE "/csv/(reader|row_stream|splitter|values)[.]"
                          GROUPS "^reporting/(document|writers|export)/" "^reporting/content/" "^reporting/import/" .)

include(${CMAKE_CURRENT_SOURCE_DIR}/writers/assets.cmake)
