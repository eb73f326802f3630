#include "app/measure/case_measurer.hpp"

#include <fmt/format.h>

#include "app/measure/throttle_watch.hpp"

namespace gpubench::app {

Measurement CaseMeasurer::measure_or_throw(const Case& planned) {
  const RunContext& context = recording_->context();
  const Variant& variant = planned.variant;
  const gpu::ProfilerRange range(planned.label().c_str());
  const std::unique_ptr<Trial> trial = problems_.open(planned);
  ThrottleWatch watch(variant, *trial, *context.hardware);
  const Waking waking{protocol_.wakes_gpus ? wake_.wake_ms(variant) : 0,
                      wake_.is_awake(variant, context.clock())};
  Measurement measurement = app::measure(*trial, protocol_, context.clock, waking, [&] {
    wake_.ran(variant, context.clock());
    watch.stop();
  });
  recording_->add(planned, measurement, watch.reports(measurement.findings));
  if (!protocol_.is_precise(measurement)) {
    recording_->note(fmt::format("{} missed --target-error in {} runs; is the machine busy?",
                                 planned.label(), measurement.runs.size()));
  }
  return measurement;
}

std::optional<Measurement> CaseMeasurer::measure(const Case& planned) {
  std::optional<Measurement> measurement;
  recording_->attempt_whole(planned.key(), planned,
                            [&] { measurement = measure_or_throw(planned); });
  recording_->context().after_case();
  return measurement;
}

}  // namespace gpubench::app
