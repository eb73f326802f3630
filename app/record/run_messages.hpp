#pragma once

#include <set>
#include <string>

#include "app/plan/planner.hpp"
#include "app/record/case_outcome.hpp"
#include "app/record/run_context.hpp"

namespace gpubench::app {

/// Tells the user, and whoever listens for events, what goes wrong while a run measures.
class RunMessages {
 public:
  /// `context` must outlive this.
  explicit RunMessages(const RunContext& context) : context_(&context) {}

  /// The plan's notes, and each reason that holds a variant back at every size.
  void begin(const Plan& plan) const;
  void wrong_result(const Case& measured, const Check& check) const;
  /// A failure, or the first unexpected skip for each reason.
  void no_result(const Case& planned, const NoResult& absence);
  void fault(const std::string& text) const;
  /// How many cases have no result, and where to find out why.
  void end() const;

 private:
  const RunContext* context_;
  std::set<std::string> announced_reasons_;
  int cases_without_result_ = 0;
};

}  // namespace gpubench::app
