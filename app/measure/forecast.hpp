#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "app/measure/trend.hpp"
#include "app/record/case_outcome.hpp"

namespace gpubench::app {

/// The steepest power of `Case::work` by which a task's times can be believed to grow.
[[nodiscard]] double steepest_growth_of(const Workload& workload);

/// Predicts a run's time from the same variant at other sizes. Never recorded as a measurement.
class Forecast {
 public:
  void learn(const Case& measured, double median_ms);

  /// Nothing until the variant has been measured.
  [[nodiscard]] std::optional<double> run_ms(const Case& planned) const;
  /// By `Trend::at_least`; 0 where that gives nothing.
  [[nodiscard]] double least_run_ms(const Case& planned) const;

  /// Nothing if the case should run. Its rivals are those of `others` that have its problem.
  [[nodiscard]] std::optional<NoResult> reason_to_skip(const Case& planned,
                                                       std::span<const Case> others) const;

 private:
  [[nodiscard]] const Trend* trend_of(const Case& planned) const;
  [[nodiscard]] const Case* rival_far_ahead(const Case& planned,
                                            std::span<const Case> others) const;

  std::map<std::pair<const Workload*, std::string>, Trend> trends_;  ///< By task and variant.
};

}  // namespace gpubench::app
