#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "app/model/rank_part.hpp"
#include "app/modes/invocation.hpp"
#include "app/mpi/communicator.hpp"
#include "app/mpi/world.hpp"

namespace gpubench::app::mpi {

enum class Step : std::uint8_t {
  survey,  ///< Take the options, which are the texts, and say whether there is a GPU.
  fleet,   ///< Take the options, and run the ordinary suite.
  assign,  ///< Form the group, and say whether the part would fit. The text is the task.
  open,
  prepare,
  poison,
  run,
  check,
  close,
  leave,
};

struct OrderHeader {
  Step step = Step::leave;
  int ranks = 0;  ///< Those that get the order.
  std::size_t size = 0;
  cpu::Isa isa = cpu::Isa::portable;
  bool on_gpu = false;
  int trial = 0;  ///< Which of the open ones it is for.

  /// With fewer rows than ranks, the ranks beyond the rows stay idle.
  [[nodiscard]] int group_size() const {
    return static_cast<int>(std::min<std::size_t>(ranks, size));
  }
};

enum class ReplyStatus : std::uint8_t { done, unavailable, failed };

struct ReplyHeader {
  ReplyStatus status = ReplyStatus::done;  ///< Unless it is done, the text is the cause.
  double ms = 0;
  double communication_ms = 0;
  bool valid = true;
  double max_error = 0;
  double checksum = 0;
  bool shares_device = false;  ///< After `assign`, whose text is the device's name.
};

/// Rank 0 decides every count and skip, and tells the ranks that take part.
using Order = Message<OrderHeader>;
using Reply = Message<ReplyHeader>;

/// One rank's side of the split problems. Rank 0 has one too.
class RankWorker {
 public:
  RankWorker(Invocation invocation, const World& world);

  /// What goes wrong comes back as the reply.
  [[nodiscard]] Reply carry_out(const Order& order);

 private:
  /// This rank's share of an open trial.
  struct Share {
    const Split* split = nullptr;
    RankAssignment assignment;
    std::optional<Communicator> group;
    std::unique_ptr<RankPart> part;
  };

  Reply perform(const Order& order);
  Reply assign(const Order& order, Share& share);
  Reply run(Share& share);
  /// For a step in the middle of which other ranks wait for this one.
  void collectively(Share& share, const std::function<void()>& step);
  /// This node's CUDA devices, which its ranks take in turn. Throws gpu::Unavailable if there is
  /// none.
  [[nodiscard]] std::vector<int> node_devices() const;

  Invocation invocation_;
  const World* world_;
  std::map<int, Share> shares_;
};

}  // namespace gpubench::app::mpi
