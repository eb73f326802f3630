#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/plan/planner.hpp"
#include "app/record/case_outcome.hpp"
#include "app/record/run_context.hpp"
#include "reporting/store/results_folder.hpp"

namespace gpubench::app {

/// Stores one run in the results folder. What it is given is on the disk when the call returns.
class RunWriter {
 public:
  /// Takes the folder. `context` must outlive this.
  explicit RunWriter(const RunContext& context)
      : context_(&context), folder_(context.destination.folder) {}

  /// Throws before changing anything if the run cannot go there. A new run with no `id` is given
  /// one. Returns notes.
  [[nodiscard]] std::vector<std::string> begin(const Plan& plan, const std::string& id = "");

  void add(const Case& measured, const Measurement& measurement);
  void add(const Case& planned, const NoResult& absence);
  void add_note(const std::string& text);
  /// Keeps a value in the run's record, for a resumed run to find in `RunContext::resumed`.
  void remember(const std::string& key, const std::string& value);
  void amend(const std::function<void(scaling::RunRecord&)>& change);

  /// The cases, skips and jobs that this run stored before it was interrupted; none if it is new.
  [[nodiscard]] scaling::Results stored_before() const;

  [[nodiscard]] reporting::ResultsFolder& folder() { return folder_; }

 private:
  const RunContext* context_;
  reporting::ResultsFolder folder_;
};

}  // namespace gpubench::app
