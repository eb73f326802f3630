# A project of its own, which uses an installed gpubench:
#   cmake -S examples/pool -B build/example -DCMAKE_PREFIX_PATH=<where it is installed>
cmake_minimum_required(VERSION 3.16)
project(pool_example LANGUAGES CXX)

find_package(gpubench 1 REQUIRED)
add_executable(pool_example main.cpp)
target_link_libraries(pool_example PRIVATE gpubench::pool)
