#pragma once

// How one case's time changed between two results, allowing for the machine's drift.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "scaling/results.hpp"
#include "scaling/statistics.hpp"

namespace gpubench::scaling {

/// How the two sides were measured.
enum class Pairing : std::uint8_t {
  Rounds,    ///< In turns, within one run.
  Launches,  ///< In turns, by several runs of each.
  None,      ///< At different times.
};

struct TimeChange {
  Pairing pairing = Pairing::None;
  double ratio = 1;  ///< New over old.
  /// In turns, a 95% interval. Otherwise, the changes that the ratio and drift together allow.
  Interval interval;
  /// In turns, the chance of such times if the change were only the threshold. Otherwise, by
  /// Mann and Whitney, if there were none.
  double p = 1;
  double smallest_p = 0;  ///< That any times could give, with so many runs.
  std::size_t pairs = 0;  ///< In turns: how many,
  double error = 0;       ///< and the standard error of the ratio's logarithm.
  bool has_control = false;
};

/// One side's records of its runs. The results must outlive this.
class RunIndex {
 public:
  explicit RunIndex(const Results& results);

  /// One run's part of a case.
  struct Launch {
    std::string_view start;
    double median_ms = 0;
  };

  /// Oldest first; none unless every row's run has a record.
  [[nodiscard]] std::vector<Launch> launches_of(const CaseSamples& measured) const;
  /// As in `CaseNote`, over all of its runs.
  [[nodiscard]] std::optional<double> control_ms_of(const CaseSamples& measured) const;

 private:
  std::map<std::size_t, std::size_t> places_;  ///< In `runs_`, by `run_key`.
  const std::vector<RunRecord>* runs_;
  /// By `run_key`, task, variant and size.
  std::map<std::tuple<std::size_t, std::string_view, std::string_view, std::int64_t>,
           const CaseNote*>
      notes_;
};

/// How far a ratio's logarithm lies beyond the threshold, a share such as 0.05. Within it, under 0.
[[nodiscard]] double log_beyond_threshold(double ratio, double threshold);

[[nodiscard]] TimeChange time_change(const CaseSamples& before, const RunIndex& old_runs,
                                     const CaseSamples& after, const RunIndex& new_runs,
                                     double threshold);

}  // namespace gpubench::scaling
