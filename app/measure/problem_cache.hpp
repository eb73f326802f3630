#pragma once

#include <memory>

#include "app/record/recording.hpp"

namespace gpubench::app {

/// Holds the problem of the size in hand, and opens trials on it.
class ProblemCache {
 public:
  explicit ProblemCache(Recording& recording)
      : hardware_(recording.context().hardware), recording_(&recording) {}

  /// Generates the case's input and reference, unless it has them. Every trial on an earlier
  /// problem must be closed. Throws gpu::Unavailable for want of memory.
  [[nodiscard]] std::unique_ptr<Trial> open(const Case& planned);

 private:
  void prepare(const Case& planned);

  const Hardware* hardware_;
  Recording* recording_;
  const Workload* workload_ = nullptr;
  std::size_t size_ = 0;
  std::unique_ptr<Problem> problem_;
};

}  // namespace gpubench::app
