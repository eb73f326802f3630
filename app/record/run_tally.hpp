#pragma once

#include "app/process/status.hpp"

namespace gpubench::app {

/// What has happened in a run, as far as its exit status depends on it.
struct RunTally {
  bool has_results = false;
  bool has_skips = false;
  bool has_faults = false;

  /// Throws UsageError if there was nothing but skips.
  [[nodiscard]] Status status() const {
    if (has_faults) {
      return Status::fault;
    }
    if (has_skips && !has_results) {
      throw UsageError("nothing could run: every case was skipped");
    }
    return Status::done;
  }
};

}  // namespace gpubench::app
