#include "app/measure/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace gpubench::app {
namespace {

constexpr std::int64_t most_iterations = 1 << 20;
/// Sleeping threads and cold caches show in a shorter run.
constexpr double cpu_pause_shows_below_ms = 200;
/// A run that lasts this many times a card's waking is slowed by under 5%.
constexpr double wake_shows_below = 20;
constexpr double full_speed_margin = 1.05;

void add_share(Breakdown& mean, const Breakdown& one, double share) {
  if (one.phases) {
    gpu::Phases& sum = mean.phases ? *mean.phases : mean.phases.emplace(gpu::Phases{});
    sum.alloc_ms += one.phases->alloc_ms * share;
    sum.upload_ms += one.phases->upload_ms * share;
    sum.compute_ms += one.phases->compute_ms * share;
    sum.download_ms += one.phases->download_ms * share;
  }
  for (const auto part : {&Breakdown::communication_ms, &Breakdown::own_ms}) {
    if (one.*part) {
      mean.*part = (mean.*part).value_or(0) + (*(one.*part) * share);
    }
  }
}

Check worse_of(const Check& first, const Check& last) {
  Check worse = first.valid ? last : first;
  if (first.valid && last.valid) {
    worse.max_error = std::max(first.max_error, last.max_error);
  }
  return worse;
}

}  // namespace

TimedRun Sampler::time(std::int64_t iterations) {
  const double share = 1.0 / static_cast<double>(iterations);
  const std::int64_t between_resets = trial_->consumes_input() ? 1 : iterations;
  TimedRun run{.iterations = iterations};
  for (std::int64_t done = 0; done < iterations; done += between_resets) {
    trial_->reset();
    if (const std::optional<OwnRun> own = trial_->run_repeatedly(iterations)) {
      run = {.iterations = own->repetitions, .breakdown = own->mean};
      break;
    }
    const double start = clock_();
    for (std::int64_t i = 0; i < between_resets; ++i) {
      add_share(run.breakdown, trial_->run(), share);
    }
    run.ms += (clock_() - start) * share;
  }
  run.ms = run.breakdown.own_ms.value_or(run.ms);
  if (std::exchange(cold_, false)) {
    measurement_.cold_ms = run.ms;
    after_cold_run_();
  }
  return run;
}

void Sampler::warm_up(int count) {
  double spent_ms = 0;
  for (int i = 0; i < count && spent_ms < warm_up_limit_ms; ++i) {
    spent_ms += time(1).ms;
  }
}

void Sampler::wake() {
  const double end_ms = clock_() + wake_ms_;
  // The count ends the loop if the clock never advances.
  for (std::int64_t count = 0; clock_() < end_ms && count < most_iterations; ++count) {
    time(1);
  }
}

void Sampler::warm_up_again() {
  if (wake_ms_ == 0) {
    warm_up(warm_ms_ < cpu_pause_shows_below_ms ? 1 : 0);
    return;
  }
  if (warm_ms_ >= wake_shows_below * wake_ms_) {
    return;
  }
  const double end_ms = clock_() + wake_ms_;
  for (;;) {
    const double ms = time(iterations_).ms;
    if (ms <= full_speed_margin * warm_ms_) {
      return;
    }
    if (clock_() >= end_ms) {
      warm_ms_ = std::min(ms, time(iterations_).ms);  // It is awake, and this is its speed now.
      return;
    }
  }
}

void Sampler::repeat_more(double ms) {
  // In steps: one reading of a very short case is mostly the clock's own cost or grain.
  const double tenfold = 10 * static_cast<double>(iterations_);
  const double wanted = ms > 0 ? std::min(std::ceil(1.2 * shortest_run_ms / ms), tenfold) : tenfold;
  iterations_ = std::min(static_cast<std::int64_t>(wanted), most_iterations);
}

double Sampler::probe() {
  double ms = time(iterations_).ms;
  while (ms * static_cast<double>(iterations_) < shortest_run_ms && iterations_ < most_iterations) {
    repeat_more(ms);
    ms = time(iterations_).ms;
  }
  return warm_ms_ = ms;
}

void Sampler::sample() {
  TimedRun run = time(iterations_);
  // A coarse clock can tick during the probe, and not during a run.
  while (run.ms <= 0) {
    if (iterations_ == most_iterations) {
      throw std::runtime_error("the clock did not advance during a run");
    }
    repeat_more(run.ms);
    run = time(iterations_);
  }
  measurement_.runs.push_back(run);
  if (measurement_.runs.size() == 1) {
    measurement_.check = trial_->check();
  }
}

Measurement Sampler::finish() {
  if (measurement_.runs.size() > 1) {
    measurement_.check = worse_of(measurement_.check, trial_->check());
  }
  measurement_.findings = trial_->findings();
  return measurement_;
}

}  // namespace gpubench::app
