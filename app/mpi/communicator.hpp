#pragma once

#include <mpi.h>

#include <vector>

#include "app/model/rank_group.hpp"
#include "app/mpi/world.hpp"

namespace gpubench::app::mpi {

/// The first so many ranks of the world.
class Communicator final : public RankGroup {
 public:
  /// All of them, and no other, must call it.
  Communicator(const World& world, int size);
  ~Communicator() override;

  void start_sending(std::span<const std::byte> bytes, int to) override;
  void start_receiving(std::span<std::byte> bytes, int from) override;
  bool progress() override;
  void wait() override;
  void add_up(std::span<double> values) override;
  void add_up(std::uint64_t& value) override;

  /// Waits for all, and sets `communication_ms` back to zero.
  void barrier();
  /// The time spent sending, receiving, waiting and summing doubles since the last barrier.
  [[nodiscard]] double communication_ms() const { return communication_ms_; }

 private:
  template <typename Call>
  void timed(const Call& call);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  std::size_t longest_message_;
  std::vector<MPI_Request> requests_;
  double communication_ms_ = 0;
};

}  // namespace gpubench::app::mpi
