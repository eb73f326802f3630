#include "scaling/suspect_cases.hpp"

#include <algorithm>

namespace gpubench::scaling {

std::vector<SuspectCase> suspect_cases(const Analysis& analysis) {
  std::vector<SuspectCase> found;
  const auto consider = [&found](const auto& row, Dataset dataset, bool throttled,
                                 bool foreign = false) {
    const Trouble if_valid = throttled ? Trouble::Throttled : Trouble::Noisy;
    if (!row.valid || throttled || row.time.cv_percent > noisy_cv_percent) {
      found.push_back({row.valid ? if_valid : Trouble::Invalid,
                       dataset,
                       row.machine,
                       {row.task, row.variant, row.size},
                       row.time,
                       foreign});
    }
  };
  for (const SummaryRow& row : analysis.cases) {
    consider(row, {Study::Strong, row.origin}, row.throttled, row.foreign);
  }
  for (const SummaryRow& row : analysis.weak_summary) {
    consider(row, Study::Weak, row.throttled);
  }
  for (const auto& [dataset, rows] : analysis.granularity) {
    for (const GranularityRow& row : rows) {
      consider(row, dataset, false);
    }
  }
  std::ranges::stable_sort(found, {}, [](const SuspectCase& one) {
    return std::pair(one.trouble, -one.time.cv_percent);
  });
  return found;
}

}  // namespace gpubench::scaling
