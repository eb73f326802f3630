#include "app/workloads/life/problem.hpp"

#include <limits>

#include "app/workloads/random.hpp"
#include "cpu/host/team.hpp"
#include "cpu/life/life.hpp"

namespace gpubench::app {

const Parameter& life_steps_parameter() {
  static const Parameter steps = whole_number_parameter(
      "--gol-steps", "steps", "Generations of Life", 100, 1, std::numeric_limits<int>::max());
  return steps;
}

Check compare_cells(std::span<const std::uint8_t> actual, std::span<const std::uint8_t> expected) {
  std::size_t wrong = 0;
  std::size_t live = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    wrong += actual[i] != expected[i] ? 1 : 0;
    live += actual[i] == 1 ? 1 : 0;
  }
  return {wrong == 0, static_cast<double>(wrong), static_cast<double>(live)};
}

LifeProblem::LifeProblem(std::size_t side, const Settings& settings)
    : side_(side),
      steps_(static_cast<int>(life_steps_parameter().number_in(settings))),
      reference_(side * side) {
  const host::Team team(preparation_threads());
  const RandomSequence random(seed_parameter().number_in(settings));
  grid_ = generate(side * side, [=](std::size_t i) { return random.coin(i); });
  cpu::life_reference(grid(), reference_.span(), side, steps_, preparation_threads());
}

}  // namespace gpubench::app
