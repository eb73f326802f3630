#include "app/mpi/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "app/modes/modes.hpp"
#include "app/modes/sweep.hpp"
#include "app/mpi/launch_checks.hpp"
#include "app/mpi/node_suite.hpp"
#include "app/mpi/rank_worker.hpp"
#include "app/plan/planner.hpp"
#include "app/program.hpp"
#include "reporting/store/merge.hpp"
#include "reporting/store/results_folder.hpp"
#include "reporting/text/words.hpp"

namespace gpubench::app::mpi {
namespace {

namespace fs = std::filesystem;

/// Rank 0's message that every node has reported, and the next case may start.
using GoAhead = Message<bool>;

fs::path copies_in(const fs::path& folder) { return folder / "nodes"; }

/// Marks a folder as the fleet's own: `nodes` may hold others, of the user's.
constexpr std::string_view copy_prefix = "fleet-rank";

/// Moves the nodes' copies into the folder's own records.
void merge_copies(const fs::path& folder, Console& console) {
  std::error_code ignored;
  std::vector<fs::path> inputs;
  for (const fs::path& copy : fs::directory_iterator(copies_in(folder), ignored)) {
    if (copy.filename().string().starts_with(copy_prefix) && reporting::has_results(copy)) {
      inputs.push_back(copy);
    }
  }
  if (inputs.empty()) {
    return;
  }
  std::ranges::sort(inputs);
  console.notes(reporting::merge(inputs, folder));
  for (const fs::path& input : inputs) {
    for (const char* name : node_records) {
      fs::remove(input / name, ignored);
    }
    fs::remove(input, ignored);
  }
  fs::remove(copies_in(folder), ignored);
}

class Fleet {
 public:
  Fleet(const Invocation& invocation, const World& world)
      : invocation_(&invocation), world_(&world), folder_(invocation.destination.folder) {
    const std::vector<int> leaders = world.node_leaders();
    running_.assign(leaders.begin() + 1, leaders.end());
  }

  Status run() {
    make_room();
    Interrupts& interrupts = *invocation_->program.interrupts;
    interrupts.set_last_action([this] {
      static_cast<void>(
          with_errors_reported(invocation_->console(), [this] { return summarise(); }));
    });
    for (const int rank : running_) {
      Order{{Step::fleet}, invocation_->options.arguments}.send_to(rank);
    }
    run_node_suite(*invocation_, world_->node_of(0), [this](const NodeReport& own) {
      take(0, own);
      receive_reports();
    });
    while (!running_.empty()) {
      receive_reports();
    }
    const auto whole = interrupts.defer();
    interrupts.set_last_action(nullptr);
    return std::max(status_, summarise());
  }

 private:
  void make_room() {
    const Plan plan = make_plan(sweep_request(*invocation_), invocation_->hardware);
    merge_copies(folder_, invocation_->console());
    held_folder_.emplace(folder_);
    if (!invocation_->destination.append) {
      invocation_->console().notes(held_folder_->make_room_for(plan.dataset()));
    }
    invocation_->console().notes(plan.notes);
    const std::size_t nodes = running_.size() + 1;
    invocation_->console().print_aside(
        fmt::format("Measuring on {}\n", reporting::counted(nodes, "node")));
  }

  void receive_reports() {
    std::erase_if(running_, [this](int rank) {
      const NodeReport report = NodeReport::receive_from(rank);
      take(rank, report);
      return report.finished;
    });
    for (const int rank : running_) {
      GoAhead{true}.send_to(rank);
    }
  }

  void take(int rank, const NodeReport& report) {
    const auto whole = invocation_->program.interrupts->defer();
    status_ = std::max(status_, report.status);
    for (const RunEvent& event : report.events) {
      const std::string line = world_->describe(rank) + ": " + event.text;
      if (event.kind == RunEvent::Kind::fault) {
        invocation_->console().error(line);
      } else if (!said_by_rank_zero_.contains(event.text)) {
        // A node whose GPU is gone has no slow case to show for it.
        invocation_->console().note(line);
      }
      if (rank == 0) {
        said_by_rank_zero_.insert(event.text);
      }
    }
    try {
      for (const FileChange& change : report.changes) {
        const fs::path file =
            copies_in(folder_) / fmt::format("{}{}-{}", copy_prefix, rank, change.path);
        std::string& contents = copies_[file];
        contents.resize(change.unchanged_bytes);
        contents += change.rest;
        reporting::create_folder(file.parent_path());
        reporting::write_atomically(file, contents);
      }
    } catch (const std::exception& error) {
      world_->abort(error.what(), Status::refused);
    }
  }

  Status summarise() {
    held_folder_.reset();
    merge_copies(folder_, invocation_->console());
    return recalculate(invocation_->program, invocation_->options);
  }

  const Invocation* invocation_;
  const World* world_;
  fs::path folder_;
  std::optional<reporting::ResultsFolder> held_folder_;
  std::set<std::string> said_by_rank_zero_;
  std::vector<int> running_;
  std::map<fs::path, std::string> copies_;
  Status status_ = Status::done;
};

}  // namespace

Status lead_fleet(const Invocation& invocation, const World& world) {
  if (invocation.resumed || invocation.destination.machine) {
    throw UsageError(
        "--fleet names each machine itself, and cannot be resumed; --append adds to its results");
  }
  invocation.console().notes(notes_on_fleet_launch(world));
  if (invocation.dry_run) {
    invocation.console().note(
        fmt::format("this is the plan of the first of {} nodes", world.node_leaders().size()));
    return sweep(invocation);
  }
  return Fleet(invocation, world).run();
}

void serve_in_fleet(const Invocation& invocation, const World& world) {
  run_node_suite(invocation, world.node_of(world.rank()), [](const NodeReport& report) {
    report.send_to(0);
    if (!report.finished) {
      static_cast<void>(GoAhead::receive_from(0));
    }
  });
}

}  // namespace gpubench::app::mpi
