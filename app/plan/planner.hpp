#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/model/case.hpp"
#include "app/plan/request.hpp"

namespace gpubench::app {

struct Plan {
  scaling::Study study = scaling::Study::Strong;
  std::vector<Case> cases;  ///< By task, then by rising size.
  std::vector<std::string> notes;
  std::map<std::string, std::string> resume_conditions;
  scaling::Origin origin = scaling::Origin::Sweep;
  /// The tasks whose cases are only at the size from which a search starts.
  std::vector<const Workload*> searched;

  [[nodiscard]] scaling::Dataset dataset() const { return {study, origin}; }
  [[nodiscard]] bool searches(const Workload& workload) const;
  [[nodiscard]] std::vector<Case> cases_of(const Workload& workload) const;
  /// What one version's folder records: the cases of --baseline's, unmarked, or all the others.
  [[nodiscard]] Plan of_version(bool old) const;
};

/// Every case of the request, each with its skip_reason if it has one. Throws UsageError if none
/// can run, or a GPU is required and there is none.
[[nodiscard]] Plan make_plan(const Request& request, const Hardware& hardware);

}  // namespace gpubench::app
