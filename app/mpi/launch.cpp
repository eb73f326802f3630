#include "app/mpi/launch.hpp"

#include <filesystem>
#include <iostream>
#include <thread>

#include "app/cli/flags.hpp"
#include "app/cli/parse.hpp"
#include "app/mpi/fleet.hpp"
#include "app/mpi/launch_checks.hpp"
#include "app/mpi/split_sweep.hpp"

namespace gpubench::app::mpi {
namespace {

void serve(const Program& program, const World& world) {
  const std::vector<FlagGroup> flags = flag_table(program.workloads);
  const auto invocation_of = [&](const Order& order) {
    return Invocation{
        program, resolve_options(read_command_line(order.texts, flags), program.workloads),
        order.header.step == Step::fleet ? program.probe_hardware() : probe_rank_hardware()};
  };
  std::optional<RankWorker> worker;
  for (Order order = Order::receive_from(0); order.header.step != Step::leave;
       order = Order::receive_from(0)) {
    if (order.header.step == Step::fleet) {
      serve_in_fleet(invocation_of(order), world);
      continue;
    }
    if (order.header.step == Step::survey) {
      worker.emplace(invocation_of(order), world);
    }
    worker->carry_out(order).send_to(0);
  }
}

/// Only --resume needs this program again. All else is for the gpubench beside it.
Launcher launcher_of(const Program& program, const World& world) {
  const std::filesystem::path self = program.console->launcher().program.front();
  return {{self.parent_path() / "gpubench"}, {"mpirun", "-n", std::to_string(world.size()), self}};
}

}  // namespace

Status run(const Program& program, const World& world, const std::vector<std::string>& arguments) {
  if (world.rank() != 0) {
    // The launcher kills every rank once one has gone, and rank 0 has a summary to write.
    program.interrupts->set_last_action(
        [] { std::this_thread::sleep_for(std::chrono::seconds(5)); });
    try {
      serve(program, world);
    } catch (const std::exception& error) {
      world.abort(error.what());
    }
    return Status::done;
  }
  // Launchers give rank 0 a terminal even when their own output goes to a file.
  static Console plain({&std::cout}, {&std::cerr}, launcher_of(program, world));
  Program leader = program;
  leader.console = &plain;
  leader.probe_hardware = probe_rank_hardware;
  leader.load_workloads = [](auto&&...) -> std::vector<Workload> {
    throw UsageError("--workload has no effect on a problem that is split over ranks");
  };
  leader.measure = [&](const Invocation& invocation) {
    return invocation.options.study.fleet
               ? lead_fleet({leader, invocation.options, program.probe_hardware(),
                             invocation.resumed, invocation.destination, invocation.dry_run},
                            world)
               : sweep_over_ranks(invocation, world);
  };
  const Status status = with_errors_reported(plain, [&] {
    require_matching_launcher(world);
    return app::run(leader, arguments);
  });
  for (int rank = 1; rank < world.size(); ++rank) {
    Order{{Step::leave}}.send_to(rank);
  }
  return status;
}

}  // namespace gpubench::app::mpi
