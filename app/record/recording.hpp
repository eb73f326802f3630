#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "app/plan/planner.hpp"
#include "app/process/status.hpp"
#include "app/record/measurement.hpp"
#include "app/record/run_context.hpp"
#include "kernels/telemetry.hpp"
#include "reporting/store/results_folder.hpp"

namespace gpubench::app {

/// A run in progress. What it is given is on the disk at once, and an interrupt summarises it.
class Recording {
 public:
  /// Takes the results folder. Throws before changing anything if the run cannot go there.
  Recording(RunContext context, const Plan& plan);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  /// Creates their contexts, and records what that cost.
  void start_devices(const std::vector<int>& devices);

  void add(const Case& measured, const Measurement& measurement,
           const std::vector<gpu::ClockReport>& clocks = {});
  void add(std::vector<scaling::BatchJob> batch);
  void skip(const Case& skipped, scaling::SkipKind kind, const std::string& reason);
  void fail(const Case& failed, const std::string& cause);
  /// For the user now, and for run.json.
  void note(const std::string& text);
  /// Says what went wrong, and makes the status 1.
  void fault(const std::string& text);

  /// Runs one step of a case. If that throws, the case is recorded as skipped (for want of memory
  /// or a library) or as failed, and the result is false.
  bool attempt(const Case& planned, const std::function<void()>& step);

  /// The same for the whole of a case, or of a batch, that `key` names. If the process ends in it,
  /// a resumed run knows, and records it as failed rather than end there for ever.
  bool attempt_whole(const scaling::CaseKey& key, const Case& planned,
                     const std::function<void()>& step);
  /// How often this run's earlier processes ended there. A resumed run leaves such cases to the
  /// last.
  [[nodiscard]] int stops_in(const scaling::CaseKey& key) const;

  /// Keeps a value in the run's record, for a resumed run to find in `RunContext::resumed`.
  void remember(const std::string& key, const std::string& value);
  /// The cases and jobs that this run stored before it was interrupted; none if it is a new run.
  [[nodiscard]] scaling::Results stored_before() const;

  /// Ends the run with what --recalc does.
  [[nodiscard]] Status finish();
  /// Ends it with no summary, for a command that goes on to another study.
  [[nodiscard]] Status close();

  [[nodiscard]] const RunContext& context() const { return context_; }
  [[nodiscard]] reporting::ResultsFolder& folder() { return folder_; }
  [[nodiscard]] const std::string& last_skip_reason() const { return last_skip_reason_; }

 private:
  void amend(const std::function<void(scaling::RunRecord&)>& change);
  void mark_finished();
  [[nodiscard]] Status status() const;
  void summarise() const;
  void summarise_interrupted() const;

  RunContext context_;
  scaling::Dataset dataset_;
  reporting::ResultsFolder folder_;
  int skipped_ = 0;
  std::string last_skip_reason_;
  std::set<std::string> announced_reasons_;
  bool only_skips_ = true;
  bool faulty_ = false;
};

}  // namespace gpubench::app
