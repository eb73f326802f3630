#include "app/program.hpp"

int main(int count, char** words) {
  using gpubench::app::standard_program;
  return static_cast<int>(run(standard_program(words[0]), {words + 1, words + count}));
}
