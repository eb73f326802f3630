#include "app/modes/crossover/comparer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/measure/sampler.hpp"
#include "app/measure/throttle_watch.hpp"
#include "app/plan/memory_check.hpp"
#include "scaling/statistics.hpp"
#include "scaling/verdict.hpp"

namespace gpubench::app {
namespace {

constexpr int most_rounds = 100;
/// A variant this far behind its side's best, on runs this long, will not catch up.
constexpr double far_behind_ratio = 3;
constexpr double far_behind_from_ms = 50;

Comparison judge(const Measurement& cpu, const Measurement& gpu) {
  const scaling::Statistics on_cpu = scaling::summarise(cpu.times());
  const scaling::Statistics on_gpu = scaling::summarise(gpu.times());
  return {on_gpu.median < on_cpu.median,
          scaling::winner_of(on_cpu, on_gpu) != scaling::Winner::Tie};
}

}  // namespace

struct Comparer::OpenCase {
  Case planned;
  std::unique_ptr<Trial> trial;
  Sampler sampler;
  double probe_ms = 0;

  void take_turn() {
    sampler.warm_up_again();
    sampler.sample();
    trial->rest();
  }
};

Comparer::Comparer(Recording& recording, std::vector<Case> cases, MemoryBudget budget,
                   double deadline_ms)
    : recording_(&recording),
      problems_(recording),
      cases_(std::move(cases)),
      budget_(std::move(budget)),
      wake_(*recording.context().hardware),
      deadline_ms_(deadline_ms) {}

bool Comparer::can_afford(const Case& planned) const {
  constexpr double margin = 1.3;
  const double work = planned.work();
  const auto nearest = std::ranges::min_element(
      costs_, {}, [&](const Cost& cost) { return std::max(cost.work / work, work / cost.work); });
  const double predicted_ms =
      nearest == costs_.end()
          ? 0
          : nearest->total_ms + (nearest->growing_ms * ((work / nearest->work) - 1));
  return now() + (margin * predicted_ms) < deadline_ms_;
}

void Comparer::note_wider_losers(const Case& best, const std::map<std::string, double>& probes) {
  for (const Case& unsized : cases_) {
    const int widest = (widest_loser_ ? widest_loser_->variant : best.variant).threads();
    if (probes.contains(unsized.variant.name()) && unsized.variant.threads() >= widest &&
        unsized.variant.threads() > best.variant.threads()) {
      widest_loser_ = unsized.at(best.size);
      widest_loser_->skip_reason = "a trial run was slower than one of " + best.variant.name();
    }
  }
}

void Comparer::record_widest_loser() {
  if (widest_loser_) {
    recording_->skip(*widest_loser_, scaling::SkipKind::Behind, widest_loser_->skip_reason);
  }
}

std::optional<Comparer::OpenCase> Comparer::fastest(bool on_gpu, std::size_t size, Cost& cost) {
  const Hardware& hardware = *recording_->context().hardware;
  std::optional<OpenCase> best;
  std::map<std::string, double> probes;
  for (const Case& unsized : cases_) {
    const Case planned = unsized.at(size);
    if (is_on_gpu(planned.variant, hardware) != on_gpu) {
      continue;
    }
    const std::string shortage = device_shortage(planned, budget_, hardware);
    if (!shortage.empty()) {
      recording_->skip(planned, scaling::SkipKind::Memory, shortage);
      continue;
    }
    recording_->attempt(planned, [&] {
      std::unique_ptr<Trial> trial = problems_.open(planned);
      Sampler sampler(*trial, recording_->context().clock, wake_.wake_ms(planned.variant));
      sampler.warm_up(1);
      if (!wake_.is_awake(planned.variant, now())) {
        sampler.wake();
      }
      const double ms = probes[planned.variant.name()] = sampler.probe();
      wake_.ran(planned.variant, now());
      trial->rest();
      cost.growing_ms += 2 * ms;
      if (!best || ms < best->probe_ms) {
        best = OpenCase{planned, std::move(trial), sampler, ms};
      }
    });
  }
  if (best && !on_gpu) {
    note_wider_losers(best->planned, probes);
  }
  std::erase_if(cases_, [&](const Case& unsized) {
    const auto probe = probes.find(unsized.variant.name());
    return probe != probes.end() &&
           probe->second > std::max(far_behind_from_ms, far_behind_ratio * best->probe_ms);
  });
  if (!best) {
    stop_reason_ = fmt::format("at {}, no {} variant can run: {}", size, on_gpu ? "GPU" : "CPU",
                               recording_->last_skip_reason());
  }
  return best;
}

std::optional<Comparison> Comparer::measure_in_turns(OpenCase& cpu, OpenCase& gpu,
                                                     double& fewest_done_ms) {
  const double stop_ms = now() + ((deadline_ms_ - now()) / 4);
  ThrottleWatch watch(gpu.planned.variant, *gpu.trial, *recording_->context().hardware);
  std::array order{&cpu, &gpu};
  for (int round = 0; round < most_rounds; ++round) {
    if (round == fewest_runs_for_interval) {
      fewest_done_ms = now();
    }
    // Looking only after whole pairs of rounds keeps the order balanced.
    if (round >= fewest_runs_for_interval && round % 2 == 0 &&
        (now() > stop_ms || judge(cpu.sampler.so_far(), gpu.sampler.so_far()).clear)) {
      break;
    }
    for (OpenCase* side : order) {
      if (!recording_->attempt(side->planned, [side] { side->take_turn(); })) {
        stop_reason_ = side->planned.label() + " did not finish";
        return std::nullopt;
      }
    }
    // A, B, B, A: steady drift then favours neither.
    std::ranges::reverse(order);
  }
  watch.stop();
  stop_reason_.clear();
  for (OpenCase* side : {&cpu, &gpu}) {
    const Measurement measurement = side->sampler.finish();
    recording_->add(
        side->planned, measurement,
        side == &gpu ? watch.reports(measurement.findings) : std::vector<gpu::ClockReport>{});
    if (!measurement.check.valid) {
      stop_reason_ = side->planned.label() + " gave a wrong result";
    }
  }
  return stop_reason_.empty() ? std::optional(judge(cpu.sampler.so_far(), gpu.sampler.so_far()))
                              : std::nullopt;
}

std::optional<Comparison> Comparer::compare_at(std::size_t size) {
  const Case any = cases_.front().at(size);
  if (!can_afford(any)) {
    stop_reason_ = fmt::format("{} would take longer than --budget leaves", size);
    return std::nullopt;
  }
  recording_->context().console->show_status(fmt::format(
      "{} at {}; {:.0f} s left for it", any.workload->name(), size, (deadline_ms_ - now()) / 1000));
  const double start_ms = now();
  if (!recording_->attempt(any, [&] { problems_.prepare(any); })) {
    stop_reason_ = fmt::format("{} {}", size, recording_->last_skip_reason());
    return std::nullopt;
  }
  // Validating costs about as much again as preparing.
  Cost cost{.work = any.work(), .growing_ms = 2 * (now() - start_ms)};
  std::optional<OpenCase> gpu = fastest(true, size, cost);
  std::optional<OpenCase> cpu = gpu ? fastest(false, size, cost) : std::nullopt;
  if (!cpu) {
    return std::nullopt;
  }
  cost.growing_ms += 2 * fewest_runs_for_interval * (cpu->probe_ms + gpu->probe_ms);
  double fewest_done_ms = now();
  const std::optional<Comparison> comparison = measure_in_turns(*cpu, *gpu, fewest_done_ms);
  cost.total_ms = std::max(cost.growing_ms, fewest_done_ms - start_ms);
  costs_.push_back(cost);
  return comparison;
}

}  // namespace gpubench::app
