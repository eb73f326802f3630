#include "app/modes/invocation.hpp"

#include "app/modes/modes.hpp"

namespace gpubench::app {

Status measure_here(const Invocation& invocation) {
  if (invocation.options.study.fleet) {
    throw UsageError("--fleet needs mpirun and gpubench-mpi");
  }
  switch (invocation.options.mode) {
    case Mode::gpu_results:
      return judge_against_gpu_results(invocation);
    case Mode::baseline:
      return compare_with_baseline(invocation);
    case Mode::batch:
      return run_batches(invocation);
    case Mode::limits:
      return measure_limits(invocation);
    default:
      return sweep(invocation);
  }
}

}  // namespace gpubench::app
