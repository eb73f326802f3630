#include "app/program.hpp"

int main(int count, char** words) {
  using gpubench::app::Program;
  return static_cast<int>(run(Program::standard(), {words + 1, words + count}));
}
