// gpubench-mpi on the CUDA simulator, with what the environment scripts for this rank:
//   TEST_NODE    the node's name
//   TEST_TICK    the clock advances by so many milliseconds at each reading
//   TEST_FAULT   "wrong", "error" or "death", from size 64 up
//   TEST_THREADS  it prints the threads that make its input

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "app/model/rank_part.hpp"
#include "app/mpi/launch.hpp"

namespace {

using namespace gpubench::app;

std::optional<std::string> variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

class FaultyPart : public RankPart {
 public:
  FaultyPart(std::unique_ptr<RankPart> part, RankGroup& group, std::string fault)
      : part_(std::move(part)), group_(&group), fault_(std::move(fault)) {}

  void prepare() override { part_->prepare(); }
  void poison() override { part_->poison(); }
  void run() override {
    if (fault_ == "death") {
      std::raise(SIGKILL);
    } else if (fault_ == "error") {
      group_->attempt([] { throw std::runtime_error("it broke"); });
    }
    part_->run();
    if (fault_ == "wrong") {
      part_->poison();
    }
  }
  [[nodiscard]] Check check() const override { return part_->check(); }

 private:
  std::unique_ptr<RankPart> part_;
  RankGroup* group_;
  std::string fault_;
};

void script(Split& split, const std::string& fault) {
  split.open = [fault, open = split.open](RankGroup& group, const RankAssignment& assignment) {
    if (variable("TEST_THREADS")) {
      std::printf("%d ranks prepare on %d threads\n", group.size(), preparation_threads());
    }
    return std::make_unique<FaultyPart>(open(group, assignment), group,
                                        assignment.size >= 64 ? fault : "");
  };
}

}  // namespace

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): a crash fails the test.
  Program program = standard_program(words[0]);
  const std::string fault = variable("TEST_FAULT").value_or("");
  if (const auto tick = variable("TEST_TICK")) {
    program.clock = [step = std::stod(*tick), now = std::make_shared<double>()] {
      return *now += step;
    };
  }
  for (Workload& workload : program.workloads) {
    if (workload.split) {
      script(*workload.split, fault);
    }
    workload.make_problem = [fault, make = workload.make_problem](std::size_t size,
                                                                  const Settings& settings) {
      if (size >= 64 && fault == "death") {
        std::raise(SIGKILL);
      }
      return size >= 64 && fault == "error" ? throw std::runtime_error("it broke")
                                            : make(size, settings);
    };
  }
  // Every longer message goes in pieces, as one past 2^31 bytes must.
  const mpi::World world(variable("TEST_NODE"), 1000);
  return static_cast<int>(mpi::run(program, world, {words + 1, words + count}));
}
