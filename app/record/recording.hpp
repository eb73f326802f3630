#pragma once

#include <string>
#include <vector>

#include "app/record/run_messages.hpp"
#include "app/record/run_tally.hpp"
#include "app/record/run_writer.hpp"

namespace gpubench::app {

/// A run in progress. It passes all that happens to the folder's writer, the user's messages and
/// the tally for the exit status. An interrupt summarises it.
class Recording {
 public:
  /// Takes the results folder. Throws before changing anything if the run cannot go there.
  Recording(RunContext context, const Plan& plan);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  /// Creates their contexts, and records what that cost.
  void start_devices(const std::vector<int>& devices);

  void add(const Case& planned, const CaseOutcome& outcome);
  void add(std::vector<scaling::BatchJob> batch);
  /// For the user now, and for run.json.
  void note(const std::string& text);
  /// Says what went wrong, and makes the status 1.
  void fault(const std::string& text);

  /// Ends the run with what --recalc does. With an old version, that prints nothing.
  [[nodiscard]] Status finish();

  [[nodiscard]] const RunContext& context() const { return context_; }
  [[nodiscard]] RunWriter& writer() { return writer_; }
  /// Of --baseline's rows; null if the plan has none.
  [[nodiscard]] RunWriter* old_version_writer() { return old_writer_ ? &*old_writer_ : nullptr; }
  [[nodiscard]] reporting::ResultsFolder& folder() { return writer_.folder(); }

 private:
  void add_measured(const Case& measured, const Measurement& measurement);
  void add_of_old_version(const Case& planned, const CaseOutcome& outcome);
  void take_device_notes();
  void summarise() const;
  void summarise_interrupted();

  RunContext context_;
  scaling::Dataset dataset_;
  RunWriter writer_;
  RunContext old_context_;
  std::optional<RunWriter> old_writer_;
  RunMessages messages_;
  RunTally tally_;
};

}  // namespace gpubench::app
