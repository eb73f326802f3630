#include "app/mpi/split_sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/model/case.hpp"
#include "app/modes/sweep.hpp"
#include "app/mpi/launch_checks.hpp"

namespace gpubench::app::mpi {
namespace {

/// Sends rank 0's orders to the first so many ranks, itself included.
struct Coordinator {
  const World* world;
  RankWorker* own_worker;

  /// A reply from each. Throws the first failure, or else the first reason to skip, with its rank.
  std::vector<Reply> send_order(const Order& order) const {
    const int ranks = order.header.ranks;
    for (int rank = 1; rank < ranks; ++rank) {
      order.send_to(rank);
    }
    std::vector<Reply> replies{own_worker->carry_out(order)};
    for (int rank = 1; rank < ranks; ++rank) {
      replies.push_back(Reply::receive_from(rank));
    }
    const auto worst = std::ranges::max_element(
        replies, {}, [](const Reply& reply) { return reply.header.status; });
    if (worst->header.status == ReplyStatus::done) {
      return replies;
    }
    const std::string cause =
        world->describe(static_cast<int>(worst - replies.begin())) + ": " + worst->texts.front();
    if (worst->header.status == ReplyStatus::unavailable) {
      throw gpu::Unavailable(cause);
    }
    throw std::runtime_error(cause);
  }
};

/// Rank 0 holds no more of a problem than any other rank does.
struct SplitProblem : Problem {
  SplitProblem(std::size_t whole_size, const Settings& /*settings*/) : size(whole_size) {}
  std::size_t size;
};

class ProxyTrial : public Trial {
 public:
  ProxyTrial(const Coordinator& coordinator, std::string task, std::size_t size,
             const Variant& variant, int number)
      : coordinator_(coordinator),
        task_(std::move(task)),
        ranks_(variant.workers),
        case_{.size = size,
              .isa = variant.isa(),
              .on_gpu = variant.family->runtime.has_value(),
              .trial = number} {}
  ~ProxyTrial() override { unload(); }

  void reset() override {
    if (!std::exchange(is_open_, true)) {
      open();
    }
    ask(Step::poison);
  }

  void unload() override {
    try {
      if (std::exchange(is_open_, false)) {
        ask(Step::close);
      }
    } catch (const std::exception& error) {
      coordinator_.world->abort(error.what());
    }
  }

  Breakdown run() override {
    Breakdown breakdown{.communication_ms = 0, .own_ms = 0};
    for (const Reply& reply : ask(Step::run)) {
      breakdown.own_ms = std::max(*breakdown.own_ms, reply.header.ms);
      *breakdown.communication_ms += reply.header.communication_ms / case_.ranks;
    }
    return breakdown;
  }

  Check check() override {
    Check whole{.valid = true};
    std::vector<std::string> wrong_ranks;
    int rank = 0;
    for (const Reply& reply : ask(Step::check)) {
      whole.max_error = std::max(whole.max_error, reply.header.max_error);
      whole.checksum += reply.header.checksum;
      if (!reply.header.valid) {
        whole.valid = false;
        wrong_ranks.push_back(coordinator_.world->describe(rank));
      }
      ++rank;
    }
    whole.culprit = fmt::to_string(fmt::join(wrong_ranks, ", "));
    return whole;
  }

  [[nodiscard]] Findings findings() const override { return {.device = device_}; }

 private:
  void open() {
    std::set<std::string> models;
    bool shared = false;
    case_.ranks = ranks_;
    for (const Reply& reply : ask(Step::assign, {task_})) {
      models.insert(reply.texts.front());
      shared = shared || reply.header.shares_device;
    }
    device_ = device_name(models, shared);
    case_.ranks = case_.group_size();
    ask(Step::open);
    ask(Step::prepare);
  }

  std::vector<Reply> ask(Step step, std::vector<std::string> texts = {}) {
    case_.step = step;
    return coordinator_.send_order({case_, std::move(texts)});
  }

  Coordinator coordinator_;
  std::string task_;
  int ranks_;
  OrderHeader case_;
  bool is_open_ = false;
  std::string device_;
};

Workload over_ranks(Workload workload, const Coordinator& coordinator) {
  const auto open = [coordinator, task = workload.name(), opened = std::make_shared<int>(0)](
                        const Problem& problem, const Variant& variant) {
    return std::make_unique<ProxyTrial>(
        coordinator, task, dynamic_cast<const SplitProblem&>(problem).size, variant, ++*opened);
  };
  workload.implementations = {{family::mpi, open}, {family::mpi_cuda, open}};
  workload.make_problem = make_problem<SplitProblem>;
  // Each node checks its own memory. The whole is still worked out, to refuse a size that
  // overflows.
  workload.footprint = [whole = workload.footprint](std::size_t size, const Settings& settings) {
    if (whole) {
      static_cast<void>(whole(size, settings));
    }
    return Footprint{};
  };
  return workload;
}

void require_meaning(const Options& options) {
  if (options.mode != Mode::strong && options.mode != Mode::weak) {
    throw UsageError(
        "gpubench-mpi measures strong scaling, --weak-scale and --fleet; use gpubench for the "
        "rest");
  }
  for (const char* flag : {"--threads", "--p2p", "--host-memory", "--gpu-policy",
                           "--weak-gustafson-strict", "--cold-cache"}) {
    if (std::ranges::count(options.arguments, flag) > 0) {
      throw UsageError(fmt::format("{} has no effect on a problem that is split over ranks", flag));
    }
  }
  if (std::ranges::any_of(options.problems.precisions, [](scaling::Precision precision) {
        return precision != scaling::Precision::Fp32;
      })) {
    throw UsageError(
        "--precision: a problem is split over ranks only in fp32; --fleet runs the others");
  }
  for (const VariantRequest& request : options.variants.requests) {
    if (request.by_name && request.family->counted != Counted::ranks) {
      throw UsageError(
          fmt::format("--variants: {} runs in gpubench, or with --fleet; here are mpi and mpi_cuda",
                      request.family->name));
    }
  }
}

}  // namespace

Status sweep_over_ranks(const Invocation& invocation, const World& world) {
  require_meaning(invocation.options);
  RankWorker worker(invocation, world);
  const Coordinator coordinator{&world, &worker};

  Program program = invocation.program;
  for (Workload& workload : program.workloads) {
    if (workload.split) {
      workload = over_ranks(workload, coordinator);
    } else {
      workload.implementations.clear();
    }
  }
  Invocation split{program,
                   invocation.options,
                   invocation.hardware,
                   invocation.resumed,
                   invocation.destination,
                   invocation.dry_run};
  split.hardware.ranks = world.size();
  try {
    coordinator.send_order({{Step::survey, world.size()}, invocation.options.arguments});
  } catch (const gpu::Unavailable& reason) {
    split.hardware.rank_without_gpu = reason.what();
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
  Request request = sweep_request(split);
  std::ranges::copy(notes_on_split_launch(world), std::back_inserter(request.notes));
  return sweep(split, request);
}

}  // namespace gpubench::app::mpi
