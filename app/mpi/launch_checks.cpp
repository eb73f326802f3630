#include "app/mpi/launch_checks.hpp"

#include <fmt/format.h>

#include "reporting/text/words.hpp"

namespace gpubench::app::mpi {

void require_matching_launcher(const World& world) {
  if (const auto& launch = world.launch_size(); launch && launch->processes > world.size()) {
    throw UsageError(fmt::format(
        "the launcher started {} processes ({}), but MPI joined only {}; use the mpirun of the MPI "
        "that gpubench-mpi was built with, or srun --mpi=pmix",
        launch->processes, launch->variable, world.size()));
  }
}

std::vector<std::string> notes_on_split_launch(const World& world) {
  for (int rank = 0; rank < world.size(); ++rank) {
    const int ranks = world.ranks_on_cpus_of(rank, world.size());
    if (const int cores = world.place_of(rank).usable_cores; ranks > cores) {
      return {fmt::format(
          "{} is oversubscribed: {} ranks share {}, so the larger rank counts time that "
          "sharing; start at most one rank for each core",
          world.node_of(rank), ranks, reporting::counted(cores, "core"))};
    }
  }
  return {};
}

std::vector<std::string> notes_on_fleet_launch(const World& world) {
  std::vector<std::string> notes;
  const std::vector<int> leaders = world.node_leaders();
  std::vector<int> bound = leaders;
  std::erase_if(bound, [&](int rank) {
    return world.place_of(rank).usable_cores == world.place_of(rank).node_cores;
  });
  if (!bound.empty()) {
    const RankPlace& first = world.place_of(bound.front());
    notes.push_back(fmt::format(
        "{} is bound to {} of its node's {} cores, and measures only those{}; launch with "
        "mpirun --map-by ppr:1:node --bind-to none, or give srun the node's CPUs with "
        "--cpus-per-task",
        world.describe(bound.front()), first.usable_cores, first.node_cores,
        bound.size() > 1 ? fmt::format(" (ranks are bound on {} nodes)", bound.size()) : ""));
  }
  if (const auto nodes = static_cast<int>(leaders.size()); world.size() > nodes) {
    notes.push_back(fmt::format(
        "the fleet is oversubscribed, with {} ranks on {}: only the lowest rank of a node "
        "measures; launch one rank for each node",
        world.size(), reporting::counted(nodes, "node")));
  }
  return notes;
}

}  // namespace gpubench::app::mpi
