#include "scaling/time_change.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "scaling/mann_whitney.hpp"
#include "scaling/paired_times.hpp"

namespace gpubench::scaling {
namespace {

constexpr std::size_t fewest_pairs = 3;
/// How many standard deviations between rounds are put down to drift.
constexpr double spreads_beside_control = 2;
constexpr double spreads_with_no_control = 3;
/// Each process has a speed of its own, from where its memory lies, which its runs cannot show.
constexpr double luck_of_a_launch = 1.1;

TimeChange change_in_turns(Pairing pairing, const std::vector<double>& ratios, double threshold) {
  const PairedRatio paired = paired_ratio(ratios);
  const double beyond = log_beyond_threshold(paired.ratio, threshold);
  return {.pairing = pairing,
          .ratio = paired.ratio,
          .interval = paired.interval,
          .p = beyond > 0 ? student_p(beyond / paired.error, paired.degrees_of_freedom) / 2 : 1,
          .pairs = ratios.size(),
          .error = paired.error};
}

/// None unless each pair of launches began before the next pair did.
std::vector<double> ratios_within_launches(const std::vector<RunIndex::Launch>& before,
                                           const std::vector<RunIndex::Launch>& after) {
  if (before.size() != after.size()) {
    return {};
  }
  std::vector<double> ratios;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (i > 0 && std::max(before[i - 1].start, after[i - 1].start) >
                     std::min(before[i].start, after[i].start)) {
      return {};
    }
    ratios.push_back(after[i].median_ms / before[i].median_ms);
  }
  return ratios;
}

/// The standard deviation of the logarithms, without the slowest tenth, which are interruptions.
double log_spread(std::vector<double> times) {
  std::ranges::sort(times);
  times.resize(times.size() - (times.size() / 10));
  std::ranges::transform(times, times.begin(), [](double ms) { return std::log(ms); });
  return summarise(times).stddev;
}

TimeChange change_at_different_times(const CaseSamples& before, const RunIndex& old_runs,
                                     const CaseSamples& after, const RunIndex& new_runs) {
  const double ratio = median(after.times_ms) / median(before.times_ms);
  const std::optional<double> old_control = old_runs.control_ms_of(before);
  const std::optional<double> new_control = new_runs.control_ms_of(after);
  const bool has_control = old_control && new_control;
  const bool has_lone_launch =
      old_runs.launches_of(before).size() == 1 || new_runs.launches_of(after).size() == 1;
  const double spread = (has_lone_launch ? luck_of_a_launch : 1) *
                        std::exp((has_control ? spreads_beside_control : spreads_with_no_control) *
                                 std::max(log_spread(before.times_ms), log_spread(after.times_ms)));
  // The case may have followed the control kernel all the way, or not at all.
  const double corrected = has_control ? ratio * *old_control / *new_control : ratio;
  return {.ratio = ratio,
          .interval = {std::min(ratio, corrected) / spread, std::max(ratio, corrected) * spread},
          .p = mann_whitney_p(before.times_ms, after.times_ms),
          .smallest_p = smallest_mann_whitney_p(before.times_ms.size(), after.times_ms.size()),
          .has_control = has_control};
}

}  // namespace

RunIndex::RunIndex(const Results& results) : runs_(&results.runs) {
  for (const RunRecord& run : results.runs) {
    places_[run_key(run.id)] = &run - results.runs.data();
    for (const CaseNote& note : run.case_notes) {
      notes_[{run_key(run.id), note.task, note.variant, note.size}] = &note;
    }
  }
}

std::vector<RunIndex::Launch> RunIndex::launches_of(const CaseSamples& measured) const {
  std::map<std::size_t, std::vector<double>> times_by_place;
  for (const RoundTime& time : measured.rounds) {
    const auto place = places_.find(time.run);
    if (place == places_.end()) {
      return {};
    }
    times_by_place[place->second].push_back(time.ms);
  }
  std::vector<Launch> launches;
  launches.reserve(times_by_place.size());
  for (const auto& [place, times] : times_by_place) {
    launches.push_back({runs_->at(place).time, median(times)});
  }
  return launches;
}

std::optional<double> RunIndex::control_ms_of(const CaseSamples& measured) const {
  std::set<std::size_t> runs;
  std::vector<double> control_ms;
  for (const RoundTime& time : measured.rounds) {
    if (!runs.insert(time.run).second) {
      continue;
    }
    if (const auto note = notes_.find({time.run, measured.task, measured.variant, measured.size});
        note != notes_.end() && note->second->control_ms > 0) {
      control_ms.push_back(*note->second->control_ms);
    }
  }
  return control_ms.empty() ? std::nullopt : std::optional(median(control_ms));
}

double log_beyond_threshold(double ratio, double threshold) {
  return ratio > 1 ? std::log(ratio / (1 + threshold))
                   : std::log(std::max(1 - threshold, 1e-9) / ratio);
}

TimeChange time_change(const CaseSamples& before, const RunIndex& old_runs,
                       const CaseSamples& after, const RunIndex& new_runs, double threshold) {
  if (const std::vector<double> ratios = ratios_within_rounds(after.rounds, before.rounds);
      ratios.size() >= fewest_pairs) {
    return change_in_turns(Pairing::Rounds, ratios, threshold);
  }
  const TimeChange apart = change_at_different_times(before, old_runs, after, new_runs);
  const std::vector<double> ratios =
      ratios_within_launches(old_runs.launches_of(before), new_runs.launches_of(after));
  if (ratios.size() < fewest_pairs) {
    return apart;
  }
  // A few launches have little to test with, and can say less than all of their runs do.
  const TimeChange paired = change_in_turns(Pairing::Launches, ratios, threshold);
  const auto width = [](const TimeChange& change) {
    return change.interval.high / change.interval.low;
  };
  return width(paired) <= width(apart) ? paired : apart;
}

}  // namespace gpubench::scaling
