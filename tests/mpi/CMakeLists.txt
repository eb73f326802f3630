if(NOT TARGET gpubench-mpi)
  return()
endif()

add_executable(gpubench-mpi-scripted scripted_main.cpp)
target_link_libraries(gpubench-mpi-scripted PRIVATE gpubench_mpi gpubench_app gpubench_kernels_sim)

# These start processes, as the tests in cli/ do, and join their program.
target_sources(cli_tests PRIVATE ranks_test.cpp)
add_dependencies(cli_tests gpubench-mpi gpubench-mpi-scripted)
