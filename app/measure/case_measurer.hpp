#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "app/measure/budget.hpp"
#include "app/measure/gpu_wake.hpp"
#include "app/measure/problem_cache.hpp"
#include "app/measure/protocol.hpp"
#include "app/record/case_in_progress.hpp"

namespace gpubench::app {

/// What to do if two cases are still tied after the protocol's runs.
enum class Ties : std::uint8_t { accept, add_rounds };

/// Takes cases through the protocol. The caller records what they come to.
class CaseMeasurer {
 public:
  /// Opening a variant for its first call, and that call, are refunded to `budget`.
  CaseMeasurer(const Protocol& protocol, Recording& recording, Budget& budget)
      : protocol_(protocol),
        recording_(&recording),
        budget_(&budget),
        problems_(recording),
        wake_(*recording.context().hardware) {}

  [[nodiscard]] CaseOutcome measure(const Case& planned);

  /// Cases of one problem, a run of each in turn, so that drift favours none. One that fails leaves
  /// the others to go on. The outcomes are in the order of `cases`.
  [[nodiscard]] std::vector<CaseOutcome> measure_in_turns(std::span<const Case> cases, Ties ties);

  /// All the time so far in runs beyond the protocol's count: for ties and for --target-error.
  [[nodiscard]] double extra_ms() const { return extra_ms_; }

 private:
  struct OpenCase;
  using Group = std::vector<OpenCase*>;

  void step(OpenCase& open, const std::function<void()>& work);
  [[nodiscard]] std::optional<NoResult> reason_not_to_try(const Case& planned) const;
  void limit_calls(const Workload& workload) const;
  void warm_up(OpenCase& open);
  /// Gives whether there is time for another.
  bool run_round(Group& group, bool takes_turns);
  void run_rounds(Group group, Ties ties);
  void finish(OpenCase& open);
  [[nodiscard]] double now() const { return recording_->context().clock(); }

  Protocol protocol_;
  Recording* recording_;
  Budget* budget_;
  ProblemCache problems_;
  GpuWake wake_;
  std::set<std::pair<const Workload*, std::string>> called_;      ///< By task and variant.
  std::set<std::pair<const Implementation*, std::size_t>> hung_;  ///< With the size.
  const OpenCase* logged_case_ = nullptr;
  std::optional<CaseInProgress> in_progress_;
  double extra_ms_ = 0;
};

}  // namespace gpubench::app
