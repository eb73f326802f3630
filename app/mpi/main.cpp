#include "app/mpi/launch.hpp"

int main(int count, char** words) {
  using namespace gpubench::app;
  const Program program = standard_program(words[0]);
  const mpi::World world;
  return static_cast<int>(mpi::run(program, world, {words + 1, words + count}));
}
