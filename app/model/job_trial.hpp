#pragma once

#include <memory>

#include "app/model/trial.hpp"

namespace gpubench::app {

/// Room for one result of a problem. Both calls are untimed, and mean the same as a Trial's.
class JobOutput {
 public:
  JobOutput() = default;
  JobOutput(const JobOutput&) = delete;
  JobOutput& operator=(const JobOutput&) = delete;
  virtual ~JobOutput() = default;

  virtual void reset() = 0;
  [[nodiscard]] virtual Check check() const = 0;
};

/// A trial that can run job after job, and leave their results to be checked later.
class JobTrial : public Trial {
 public:
  [[nodiscard]] virtual std::unique_ptr<JobOutput> new_output() const = 0;
  /// Timed. `output` may come from any trial of the same problem.
  virtual void run_into(JobOutput& output) = 0;
};

}  // namespace gpubench::app
