#include "app/measure/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace gpubench::app {
namespace {

constexpr std::int64_t most_iterations = 1 << 20;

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

std::vector<double> Measurement::times() const {
  std::vector<double> all(runs.size());
  std::ranges::transform(runs, all.begin(), &TimedRun::ms);
  return all;
}

TimedRun Sampler::time(std::int64_t iterations) {
  const double share = 1.0 / static_cast<double>(iterations);
  const std::int64_t between_resets = trial_->consumes_input() ? 1 : iterations;
  TimedRun run{.iterations = iterations};
  for (std::int64_t done = 0; done < iterations; done += between_resets) {
    trial_->reset();
    const double start = clock_();
    for (std::int64_t i = 0; i < between_resets; ++i) {
      add_share(run.breakdown, trial_->run(), share);
    }
    run.ms += (clock_() - start) * share;
  }
  run.ms = run.breakdown.own_ms.value_or(run.ms);
  if (std::exchange(cold_, false)) {
    measurement_.cold_ms = run.ms;
  }
  return run;
}

void Sampler::warm_up(int count) {
  double spent_ms = 0;
  for (int i = 0; i < count && spent_ms < warm_up_limit_ms; ++i) {
    spent_ms += time(1).ms;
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
  return ms;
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
  measurement_.device = trial_->device();
  return measurement_;
}

}  // namespace gpubench::app
